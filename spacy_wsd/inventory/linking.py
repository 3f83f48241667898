"""Tying another lexicon's synsets, or a glossary's, to those that a model knows."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import WsdError
from .compiler import read_links, read_rows, with_tiers
from .gloss import Gloss
from .lexicon import open_wordnet
from .rows import UNKNOWN, Rows, SenseRow, SynsetRow
from .table import Inventory, is_sense_key


class Term(NamedTuple):
    """A row of a glossary."""

    place: str  # the file and row, for messages
    lemma: str
    pos: int
    id: str
    gloss: Gloss
    supersense: str = ""


class Linked(NamedTuple):
    inventory: Inventory
    sources: list[int]  # for each synset, the model's own, or UNKNOWN
    described: dict[int, str]  # the gloss texts of synsets that the model never saw
    n_dropped: int = 0  # senses with neither a link nor a usable definition
    vectors: Any = None  # the caller's, for `described`
    is_familiar: Callable[[str], bool] = bool  # whether the encoder knows a word, or a name, whole


def link_lexicon(known: Inventory, lexicon: str, *, reads_definitions: bool) -> Linked:
    """Link by sense keys where the lexicon has them, and otherwise by ILI."""
    if known.glosses or known.language != "en":
        raise WsdError(
            f"This pipeline was built for {known.lexicon} or a glossary. Start from the model "
            "that it was built from, and choose the lexicon first."
        )
    rows = read_rows(lexicon)
    is_english = rows.language.split("-")[0] == "en"
    if is_english and any(is_sense_key(sense.key) for sense in rows.senses):
        sources = [_by_keys(known, synset.members) for synset in rows.synsets]
    else:
        sources, counts = _by_ili(known, rows)
        rows.senses = with_tiers(rows.senses, counts)
    described = _describe(rows, sources) if reads_definitions and is_english else {}
    n_senses = len(rows.senses)
    rows.senses = [s for s in rows.senses if sources[s.synset] >= 0 or s.synset in described]
    if not rows.senses:
        missing = "definitions" if reads_definitions and is_english else "definitions that it reads"
        raise WsdError(
            f"The model can't tell what the senses of {rows.lexicon} mean: that lexicon has "
            f"neither ILI links to {known.lexicon} nor {missing}."
        )
    if is_english:
        rows.synsets = [
            synset._replace(supersense=known.supersenses[known.synset_supersenses[source]])
            if source >= 0 and synset.supersense not in known.supersenses
            else synset
            for synset, source in zip(rows.synsets, sources, strict=True)
        ]
    else:
        rows, sources = _translate(known, rows, sources), list(range(known.n_synsets))
    return Linked(rows.compile(known.supersenses), sources, described, n_senses - len(rows.senses))


def link_glossary(known: Inventory, terms: Sequence[Term], *, alone: bool) -> Linked:
    """Each term is a synset with one sense, which ranks with its word's first."""
    rows = Rows.of(known)
    if alone:
        rows = replace(rows, lexicon=terms[0].gloss.lexicon, senses=[], synsets=[], glosses=[])
    sources, described = list(range(len(rows.synsets))), {}
    for term in terms:
        if not alone and term.id in known.sense_ids:
            raise WsdError(f"{term.place}: the id '{term.id}' is taken by {known.lexicon}.")
        if term.supersense and term.supersense not in known.supersenses:
            raise WsdError(
                f"{term.place}: '{term.supersense}' is not a supersense, such as noun.artifact."
            )
        described[len(sources)] = term.gloss.text([term.lemma])
        rows.senses.append(SenseRow(term.id, term.lemma, term.pos, len(sources)))
        rows.synsets.append(SynsetRow(term.id, term.id, term.id, term.supersense, (), [term.id]))
        rows.glosses.append(term.gloss)
        sources.append(UNKNOWN)
    return Linked(rows.compile(known.supersenses), sources, described)


def _by_keys(known: Inventory, keys: Sequence[str]) -> int:
    senses = [known.sense_ids[key] for key in keys if key in known.sense_ids]
    return Counter(known.sense_synsets[senses].tolist()).most_common(1)[0][0] if senses else UNKNOWN


def _by_ili(known: Inventory, rows: Rows) -> tuple[list[int], list[float]]:
    """For each of their synsets, ours and its count."""
    theirs = {synset.id: synset.ili for synset in open_wordnet(rows.lexicon).synsets()}
    links = read_links(known.lexicon, known.wn_ids) if any(theirs.values()) else []
    ours = {ili: (i, count) for i, (ili, count) in enumerate(links) if ili}
    found = [ours.get(theirs[synset.wn_id] or "", (UNKNOWN, 0)) for synset in rows.synsets]
    return [source for source, _ in found], [count for _, count in found]


def _describe(rows: Rows, sources: Sequence[int]) -> dict[int, str]:
    wordnet, described = open_wordnet(rows.lexicon), {}
    for i in (i for i, source in enumerate(sources) if source == UNKNOWN):
        synset = wordnet.synset(rows.synsets[i].wn_id)
        if definition := synset.definition():
            hypernyms = [lemma for other in synset.hypernyms() for lemma in other.lemmas()[:1]]
            gloss = Gloss(rows.lexicon, definition, synset.examples())
            described[i] = gloss.text(synset.lemmas(), hypernyms)
    return described


def _translate(known: Inventory, rows: Rows, sources: Sequence[int]) -> Rows:
    """Put another language's words into the model's synsets, with their names and hierarchy."""
    synsets = [synset._replace(members=[]) for synset in Rows.of(known).synsets]
    for theirs, source in zip(rows.synsets, sources, strict=True):
        if source >= 0:
            members = [*synsets[source].members, *theirs.members]
            synsets[source] = synsets[source]._replace(wn_id=theirs.wn_id, members=members)
    senses = [sense._replace(synset=sources[sense.synset]) for sense in rows.senses]
    return replace(rows, senses=senses, synsets=synsets)
