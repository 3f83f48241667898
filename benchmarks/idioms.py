"""Precision and recall on STREUSLE's strong multiword expressions, where WordNet has them."""

from collections import defaultdict
from collections.abc import Iterator

import common
import conllu
import spacy
import typer
from common import ANSWERS, ASSETS, print_table
from spacy.tokens import Doc

from spacy_wsd.files.text import read_lines
from spacy_wsd.inventory.bundled import bundled_inventory
from spacy_wsd.targets.lemmas import LemmaIndex

FILE = ANSWERS / "streusle.tsv.gz"
FIELDS = "id form lemma upos xpos feats head deprel deps misc strong lexcat lexlemma".split()

app = typer.Typer(add_completion=False, help=__doc__)


def sentences() -> Iterator[tuple[str, list[conllu.Token]]]:
    paths = (ASSETS / f"streusle.ud_{part}.conllulex" for part in ("dev", "test"))
    text = "".join(line for path in paths for line in read_lines(path))
    for sentence in conllu.parse(text, FIELDS):
        yield sentence.metadata["sent_id"], [t for t in sentence if isinstance(t["id"], int)]


@app.command()
def run() -> None:
    nlp, lines = spacy.blank("en"), []
    nlp.add_pipe("wsd_tagger")
    for name, tokens in sentences():
        spaces = [(token["misc"] or {}).get("SpaceAfter") != "No" for token in tokens]
        doc = nlp(Doc(nlp.vocab, [token["form"] for token in tokens], spaces))
        found = ([token.i for token in sense.tokens] for sense in doc._.senses)
        lines += [f"{name}\t{' '.join(map(str, own))}\n" for own in found if len(own) > 1]
    common.write_lines(FILE, lines)
    rescore()


@app.command()
def rescore() -> None:
    """An answer is right if it has an expression's very words, hyphens aside."""
    index, gold, known, hyphens = LemmaIndex(bundled_inventory()), set(), set(), set()
    for name, tokens in sentences():
        groups = defaultdict(list)
        for i, token in enumerate(tokens):
            if token["form"] == "-":
                hyphens.add((name, i))
            elif token["strong"] != "_":
                groups[token["strong"].partition(":")[0]].append(i)
        gold |= {(name, *own) for own in groups.values()}
        known |= {
            (name, *own) for own in groups.values() if index.entries(tokens[own[0]]["lexlemma"])
        }
    found = {
        (name, *(int(i) for i in own if (name, int(i)) not in hyphens))
        for name, *own in map(str.split, read_lines(FILE))
    }

    def has_gap(item: tuple) -> bool:
        return any((item[0], i) not in hyphens for i in set(range(item[1], item[-1])) - set(item))

    table: list[list] = [["", "Expressions", "Answers", "Precision", "Recall"]]
    for label, keeps in {"All": bool, "With words inside": has_gap}.items():
        ours, theirs = set(filter(keeps, found)), set(filter(keeps, known))
        shares = (100 * len(ours & gold) / len(ours), 100 * len(ours & theirs) / len(theirs))
        table.append([label, len(theirs), len(ours), *shares])
    print_table("STREUSLE's development and test sets", table)


if __name__ == "__main__":
    app()
