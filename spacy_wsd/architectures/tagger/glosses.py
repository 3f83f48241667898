"""One vector per synset, from its gloss: what lets a model choose senses it never saw."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from ...encoders.pretrained import load_pretrained
from ...encoders.texts import embed_pieces, padded
from ...errors import WsdError
from ...files.messages import progress
from ...files.staging import staged
from ...inventory import Inventory
from ...inventory.gloss import Gloss
from ...inventory.lexicon import open_wordnet

if TYPE_CHECKING:
    import wn

FORMAT = "1"
N_NEIGHBOURS = 8
MAX_PIECES = 36
_GLOSSES_AT_ONCE = 8192
_SYNSET_RELATIONS = ("similar", "also", "attribute", "domain_topic", "entails", "causes")


class GlossVectors(NamedTuple):
    vectors: Tensor  # [n_synsets, width]
    neighbours: Tensor  # [n_synsets, 8], padded with -1
    pieces: Tensor | None  # [n_synsets, n_pieces] what `encoder` made the vectors from
    encoder: str


def lexicon_glosses(inventory: Inventory) -> list[Gloss]:
    synsets = map(open_wordnet(inventory.lexicon).synset, progress(inventory.wn_ids, "Glosses"))
    return [Gloss(inventory.lexicon, s.definition() or "", s.examples()) for s in synsets]


def gloss_texts(inventory: Inventory, glosses: Sequence[Gloss]) -> list[str]:
    """Examples stay out, since a model that trains on them would learn to match strings."""
    lemmas = [
        [inventory.lemmas[s] for s in inventory.members_of(i)] for i in range(inventory.n_synsets)
    ]
    return [
        gloss.text(lemmas[i], [lemmas[h][0] for h in inventory.hypernyms_of(i) if lemmas[h]], 0)
        for i, gloss in enumerate(glosses)
    ]


def write_glosses(inventory: Inventory, encoder: str, path: Path, *, device: Any = "cpu") -> None:
    """Embed every synset's gloss with a sentence encoder, and list its neighbours."""
    transformer, tokenizer = load_pretrained(encoder)
    texts = gloss_texts(inventory, lexicon_glosses(inventory))
    pieces = padded(tokenizer(texts, truncation=True, max_length=MAX_PIECES).input_ids, MAX_PIECES)
    embeddings = transformer.to(device).eval().get_input_embeddings()
    with torch.no_grad():
        vectors = [
            embed_pieces(transformer, embeddings, part.to(device), low_precision=True).half().cpu()
            for part in progress(pieces.split(_GLOSSES_AT_ONCE), "Embedding glosses")
        ]
    neighbours = padded(list(_neighbour_rows(inventory)), N_NEIGHBOURS)
    tensors = {"vectors": torch.cat(vectors), "neighbours": neighbours, "pieces": pieces}
    with staged(path) as partial:
        metadata = {"format": FORMAT, "inventory": inventory.fingerprint, "encoder": encoder}
        save_file(tensors, partial, metadata)


def read_glosses(path: Path, inventory: Inventory) -> GlossVectors:
    remedy = "Make the file with `spacy-wsd wordnet embed`."
    try:
        with safe_open(path, framework="pt") as file:
            metadata, tensors = file.metadata() or {}, file.get_tensors()
    except (OSError, SafetensorError) as error:
        raise WsdError(f"The gloss vectors {path} are missing or damaged. {remedy}") from error
    if (metadata.get("format"), metadata.get("inventory")) != (FORMAT, inventory.fingerprint):
        raise WsdError(f"The gloss vectors {path} were made for another inventory. {remedy}")
    return GlossVectors(
        tensors["vectors"], tensors["neighbours"], tensors.get("pieces"), metadata["encoder"]
    )


def _neighbour_rows(inventory: Inventory) -> Iterator[list[int]]:
    wordnet = open_wordnet(inventory.lexicon)
    numbers = {wn_id: i for i, wn_id in enumerate(inventory.wn_ids)}
    for i, wn_id in enumerate(progress(inventory.wn_ids, "Reading relations")):
        near = dict.fromkeys(numbers.get(s.id, i) for s in _neighbours(wordnet.synset(wn_id)))
        yield [other for other in near if other != i][:N_NEIGHBOURS]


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
