"""The labels and features of Hatori et al. (2008), sections 3.2 to 3.4."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ...inventory import POS_TAGS, Inventory
from ...targets.tree import Link
from .hashing import Hashes, mix
from .nodes import ParsedDoc

LABELS = ("sense", "synset", "top", "supersense")
BAG_REACH = 30  # words each way, across sentences
MAX_DEPENDENTS = 8
# The collocations of Lee and Ng (2002), by their first and last distance from the word.
_NGRAMS = [(-1, -1), (1, 1), (-2, -2), (2, 2), (-2, -1), (-1, 1), (1, 2)]
_NGRAMS += [(-3, -1), (-2, 1), (-1, 2), (1, 3)]
_ATTRIBUTES = {"form": "LOWER", "lemma": "LEMMA", "tag": "TAG"}
_BAG = "nearby lemma"


class Template(NamedTuple):
    """One kind of context, for every node of a Doc."""

    name: str
    attribute: str
    # [n_nodes, n_contexts, n_tokens] where each context is read; -1 is outside the sentence.
    tokens: NDArray[np.int64]
    # If not, a context without a token is no feature.
    always: bool = True


def label_hashes(
    inventory: Inventory, top_synsets: NDArray[np.int32], senses: NDArray[np.int64]
) -> Hashes:
    """`[n_senses, 4]`. Only nouns and verbs have a supersense here; the others get 0."""
    synsets = inventory.sense_synsets[senses]
    columns: list[Any] = [
        senses,
        synsets,
        top_synsets[synsets],
        inventory.synset_supersenses[synsets],
    ]
    hashes = mix(np.arange(len(LABELS)), np.stack(columns, axis=1))
    hashes[inventory.entry_pos[inventory.sense_entries[senses]] > POS_TAGS.index("VERB"), -1] = 0
    return hashes


def in_role(labels: Hashes, role: str) -> Hashes:
    """Rehash labels, so that a bigram tells its parent from its child."""
    return mix(labels, hash_string(role)) * (labels != 0)


def edge_hashes(links: Sequence[Link], *, relations: bool) -> Hashes:
    """`[n_links, n_variants]`: plain, with function words, with the relation, and with both."""
    texts = [(link.relation, " ".join(link.function_words)) for link in links]
    known = {text: hash_string(text) for text in {text for pair in texts for text in pair}}
    pairs = np.array([(known[a], known[b]) for a, b in texts], dtype=np.uint64).reshape(-1, 2)
    relation, words = pairs.T
    variants = [mix(0, np.zeros_like(words)), mix(1, words), mix(2, relation)]
    return np.stack([*variants, mix(3, relation, words)][: 4 if relations else 2], axis=1)


def context_hashes(doc: ParsedDoc) -> Hashes:
    """`[n_nodes, n_contexts]`, with 0 for none. A context that repeats counts once."""
    columns = np.pad(doc.parse.doc.to_array(list(_ATTRIBUTES.values())), ((0, 1), (0, 0)))
    values = dict(zip(_ATTRIBUTES.values(), columns.T, strict=True))
    blocks = []
    for name, attribute, tokens, always in templates(doc):
        hashes = mix(hash_string(name), *np.moveaxis(values[attribute][tokens], 2, 0))
        if not always:
            hashes *= tokens[:, :, 0] >= 0
            order = hashes.argsort(axis=1)
            ordered = np.take_along_axis(hashes, order, axis=1)
            ordered[:, 1:] *= ordered[:, 1:] != ordered[:, :-1]
            np.put_along_axis(hashes, order, ordered, axis=1)
        blocks.append(hashes)
    return np.concatenate(blocks, axis=1)


def describe_contexts(doc: ParsedDoc, node: int) -> list[str]:
    """A description for each column of `context_hashes`."""
    tokens = doc.parse.doc
    return [
        f"{name}: "
        + " ".join(getattr(tokens[i], f"{attribute.lower()}_") if i >= 0 else "#" for i in context)
        for name, attribute, places, _ in templates(doc)
        for context in places[node].tolist()
    ]


def templates(doc: ParsedDoc) -> Iterator[Template]:
    parse, units = doc.parse, [node.tokens for node in doc.nodes]
    is_space, is_punct, is_stop = parse.doc.to_array(["IS_SPACE", "IS_PUNCT", "IS_STOP"]).T == 1
    owners = np.full(len(is_space) + 1, -1)
    owners[[i for unit in units for i in unit]] = np.repeat(
        range(len(units)), list(map(len, units))
    )
    first, last, heads = np.array([(u[0], u[-1], parse.head_of(u)) for u in units]).T

    def around(counted: NDArray[np.bool_], reach: int) -> NDArray[np.int64]:
        """The counted tokens before each unit, then those after it."""
        places = np.pad(counted.nonzero()[0], reach, constant_values=-1)
        before = counted.cumsum() - counted
        starts = before[first], before[last] + counted[last] + reach
        return np.concatenate([places[s[:, None] + np.arange(reach)] for s in starts], axis=1)

    # A token depends on the unit of its head, unless it is part of that unit.
    governors = np.where(is_space | is_punct, -1, owners[parse.heads])
    (children,) = ((governors >= 0) & (governors != owners[:-1])).nonzero()
    children = children[governors[children].argsort(kind="stable")]
    ranks = np.arange(len(children)) - np.searchsorted(governors[children], governors[children])
    dependents = np.full((len(units), MAX_DEPENDENTS), -1)
    fits = ranks < MAX_DEPENDENTS
    dependents[governors[children][fits], ranks[fits]] = children[fits]
    for name, attribute in _ATTRIBUTES.items():
        yield Template(name, attribute, heads[:, None, None])
        yield Template(f"head's {name}", attribute, parse.heads[heads][:, None, None])
        yield Template(f"dependent's {name}", attribute, dependents[:, :, None], always=False)

    bag = around(~is_space & ~is_punct, BAG_REACH)
    yield Template(_BAG, "LEMMA", np.where(is_stop[bag], -1, bag)[:, :, None], always=False)

    near = around(~is_space, 3)
    near[parse.sentences[near] != parse.sentences[heads][:, None]] = -1
    distances = [-3, -2, -1, 1, 2, 3]
    for i, distance in enumerate(distances):
        yield Template(f"tag at {distance:+}", "TAG", near[:, None, i : i + 1])
    for start, end in _NGRAMS:
        name = f"word at {start:+}" if start == end else f"words from {start:+} to {end:+}"
        yield Template(
            name, "LOWER", near[:, None, distances.index(start) : distances.index(end) + 1]
        )
