"""Gather unlabelled text for distillation: one document per line, and none from a held-out set."""

import html
import math
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from pathlib import Path
from random import Random

from ..corpora import drills
from ..corpora.detokenize import TextBuilder
from ..corpora.formats import read_corpus
from ..corpora.masc import read_labels
from ..corpora.overlap import runs, runs_of_xml, words_of
from ..corpora.reader import corpus_files
from ..corpora.written import read_sections
from ..files.messages import progress
from ..files.staging import staged
from ..inventory.bundled import bundled_inventory
from ..inventory.lexicon import DEFAULT_LEXICON, open_wordnet
from ..targets.finder import TargetFinder

TEST_SETS = ("ALL.data.xml", "eng-coarse-all-words.xml")
SENTENCES_PER_LINE = 12
# Verse and early modern English teach little about today's senses.
OLD_BOOKS = re.compile("bible|blake|milton|shakespeare|whitman")
# The most words to take from a source. The others have modern prose, and are kept whole.
QUOTAS = {"books": 700_000, "definitions": 600_000}
RARITY = 0.35  # one more use of a word is worth its frequency to minus this power


def members(path: Path, pattern: str) -> Iterator[tuple[str, str]]:
    """A few of the files are not UTF-8. Their odd bytes are punctuation, which can go."""
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if Path(name).match(pattern):
                yield name, archive.read(name).decode(errors="ignore")


def join(sentences: Iterable[list[str]]) -> str:
    builder = TextBuilder()
    for words in sentences:
        builder.start_sentence()
        for word in words:
            builder.add(word)
    return builder.text


def framenet(assets: Path) -> Iterator[str]:
    for _, text in members(assets / "framenet_v17.zip", "lu/*.xml"):
        for sentence in re.findall("<text>(.*?)</text>", text):
            # An opening ` is closed by a straight double quote there.
            yield join([["``" if w == "`" else w for w in html.unescape(sentence).split()]])


def masc(assets: Path) -> Iterator[str]:
    held_out = {
        name.rpartition("/")[2] for name in read_labels(assets / "written" / "masc-dev.tsv")
    }
    for name, text in members(assets / "masc_tagged.zip", "masc_tagged/*/*.txt"):
        # Several test sets come from the same newspaper files.
        if "wsj" not in name and Path(name).stem not in held_out:
            lines = ([w.rpartition("_")[0] for w in line.split()] for line in text.splitlines())
            while document := list(islice(lines, SENTENCES_PER_LINE)):
                yield join(document)


def speeches(assets: Path) -> Iterator[str]:
    for _, text in members(assets / "state_union.zip", "*.txt"):
        yield from text.splitlines()


def books(assets: Path) -> Iterator[str]:
    for name, text in members(assets / "gutenberg.zip", "*.txt"):
        if not OLD_BOOKS.search(name):
            yield from re.split(r"\n\s*\n", text.replace("_", "").replace("--", " -- "))


def definitions(assets: Path) -> Iterator[str]:
    """Every other one follows its lemma, so that rare words occur too."""
    for i, synset in enumerate(open_wordnet(DEFAULT_LEXICON).synsets()):
        lead = f"{synset.lemmas()[0]}: " if i % 2 else ""
        yield lead + (synset.definition() or "")


def written(assets: Path) -> Iterator[str]:
    """The written corpus's lines, whose other words have no labels, and queries made of them."""
    sections, random = list(read_sections(assets / "written")), Random(0)
    lines = [line for senses in drills.by_lemma(sections) for own in senses for line in own]
    yield from (drills.keywords(line, random) for line in lines[::5])
    lines += drills.lone_words(sections, len(lines) // 5, random)
    lines += drills.joined_lines(sections, len(lines) // 10, random)
    hard = drills.hard_lines(sections)
    yield from (drills.vary(line, random).text for line in lines + 3 * hard)


def most_instructive(lines: list[str], n_words: int, finder: TargetFinder) -> list[str]:
    """The lines that are densest in ambiguous words, above all in the less common ones."""
    inventory, index, worth = finder.inventory, finder.index, {}
    for word, count in Counter(chain.from_iterable(map(words_of, lines))).items():
        sizes = [len(inventory.senses_of(entry)) for entry, _ in index.read(word)]
        worth[word] = math.log(max(sizes, default=1)) * (count + 10) ** -RARITY
    # Short lines have little context, so each line costs some words more than it has.
    ranked = sorted(lines, key=lambda x: -sum(worth[w] for w in words_of(x)) / (len(x.split()) + 8))
    totals = accumulate(len(line.split()) for line in ranked)
    return [line for line, total in zip(ranked, totals, strict=True) if total <= n_words]


def main(assets: Path, dev: Path, output: Path) -> None:
    forbidden = runs_of_xml(assets / name for name in TEST_SETS)
    held_out = (record for file in corpus_files(dev) for record in read_corpus(file))
    forbidden |= {run for record in held_out for run in runs(record.text)}
    finder = TargetFinder(bundled_inventory())
    for source in (framenet, masc, speeches, books, definitions, written):
        found = progress(source(assets), source.__name__, unit=" lines")
        least = 1 if source is written else 4
        lines = dict.fromkeys(" ".join(x.split()) for x in found if len(x.split()) >= least)
        kept = [line for line in lines if forbidden.isdisjoint(runs(line))]
        n_overlaps = len(lines) - len(kept)
        if source.__name__ in QUOTAS:
            kept = most_instructive(kept, QUOTAS[source.__name__], finder)
        with staged(output / f"{source.__name__}.txt") as partial:
            partial.write_text("".join(f"{line}\n" for line in kept), "utf-8")
        n_words = sum(len(line.split()) for line in kept)
        print(f"{source.__name__}: {n_words:,} words; {n_overlaps} lines overlapped")
