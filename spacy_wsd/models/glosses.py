"""One vector per synset, from its gloss: what lets a model choose senses it never saw."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor
from tqdm import tqdm

from ..errors import WsdError
from ..files import staged
from ..inventory import Inventory
from ..inventory.lexicon import open_wordnet
from ..networks.gloss_encoder import PADDING, embed_pieces
from ..networks.pretrained import load_pretrained

if TYPE_CHECKING:
    import wn

FORMAT = "1"
N_NEIGHBOURS = 8
MAX_PIECES = 36
_GLOSSES_AT_ONCE = 8192
_SYNSET_RELATIONS = ("similar", "also", "attribute", "domain_topic", "entails", "causes")


class Definitions(NamedTuple):
    """What a lexicon says of each synset of an inventory."""

    texts: list[str]
    examples: list[list[str]]
    neighbours: list[list[int]]


class Glosses(NamedTuple):
    vectors: Tensor  # [n_synsets, width]
    neighbours: Tensor  # [n_synsets, 8], padded with -1
    pieces: Tensor | None  # [n_synsets, n_pieces] what `encoder` made the vectors from
    encoder: str


def read_definitions(inventory: Inventory) -> Definitions:
    wordnet = open_wordnet(inventory.lexicon)
    synset_ids = {wn_id: i for i, wn_id in enumerate(inventory.wn_ids)}
    found = Definitions([], [], [])
    for i, wn_id in enumerate(tqdm(inventory.wn_ids, desc="Reading glosses", disable=None)):
        synset = wordnet.synset(wn_id)
        near = dict.fromkeys(synset_ids.get(other.id, i) for other in _neighbours(synset))
        found.texts.append(synset.definition() or "")
        found.examples.append(synset.examples())
        found.neighbours.append([other for other in near if other != i][:N_NEIGHBOURS])
    return found


def gloss_text(
    lemmas: Sequence[str], hypernyms: Sequence[str], definition: str, examples: Sequence[str] = ()
) -> str:
    kind = f" ({hypernyms[0]})" if hypernyms else ""
    return f"{', '.join(lemmas[:3])}{kind}: {'; '.join([definition, *examples[:2]])}"


def gloss_texts(inventory: Inventory, definitions: Definitions) -> list[str]:
    """Examples stay out, since a model that trains on them would learn to match strings."""
    lemmas = [
        [inventory.lemmas[s] for s in inventory.members_of(i)] for i in range(inventory.n_synsets)
    ]
    return [
        gloss_text(lemmas[i], [lemmas[h][0] for h in inventory.hypernyms_of(i) if lemmas[h]], text)
        for i, text in enumerate(definitions.texts)
    ]


def padded(rows: Sequence[Sequence[int]], length: int) -> Tensor:
    return torch.tensor(
        [[*row, *[PADDING] * (length - len(row))] for row in rows], dtype=torch.int32
    )


def write_glosses(
    inventory: Inventory, definitions: Definitions, encoder: str, path: Path, *, device: Any = "cpu"
) -> None:
    """Embed every synset's gloss with a sentence encoder, and list its neighbours."""
    transformer, tokenizer = load_pretrained(encoder)
    texts = gloss_texts(inventory, definitions)
    pieces = padded(tokenizer(texts, truncation=True, max_length=MAX_PIECES).input_ids, MAX_PIECES)
    embeddings = transformer.to(device).eval().get_input_embeddings()
    with torch.no_grad():
        vectors = [
            embed_pieces(transformer, embeddings, part.to(device), low_precision=True).half().cpu()
            for part in tqdm(pieces.split(_GLOSSES_AT_ONCE), desc="Embedding glosses")
        ]
    neighbours = padded(definitions.neighbours, N_NEIGHBOURS)
    tensors = {"vectors": torch.cat(vectors), "neighbours": neighbours, "pieces": pieces}
    with staged(path) as partial:
        metadata = {"format": FORMAT, "inventory": inventory.fingerprint, "encoder": encoder}
        save_file(tensors, partial, metadata)


def read_glosses(path: Path, inventory: Inventory) -> Glosses:
    remedy = "Make the file with `spacy-wsd wordnet embed`."
    try:
        with safe_open(path, framework="pt") as file:
            metadata, tensors = file.metadata() or {}, file.get_tensors()
    except (OSError, SafetensorError) as error:
        raise WsdError(f"The gloss vectors {path} are missing or damaged. {remedy}") from error
    if (metadata.get("format"), metadata.get("inventory")) != (FORMAT, inventory.fingerprint):
        raise WsdError(f"The gloss vectors {path} were made for another inventory. {remedy}")
    return Glosses(
        tensors["vectors"], tensors["neighbours"], tensors.get("pieces"), metadata["encoder"]
    )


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
