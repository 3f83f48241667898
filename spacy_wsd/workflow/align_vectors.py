"""Turn a language's word vectors into the English space, by the synsets that two wordnets share."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import typer
from numpy.typing import NDArray
from spacy.vocab import Vocab

from ..encoders.vectors import load_vectors
from ..errors import WsdError
from ..files.messages import progress, say
from ..files.staging import staged
from ..inventory import Inventory
from ..inventory.compiler import read_links
from ..inventory.lexicon import open_wordnet
from ..pipeline.lexicons import language_of

Floats = NDArray[Any]


def main(
    vectors: Annotated[str, typer.Argument(help="A pipeline with the language's vectors.")],
    lexicon: Annotated[str, typer.Argument(help="The language's wordnet.")],
    output: Path,
    english: str = "en_core_web_lg",
    inventory: Path = Path("corpus/inventory"),
) -> None:
    """The English vectors stay as they are, so one model serves every language aligned to them."""
    if output.exists():
        return
    theirs, ours = load_vectors(vectors), load_vectors(english)
    their_rows, our_rows = own_rows(theirs), own_rows(ours)
    pairs = [
        (their_rows[word], our_rows[translation])
        for word, translation in read_dictionary(lexicon, Inventory.from_disk(inventory))
        if word in their_rows and translation in our_rows
    ]
    if not pairs:
        raise WsdError(f"No word of {lexicon} has a vector in {vectors} and one in {english}.")
    theirs.vectors.data = align(
        np.asarray(theirs.vectors.data), np.asarray(ours.vectors.data), pairs
    )
    with staged(output) as partial:
        spacy.blank(language_of(lexicon), vocab=theirs).to_disk(partial)
    say(f"{output}: aligned on {len(pairs):,} pairs of words.")


def own_rows(vocab: Vocab) -> dict[str, int]:
    """In a pruned table, a row is its first word's. Later words only borrow it."""
    owners = {row: key for key, row in reversed(vocab.vectors.key2row.items())}
    return {vocab.strings[key]: row for row, key in owners.items() if key in vocab.strings}


def read_dictionary(lexicon: str, english: Inventory) -> list[tuple[str, str]]:
    """Each of the lexicon's lemmas, with each English one that shares a synset with it."""
    translations: Mapping[str, list[str]] = defaultdict(list)
    for synset, (ili, _) in enumerate(read_links(english.lexicon, english.wn_ids)):
        translations[ili].extend(english.lemmas[sense] for sense in english.members_of(synset))
    return sorted(
        {
            (str(lemma), translation)
            for synset in progress(open_wordnet(lexicon).synsets(), "Reading synsets")
            if synset.ili
            for lemma in synset.lemmas()
            for translation in translations[synset.ili]
        }
    )


def align(theirs: Floats, ours: Floats, pairs: list[tuple[int, int]]) -> Floats:
    """Orthogonal Procrustes, on centred rows of unit length. `pairs` are rows that should meet.

    The result has the centre and the mean length of our paired rows, which a model expects.
    """
    left, right = (list(rows) for rows in zip(*pairs, strict=True))
    # A word with many translations says little about each.
    n_left, n_right = Counter(left), Counter(right)
    weights = np.array([(n_left[a] * n_right[b]) ** -0.5 for a, b in pairs])[:, None]
    source = _unit(theirs - theirs[list(n_left)].mean(axis=0))
    centre = ours[list(n_right)].mean(axis=0)
    target = ours[right] - centre
    u, _, vt = np.linalg.svd((weights * source[left]).T @ _unit(target), full_matrices=False)
    length = np.linalg.norm(target, axis=1).mean()
    return (centre + length * source @ (u @ vt)).astype(np.float32)


def _unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
