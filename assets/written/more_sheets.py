"""Sheets for words used twice, and a list of frequent words that WordNet lacks.

Usage: python assets/written/more_sheets.py WORDNET_DICT_FOLDER
"""

import sys
from collections import defaultdict
from pathlib import Path

import srsly
from sheets import CORPUS, SHEETS, read_lemmas
from wordfreq import top_n_list

from spacy_wsd.corpora.written import read_sections
from spacy_wsd.inventory.bundled import bundled_inventory
from spacy_wsd.targets.finder import TargetFinder

N_TWICE_SHEETS, LEMMAS_PER_SHEET, SENSES_PER_LEMMA = 4, 265, 3
N_FREQUENT = 40_000


def twice_sheets(wordnet: Path) -> None:
    """The words whose second meaning is commonest, each with a sense from its top meanings."""
    lines = {
        s.key: s.line
        for entries in read_lemmas(wordnet).values()
        for e in entries.values()
        for s in e
    }
    meanings = defaultdict(dict)
    for section in read_sections(CORPUS / "common"):
        for sense in sorted(section.senses, key=lambda sense: sense.share):
            if sense.key in lines and section.lemma.isalpha() and len(section.lemma) > 2:
                meanings[section.lemma][section.pos, sense.group] = (
                    section.share * sense.share,
                    sense.key,
                    section.pos,
                )
    tops = {
        lemma: sorted(found.values(), reverse=True)[:SENSES_PER_LEMMA]
        for lemma, found in meanings.items()
    }
    ranked = sorted(
        (lemma for lemma in tops if len(tops[lemma]) > 1), key=lambda lemma: -tops[lemma][1][0]
    )
    for i in range(N_TWICE_SHEETS):
        chosen, text = ranked[i * LEMMAS_PER_SHEET : (i + 1) * LEMMAS_PER_SHEET], []
        for lemma in chosen:
            shown = (
                pos + " " + lines[key].partition(" ")[2].split('; "')[0]
                for _, key, pos in tops[lemma]
            )
            text += [f"@ {lemma}", *(f"{number} {line}" for number, line in enumerate(shown, 1))]
        (SHEETS / f"twice-{i + 1}.txt").write_text("\n".join(text) + "\n", "utf8")
        srsly.write_json(
            SHEETS / f"twice-{i + 1}.json", {w: [key for _, key, _ in tops[w]] for w in chosen}
        )


def missing_words() -> None:
    """Names and misspellings too, which a writer passes over."""
    finder = TargetFinder(bundled_inventory())
    words = (w for w in top_n_list("en", N_FREQUENT) if w.isascii() and w.isalpha() and len(w) > 2)
    missing = (w for w in words if not finder.is_word(w) and not finder.index.read_as_two(w))
    (SHEETS / "missing.txt").write_text(" ".join(missing) + "\n", "utf8")


if __name__ == "__main__":
    twice_sheets(Path(sys.argv[1]))
    missing_words()
