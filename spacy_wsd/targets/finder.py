"""Finding everything in raw text that could have a sense.

The finder only proposes. Whether "looked up" is a phrase, whether "saw" is a verb and
whether "may" has a sense at all is for the model to say.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..annotations.store import MAX_EXTENT
from ..annotations.wanted import Range
from ..inventory import Inventory
from ..inventory.facts.tables import stands_apart
from .clean_doc import CleanDoc
from .english import NOUN, OBJECT_ENDS, TITLES, VERB
from .lemmas import START, LemmaIndex, Prefix
from .morphology import ENGLISH
from .spelling import HYPHENS, Case, Join, case_of, join_of
from .target import Candidates, Reading, Target, make_candidates

MAX_GAP, MAX_MODIFIERS = 5, 2  # tokens within a verb's phrase, and of those before its noun
_CACHE_SIZE = 50_000
_indexes: WeakKeyDictionary[Inventory, LemmaIndex] = WeakKeyDictionary()


class _Word(NamedTuple):
    atoms: tuple[str, ...]
    candidates: Candidates | None
    join: Join
    prefixes: tuple[Prefix, ...]  # the longer lemmas that it may begin
    takes_particle: bool
    ends_object: bool
    nouns: tuple[str, ...]  # its lemmas, if it could be half of a compound
    is_marked_noun: bool  # by a capital, which in its language is no sign of a name


class TargetFinder:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        if (index := _indexes.get(inventory)) is None:
            index = _indexes[inventory] = LemmaIndex(inventory)
        self.index = index
        self._read = lru_cache(_CACHE_SIZE)(self.index.read)
        self._word = lru_cache(_CACHE_SIZE)(self._analyse)
        self._advance = lru_cache(_CACHE_SIZE)(self.index.advance)
        by_case = not index.morphology.capitalises_nouns
        self._candidates = lru_cache(_CACHE_SIZE)(
            partial(make_candidates, inventory, by_case=by_case)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.inventory,)

    def __call__(self, doc: Doc) -> list[Target]:
        texts = [token.text for token in doc]
        words = [self._word(text) for text in texts]
        hyphens = {i for i, text in enumerate(texts) if text in HYPHENS}
        targets = []
        for i, word in enumerate(words):
            is_article = texts[i] == "a" or (texts[i], i) == ("A", 0)
            if word.candidates is not None and not (is_article and self._is_before_word(texts, i)):
                is_noun = word.is_marked_noun and not (i and self._may_be_first_name(texts[i - 1]))
                targets.append(Target((i,), word.candidates, word.join, not is_noun))
            longer = [*self._closed_up(doc, texts, i)] if i + 1 in hyphens else []
            if word.nouns and i + 1 < len(words) and words[i + 1].nouns:
                longer += self._opened_up(words, i)
            if word.prefixes:
                longer += self._phrases(doc, words, i)
            if word.takes_particle:
                longer += self._separated(words, i)
            if not longer:
                continue
            merged: dict[tuple[int, ...], tuple[Reading, ...]] = {}
            for tokens, readings in longer:
                merged[tokens] = merged.get(tokens, ()) + readings
            for tokens, readings in merged.items():
                span = doc[i : tokens[-1] + 1]
                if readings and span.end_char - span.start_char <= MAX_EXTENT:
                    targets.append(self.make_target(doc, tokens, readings))
        return (
            [self._mark_function_word(t, texts) for t in targets]
            if self.inventory.glosses
            else targets
        )

    def is_word(self, text: str) -> bool:
        """Whether it is a word of the language, as far as the lexicon and the stop words tell."""
        if text.lower() in self.index.morphology.stop_words:
            return True
        return len(text) > 1 and bool(self._read(text))

    def clean(self, doc: Doc, kept: Sequence[Range] = ()) -> CleanDoc:
        return CleanDoc(doc, self.is_word, kept)

    def make_target(self, doc: Doc, tokens: tuple[int, ...], readings: Sequence[Reading]) -> Target:
        span = doc[tokens[0] : tokens[-1] + 1]
        has_gap = sum(not token.is_space for token in span) > len(tokens)
        join = Join.GAP if has_gap else join_of(span.text)
        case = case_of("".join(doc[i].text for i in tokens))
        return Target(tokens, self._candidates(tuple(readings), case, join), join)

    def _mark_function_word(self, target: Target, texts: list[str]) -> Target:
        """So that a glossary's "OR" doesn't claim "or", nor its "Slack" a Mr. Slack."""
        text = " ".join(texts[i] for i in target.tokens)
        is_common = text.lower() in self.index.morphology.stop_words
        is_titled = target.tokens[0] > 0 and texts[target.tokens[0] - 1].rstrip(".") in TITLES
        return target._replace(
            is_content=(not is_common or case_of(text) == Case.UPPER) and not is_titled
        )

    def _is_before_word(self, texts: list[str], i: int) -> bool:
        """In English, where it makes "a" the article, and no letter or vitamin."""
        return self.index.morphology is ENGLISH and "".join(texts[i + 1 : i + 2]).isalpha()

    def _may_be_first_name(self, text: str) -> bool:
        return text.istitle() and text.lower() not in self.index.morphology.stop_words

    def _analyse(self, text: str) -> _Word:
        word = tuple(self.index.morphology.atoms(text))
        readings = self._read(text) if len(text) <= MAX_EXTENT else ()
        if not readings and len(word) == 1 and word[0] not in self.index.morphology.stop_words:
            readings = self.index.read_as_two(word[0])
        if " ".join(word) in self.index.morphology.function_words:
            readings = ()
        is_noun = any(self.inventory.entry_pos[entry] == NOUN for entry, _ in readings)
        is_half = (
            len(word) == 1 and len(text) > 2 and word[0] not in self.index.morphology.stop_words
        )
        nouns = (
            entry for entry, _ in readings if is_half and self.inventory.entry_pos[entry] == NOUN
        )
        is_verb = any(
            self._is_verb(reading) and self._lemma(reading[0]) != "be" for reading in readings
        )
        join = join_of(text)
        prefixes = self.index.unfinished(self.index.advance(START, word)) if word else ()
        return _Word(
            word,
            self._candidates(readings, case_of(text), join) if readings else None,
            join,
            prefixes,
            is_verb and bool(prefixes) and bool(self.index.morphology.particles),
            " ".join(word) in OBJECT_ENDS or not (word and word[-1][-1].isalnum()),
            tuple(map(self._lemma, nouns)),
            self.index.morphology.capitalises_nouns and is_noun and self._may_be_first_name(text),
        )

    def _phrases(
        self, doc: Doc, words: list[_Word], start: int
    ) -> Iterator[tuple[tuple[int, ...], tuple[Reading, ...]]]:
        """Lemmas of several tokens. They cross a line break or a hyphen, but no dash."""
        prefixes, tokens = words[start].prefixes, [start]
        for i in range(start + 1, len(words)):
            if words[i].atoms:
                tokens.append(i)
                prefixes = self._advance(prefixes, words[i].atoms)
                if not prefixes:
                    return
                yield tuple(tokens), self.index.readings(prefixes)
            elif doc[i].text in HYPHENS and _is_glued(doc, i):
                tokens.append(i)
            elif not doc[i].is_space or doc[i].text.count("\n") > 1:
                return

    def _closed_up(
        self, doc: Doc, texts: list[str], start: int
    ) -> Iterator[tuple[tuple[int, ...], tuple[Reading, ...]]]:
        """Words that the text hyphenates and the lexicon does not, such as "over-all"."""
        if start + 2 < len(texts) and _is_glued(doc, start + 1):
            yield (start, start + 1, start + 2), self.index.read("".join(texts[start : start + 3]))

    def _opened_up(
        self, words: list[_Word], start: int
    ) -> Iterator[tuple[tuple[int, ...], tuple[Reading, ...]]]:
        """Two nouns that the lexicon writes as one, such as "tooth brush"."""
        (first,), second = words[start].atoms, words[start + 1]
        nouns = [noun for noun in second.nouns if self.index.has(first + noun)]
        if nouns and not any(stands_apart(first, noun) for noun in nouns):
            readings = self.index.read(first + second.atoms[0])
            yield (
                (start, start + 1),
                tuple(r for r in readings if self.inventory.entry_pos[r[0]] == NOUN),
            )

    def _separated(
        self, words: list[_Word], start: int
    ) -> Iterator[tuple[tuple[int, ...], tuple[Reading, ...]]]:
        """A verb's phrase with other words in one place: "called it off", "keep a close eye on"."""
        prefixes, head = words[start].prefixes, [start]
        while prefixes and head[-1] + 1 < len(words):
            n_between = 0
            for i in range(head[-1] + 1, min(head[-1] + MAX_GAP + 2, len(words))):
                if not words[i].atoms:
                    continue
                if n_between:
                    yield from self._resumed(words, prefixes, head, i, n_between)
                if words[i].ends_object:
                    break
                n_between += 1
            head.append(head[-1] + 1)
            following = words[head[-1]].atoms
            prefixes = (
                self.index.unfinished(self._advance(prefixes, following)) if following else ()
            )

    def _resumed(
        self,
        words: list[_Word],
        prefixes: tuple[Prefix, ...],
        head: list[int],
        start: int,
        n_between: int,
    ) -> Iterator[tuple[tuple[int, ...], tuple[Reading, ...]]]:
        """An object can stand before a particle or a longer rest, and modifiers before a noun."""
        for i in range(start, len(words)):
            if not words[i].atoms or not (prefixes := self._advance(prefixes, words[i].atoms)):
                return
            is_particle = words[i].atoms[0] in self.index.morphology.particles
            if i > start or is_particle or (words[i].nouns and n_between <= MAX_MODIFIERS):
                readings = tuple(filter(self._is_verb, self.index.readings(prefixes)))
                yield (*head, *range(start, i + 1)), readings

    def _lemma(self, entry: int) -> str:
        return self.inventory.lemmas[self.inventory.entry_starts[entry]].lower()

    def _is_verb(self, reading: Reading) -> bool:
        return bool(self.inventory.entry_pos[reading[0]] == VERB)


def _is_glued(doc: Doc, i: int) -> bool:
    """Whether a token has a word directly on both sides."""
    return (
        i + 1 < len(doc)
        and not (doc[i - 1].whitespace_ or doc[i].whitespace_)
        and not (doc[i - 1].is_space or doc[i + 1].is_space)
    )
