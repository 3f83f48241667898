"""One vector per synset, from its gloss: what lets a model choose senses it never saw."""

from pathlib import Path
from typing import TYPE_CHECKING

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from tqdm import tqdm

from ..errors import WsdError
from ..files import staged
from ..inventory import Inventory
from ..inventory.lexicon import open_wordnet
from ..networks.pretrained import load_pretrained

if TYPE_CHECKING:
    import wn

FORMAT = "1"
N_NEIGHBOURS = 8
_BATCH_SIZE = 64
_MAX_PIECES = 64
_SYNSET_RELATIONS = ("similar", "also", "attribute", "domain_topic", "entails", "causes")


def write_glosses(inventory: Inventory, encoder: str, path: Path, *, device: str = "cpu") -> None:
    """Embed every synset's gloss with a sentence encoder, and list its neighbours."""
    wordnet = open_wordnet(inventory.lexicon)
    transformer, tokenizer = load_pretrained(encoder)
    synset_ids = {wn_id: i for i, wn_id in enumerate(inventory.wn_ids)}
    texts = []
    neighbours = torch.full((inventory.n_synsets, N_NEIGHBOURS), -1, dtype=torch.int32)
    for i, wn_id in enumerate(tqdm(inventory.wn_ids, desc="Reading glosses", disable=None)):
        synset = wordnet.synset(wn_id)
        lemmas = ", ".join(inventory.lemmas[sense] for sense in inventory.members_of(i)[:4])
        texts.append("; ".join([f"{lemmas}: {synset.definition() or ''}", *synset.examples()[:1]]))
        near = dict.fromkeys(synset_ids.get(other.id, i) for other in _neighbours(synset))
        row = [other for other in near if other != i][:N_NEIGHBOURS]
        neighbours[i, : len(row)] = torch.tensor(row)

    pieces = tokenizer(texts, truncation=True, max_length=_MAX_PIECES)["input_ids"]
    order = sorted(range(len(texts)), key=lambda i: len(pieces[i]))
    vectors = torch.empty(len(texts), transformer.config.hidden_size, dtype=torch.float16)
    transformer.to(device).eval()
    for start in tqdm(range(0, len(order), _BATCH_SIZE), desc="Embedding glosses"):
        rows = order[start : start + _BATCH_SIZE]
        inputs = tokenizer.pad({"input_ids": [pieces[i] for i in rows]}, return_tensors="pt")
        with torch.no_grad():
            states = transformer(**inputs.to(device)).last_hidden_state
        pooled = (states * inputs["attention_mask"].unsqueeze(-1)).sum(1)
        vectors[rows] = torch.nn.functional.normalize(pooled, dim=-1).half().cpu()
    with staged(path) as partial:
        metadata = {"format": FORMAT, "inventory": inventory.fingerprint, "encoder": encoder}
        save_file({"vectors": vectors, "neighbours": neighbours}, partial, metadata)


def read_glosses(path: Path, inventory: Inventory) -> tuple[torch.Tensor, torch.Tensor]:
    """Return vectors `[n_synsets, width]` and neighbours `[n_synsets, 8]`, padded with -1."""
    remedy = "Make the file with `spacy-wsd wordnet embed`."
    try:
        with safe_open(path, framework="pt") as file:
            metadata = file.metadata() or {}
            vectors, neighbours = file.get_tensor("vectors"), file.get_tensor("neighbours")
    except (OSError, SafetensorError) as error:
        raise WsdError(f"The gloss vectors {path} are missing or damaged. {remedy}") from error
    if (metadata.get("format"), metadata.get("inventory")) != (FORMAT, inventory.fingerprint):
        raise WsdError(f"The gloss vectors {path} were made for another inventory. {remedy}")
    return vectors, neighbours


def _neighbours(synset: "wn.Synset") -> list["wn.Synset"]:
    """Related synsets, the most telling first."""
    parents = synset.hypernyms()
    derived = [
        other.synset()
        for sense in synset.senses()
        for other in sense.get_related("derivation", "pertainym")
    ]
    return [
        *parents,
        *synset.get_related(*_SYNSET_RELATIONS)[:3],
        *derived[:3],
        *(grandparent for parent in parents for grandparent in parent.hypernyms()),
        *synset.hyponyms(),
    ]
