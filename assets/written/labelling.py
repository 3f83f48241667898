"""Sheets on which words are labelled from their definitions alone, and what the labels come to.

A labeller reads assets/sheets/NAME.txt and writes assets/drafts/NAME-a.txt or NAME-b.txt: a line
for each use, with its number and then those of the senses that fit, or 0 for none.
"""

import re
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from random import Random

import srsly
import typer
from sheets import CORPUS, SHEETS, Sense, read_lemmas

from spacy_wsd.corpora.masc import read_masc
from spacy_wsd.corpora.written import read_sections

DRAFTS = CORPUS.parent / "drafts"
N_BLIND, N_DEV, N_DEV_SHEETS = 1000, 3400, 2
WORDS_PER_GENRE, WORDS_PER_DOCUMENT, USES_PER_LEMMA = 210, 110, 12
CONTEXT = 110  # characters each way

app = typer.Typer(add_completion=False, help=__doc__)


def write_sheet(name: str, uses: list[dict], lemmas: dict[str, dict[str, list[Sense]]]) -> None:
    uses, lines = sorted(uses, key=lambda use: (use["lemma"], use["pos"])), []
    for (lemma, pos), group in groupby(enumerate(uses, 1), lambda u: (u[1]["lemma"], u[1]["pos"])):
        senses = sorted(lemmas[lemma][pos])
        lines += [f"@ {lemma} {pos}", *(sense.line.split('; "')[0] for sense in senses)]
        for number, use in group:
            use["keys"] = [sense.key for sense in senses]
            lines.append(f"#{number} {use['text']}")
    (SHEETS / f"{name}.txt").write_text("\n".join(lines) + "\n", "utf8")
    srsly.write_json(SHEETS / f"{name}.json", uses)


def read_labels(name: str, labeller: str) -> list[tuple[dict, list[str]]]:
    rows = (DRAFTS / f"{name}-{labeller}.txt").read_text("utf8").splitlines()
    chosen = {row[0]: row[1:] for line in rows if (row := [*map(int, re.findall(r"\d+", line))])}
    return [
        (use, [use["keys"][n - 1] for n in chosen[number] if 0 < n <= len(use["keys"])])
        for number, use in enumerate(srsly.read_json(SHEETS / f"{name}.json"), 1)
    ]


@app.command()
def dev_sheets(wordnet: Path, masc: Path) -> None:
    """Ambiguous words of MASC, about as many from each genre."""
    lemmas, random, genres = read_lemmas(wordnet), Random(0), defaultdict(list)
    for record in read_masc(masc):
        if "wsj" not in record.id.lower():
            genres[record.id.split("/")[1]].append(record)
    uses, seen = [], Counter()
    for records in genres.values():
        room = WORDS_PER_GENRE
        # The shorter half, since a chosen document is lost to training.
        records = sorted(records, key=lambda record: len(record.text))[: len(records) // 2 + 1]
        for record in random.sample(records, len(records)):
            floor = max(room - WORDS_PER_DOCUMENT, 0)
            for item in random.sample(record.instances, len(record.instances)):
                lemma, ((start, end),), text = item.lemma.lower(), item.ranges, record.text
                is_ambiguous = len(lemmas.get(lemma, {}).get(item.pos, ())) > 1
                if room > floor and is_ambiguous and seen[lemma] < USES_PER_LEMMA:
                    seen[lemma] += 1
                    room -= 1
                    before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
                    shown = " ".join(f"{before}[[{text[start:end]}]]{after}".split())
                    place = [record.id, start, end]
                    uses.append({"lemma": lemma, "pos": item.pos, "text": shown, "place": place})
    uses = sorted(random.sample(uses, N_DEV), key=lambda use: use["lemma"])
    size = N_DEV // N_DEV_SHEETS
    for i in range(N_DEV_SHEETS):
        write_sheet(f"dev-{i + 1}", uses[i * size : (i + 1) * size], lemmas)


@app.command()
def dev_labels() -> None:
    """Keep the words that both labellings give a sense, with every key that either accepts."""
    rows, n_agreed = [], 0
    for name in (f"dev-{i + 1}" for i in range(N_DEV_SHEETS)):
        for (use, a), (_, b) in zip(read_labels(name, "a"), read_labels(name, "b"), strict=True):
            if a and b:
                rows.append([*use["place"], " ".join(dict.fromkeys(a + b))])
                n_agreed += bool(set(a) & set(b))
    lines = ("\t".join(map(str, row)) + "\n" for row in sorted(rows))
    (CORPUS / "masc-dev.tsv").write_text("".join(lines), "utf8")
    print(f"{len(rows)} words. The labellings share a key for {n_agreed / len(rows):.1%}.")


@app.command()
def blind_sheet(wordnet: Path) -> None:
    """Random sentences of entries that have several senses, without their keys."""
    lemmas, uses = read_lemmas(wordnet), []
    for section in read_sections(CORPUS):
        senses = [sense for sense in section.senses if not sense.definition]
        for sense in senses if len(senses) > 1 else ():
            for line in (line for line in sense.lines if not line.is_fragment):
                text = line.text
                for (start, end), _ in reversed(line.marks):
                    text = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
                uses.append(
                    {"lemma": section.lemma, "pos": section.pos, "text": text, "key": sense.key}
                )
    write_sheet("blind", Random(0).sample(uses, N_BLIND), lemmas)


@app.command()
def blind_labels() -> None:
    """Store each sentence's key, the labeller's first choice, and the sentence."""
    rows = ((use["key"], [*keys, "-"][0], use["text"]) for use, keys in read_labels("blind", "a"))
    (CORPUS / "blind-check.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), "utf8")


if __name__ == "__main__":
    app()
