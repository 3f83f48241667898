"""Lay out the senses that the corpus still lacks as sheets for its writers.

Sheets quote WordNet, so they go to assets/sheets/, which git ignores.
Usage: python assets/written/sheets.py WORDNET_DICT_FOLDER
"""

import itertools
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lemminflect import getAllInflections
from wordfreq import zipf_frequency

CORPUS = Path(__file__).parent
SHEETS = CORPUS.parent / "sheets"
SENSES_PER_SHEET = {"common": 125, "phrasal": 110, "rare": 260, "idioms": 190}
POS_OF_TYPE = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}


class Sense(NamedTuple):
    number: int
    key: str
    tagged: int
    line: str


def read_synsets(folder: Path) -> dict[tuple[str, str], tuple[bool, list[str], str]]:
    """Whether each synset is one person or place, its words, and its gloss."""
    synsets = {}
    for pos in ("NOUN", "VERB", "ADJ", "ADV"):
        for line in (folder / f"data.{pos.lower()}").read_text("utf8").splitlines():
            if line.startswith(" "):
                continue
            head, _, gloss = line.partition(" | ")
            fields = head.split()
            words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            gloss = '; "'.join(gloss.strip().split('; "')[:2])
            synsets[pos, fields[0]] = ("@i" in fields, [w.split("(")[0] for w in words], gloss)
    return synsets


def read_lemmas(folder: Path) -> dict[str, dict[str, list[Sense]]]:
    synsets = read_synsets(folder)
    lemmas: dict[str, dict[str, list[Sense]]] = defaultdict(lambda: defaultdict(list))
    for line in (folder / "index.sense").read_text("utf8").splitlines():
        key, offset, number, tagged = line.split()
        lemma, _, rest = key.partition("%")
        pos = POS_OF_TYPE[rest[0]]
        instance, words, gloss = synsets[pos, offset]
        others = ", ".join([word for word in words if word != lemma][:4])
        shown = f"{number}{'*' * instance} {f'({others}) ' if others else ''}{gloss}"
        lemmas[lemma][pos].append(Sense(int(number), key, int(tagged), shown))
    return lemmas


def zipf(lemma: str, entries: dict[str, list[Sense]]) -> float:
    """Frequency at the commonest inflection. `wordfreq` overrates phrases, so SemCor decides."""
    tagged = any(sense.tagged for senses in entries.values() for sense in senses)
    if "_" in lemma:
        return 3 if tagged else 0
    forms = {lemma}.union(*(f for pos in entries for f in getAllInflections(lemma, pos).values()))
    highest = max(zipf_frequency(form, "en") for form in forms)
    return min(highest, 3 if tagged else 2.5) if set(lemma) & set("-./") else highest


def band_of(lemma: str, entries: dict[str, list[Sense]], frequency: float) -> str | None:
    ambiguous = sum(map(len, entries.values())) > 1
    if "_" in lemma and "VERB" in entries:
        return "phrasal" if ambiguous and frequency >= 3 else "idioms"
    if not ambiguous or frequency < 2:
        return None
    return "common" if frequency >= 3 else "rare"


def free_names(band: str) -> Iterator[str]:
    for number in itertools.count(1):
        if not (CORPUS / band / f"{number:03}.txt").exists():
            yield f"{band}-{number:03}"


def main(folder: Path) -> None:
    lemmas = read_lemmas(folder)
    frequency = {lemma: zipf(lemma, entries) for lemma, entries in lemmas.items()}
    written = {
        line.split()[1]
        for band in SENSES_PER_SHEET
        for path in CORPUS.glob(f"{band}/*.txt")
        for line in path.read_text("utf8").splitlines()
        if line.startswith("@ ")
    }
    names = {band: free_names(band) for band in SENSES_PER_SHEET}
    current = {band: next(names[band]) for band in SENSES_PER_SHEET}
    plan: dict[str, dict[str, list[str]]] = defaultdict(dict)
    lines: dict[str, list[str]] = defaultdict(list)
    for lemma in sorted(lemmas.keys() - written, key=lambda lemma: (-frequency[lemma], lemma)):
        band = band_of(lemma, lemmas[lemma], frequency[lemma])
        if band is None:
            continue
        name = current[band]
        for pos, senses in lemmas[lemma].items():
            senses.sort()
            plan[name][f"{lemma} {pos}"] = [sense.key for sense in senses]
            lines[name] += [f"@ {lemma} {pos}", *(sense.line for sense in senses)]
        if sum(map(len, plan[name].values())) >= SENSES_PER_SHEET[band]:
            current[band] = next(names[band])
    SHEETS.mkdir(exist_ok=True)
    for name, text in lines.items():
        (SHEETS / f"{name}.txt").write_text("\n".join(text) + "\n", "utf8")
    (SHEETS / "plan.json").write_text(json.dumps(plan), "utf8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
