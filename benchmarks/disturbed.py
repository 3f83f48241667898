"""Raw-text recall on ALL when its words are hyphenated at lines' ends, or touched by markup."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from random import Random

import common
import spacy
import typer
from common import ANSWERS, gold_of, print_table

from spacy_wsd.corpora.keys import format_keys, read_keys
from spacy_wsd.corpora.records import Record
from spacy_wsd.evaluation.answers import collect_answers
from spacy_wsd.evaluation.scores import any_credit, score

FOLDER = ANSWERS / "disturbed"
Insertions = Iterator[tuple[int, str]]

app = typer.Typer(add_completion=False, help=__doc__)


def wrapped(text: str, random: Random) -> Insertions:
    """A word that crosses a multiple of 60 characters is broken there."""
    for word in re.finditer(r"[A-Za-z]{5,}", text):
        if word.start() + 2 <= (cut := word.end() // 60 * 60) <= word.end() - 2:
            yield cut, "-\n"


def marked(text: str, random: Random) -> Insertions:
    """One word in five."""
    marks = [("<i>", "</i>"), ('<a href="x.html">', "</a>"), ("", "[12]"), ("", "\u00b2")]
    for word in re.finditer(r"(?<!\S)[A-Za-z]{3,}(?=[ ,.])", text):
        if random.random() < 0.2:
            yield from zip(word.span(), random.choice(marks), strict=True)


KINDS: dict[str, Callable[[str, Random], Insertions]] = {
    "plain": lambda text, random: iter(()),
    "hyphens": wrapped,
    "markup": marked,
}


def disturb(record: Record, insertions: Insertions) -> Record:
    added = dict(insertions)
    places, shifts = list(added), list(accumulate(map(len, added.values()), initial=0))
    text = "".join(added.get(i, "") + c for i, c in enumerate(record.text))
    return record.rearranged(
        text,
        lambda a, b: [(a + shifts[bisect_right(places, a)], b + shifts[bisect_left(places, b)])],
    )


@app.command()
def run() -> None:
    nlp = spacy.blank("en")
    finder = nlp.add_pipe("wsd_tagger").finder  # type: ignore[attr-defined]
    for name, kind in KINDS.items():
        records = [disturb(r, kind(r.text, Random(0))) for r in common.read_all()]
        answers = collect_answers(nlp, finder, records, raw_text=True).model
        common.write_lines(FOLDER / f"{name}.key.txt.gz", format_keys(answers))
    rescore()


@app.command()
def rescore() -> None:
    gold = gold_of(common.read_all())
    found = (read_keys(FOLDER / f"{name}.key.txt.gz") for name in KINDS)
    print_table("Recall", [list(KINDS), [score(gold, k, credit=any_credit).recall for k in found]])


if __name__ == "__main__":
    app()
