"""Check the written corpus, and count what it holds. `--mend` drops the examples that fail.

It needs WordNet and the test sets in assets/, from `spacy project assets --extra`.
"""

import html
import re
import sys
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import typer

from spacy_wsd.corpora.overlap import runs, runs_of_xml
from spacy_wsd.corpora.written import MODERN, Line, Section, read_sections
from spacy_wsd.inventory.bundled import bundled_inventory
from spacy_wsd.targets.english import regular_bases
from spacy_wsd.targets.finder import TargetFinder
from spacy_wsd.targets.spelling import atoms

CORPUS = Path(__file__).parent
TEST_SETS = ("ALL.data.xml", "S10amended.data.xml", "eng-coarse-all-words.xml")


def plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def wordnet_examples(archive: Path) -> set[str]:
    with tarfile.open(archive) as files:
        lexicon = (
            next(files.extractfile(m) for m in files if m.name.endswith(".xml")).read().decode()
        )
    return {plain(html.unescape(text)) for text in re.findall("<Example[^>]*>([^<]*)", lexicon)}


class Checker:
    def __init__(self, forbidden_runs: set[tuple[str, ...]], copied: set[str]) -> None:
        self.inventory = bundled_inventory()
        self.index = TargetFinder(self.inventory).index
        self.forbidden_runs, self.copied = forbidden_runs, copied
        self.seen: set[str] = set()
        self.lemma_shares: Counter[str] = Counter()

    def is_form(self, text: str, lemma: str) -> bool:
        """By the tagger's own morphology, or by the regular rules for a word that WordNet lacks."""
        words, wanted = atoms(text), atoms(lemma)
        if "".join(wanted) in ("".join(words), "".join(words).removesuffix("'s")):
            return True
        if not {entry for entry, _ in self.index.read(text)}.isdisjoint(self.index.entries(lemma)):
            return True
        bases = (
            [*words[:i], base, *words[i + 1 :]]
            for i, w in enumerate(words)
            for base in self.bases(w)
        )
        return any("".join(base) == "".join(wanted) for base in bases)

    def bases(self, word: str) -> list[str]:
        firsts = (self.inventory.entry_starts[entry] for entry, _ in self.index.read(word))
        return [
            *(base for base, *_ in regular_bases(word)),
            *(self.inventory.lemmas[i] for i in firsts),
        ]

    def entry_problems(self, section: Section) -> Iterator[str]:
        self.lemma_shares[section.lemma] += section.share
        if sum(sense.share for sense in section.senses) != 100:
            yield "its senses' shares don't add up to 100"
        for sense in section.senses:
            if sense.key in self.seen:
                yield f"{sense.key} is there twice"
            self.seen.add(sense.key)
            if sense.key.startswith(MODERN) != bool(sense.definition):
                yield f"{sense.key}: modern meanings have a definition, and no others do"
            elif not sense.definition:
                number = self.inventory.sense_ids.get(sense.key)
                pos = None if number is None else self.inventory.facts(number).pos
                if (sense.key.partition("%")[0], pos) != (section.lemma, section.pos):
                    yield f"{sense.key} is no key of this entry"

    def line_problem(self, section: Section, line: Line) -> str | None:
        marked, text = [line.text[slice(*place)] for place, _ in line.marks], plain(line.text)
        keys = [key or "" for _, key in line.marks]
        if "[" in line.text or "]" in line.text:
            return "has a stray bracket"
        if section.kind == "entry" and not self.is_form(" ".join(marked), section.lemma):
            return "marks no form of its lemma"
        if section.kind == "twice":
            if len(set(keys)) < 2 or not all(key in self.inventory.sense_ids for key in keys):
                return "lacks two different keys"
            if not all(
                self.is_form(word, key.partition("%")[0])
                for word, key in zip(marked, keys, strict=True)
            ):
                return "marks no form of its lemma"
        if text in self.seen:
            return "repeats an earlier example"
        if text in self.copied:
            return "is one of WordNet's examples"
        if not self.forbidden_runs.isdisjoint(runs(line.text)):
            return "shares seven words in a row with a test set"
        self.seen.add(text)
        return None


def main(corpus: Path = CORPUS, assets: Path = CORPUS.parent, mend: bool = False) -> None:
    tests = [*(assets / name for name in TEST_SETS), *assets.glob("semeval2013-*.data.xml")]
    checker = Checker(runs_of_xml(tests), wordnet_examples(assets / "omw-en-2.0.tar.xz"))
    problems, dropped, counts = [], defaultdict(set), Counter()
    for section in read_sections(corpus):
        if section.kind == "entry":
            place = f"{section.path}:{section.number}"
            problems += [f"{place}: {problem}" for problem in checker.entry_problems(section)]
        groups = [("literal uses" if section.lemma else section.kind, section.lines)]
        for sense in section.senses:
            kind = "modern meanings" if sense.definition else "WordNet senses"
            counts[kind] += bool(sense.lines)
            groups.append((f"examples of {kind}", sense.lines))
        for kind, line in ((kind, line) for kind, lines in groups for line in lines):
            if (problem := checker.line_problem(section, line)) is None:
                counts.update([kind, "examples in all"] + ["fragments"] * line.is_fragment)
                counts["uses with a gap"] += kind.startswith("examples") and len(line.marks) > 1
            elif mend:
                dropped[section.path].add(line.number)
                counts[f"dropped: {problem}"] += 1
            else:
                problems.append(f"{section.path}:{line.number}: {problem}: {line.text}")
    problems += [
        f"{k}: its entries' shares add up to {n}"
        for k, n in checker.lemma_shares.items()
        if n != 100
    ]
    for path, numbers in dropped.items():
        lines = enumerate(path.read_text("utf8").splitlines(keepends=True), 1)
        path.write_text("".join(line for number, line in lines if number not in numbers), "utf8")
    print("\n".join(f"{count:9,}  {kind}" for kind, count in sorted(counts.items())))
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    typer.run(main)
