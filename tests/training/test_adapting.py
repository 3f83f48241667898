import csv
import json
from pathlib import Path

import pytest
import spacy
from helpers import keys

pytestmark = pytest.mark.usefixtures("in_a_new_folder")
TEAM = [
    "=The mouse was under the table.",
    "I found the mouse behind the box.",
    "Her mouse is on the floor.",
    "The mouse fell off the shelf.",
    "Somebody left a mouse in the drawer.",
]
OURS = "mouse%1:26:00::"  # which the model would never choose here


def test_from_a_spreadsheet_to_a_pipeline(cli, bundled):
    Path("a.txt").write_text("\n\n".join([*TEAM, "They called the old Jaguar dealer off."]))
    cli("tag", "a.txt", "-o", "a.tsv")
    rows = list(csv.DictReader(Path("a.tsv").read_text().splitlines(), dialect="excel-tab"))
    for row in rows:
        row["key"] = {"mouse": OURS, "dealer": ""}.get(row["text"], row["key"])
    with Path("b.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(sorted(rows, key=lambda row: row["lemma"]))
    status, report, _ = cli("adapt", "b.csv", "--output", "ours")
    n_words, before, after = map(int, report.splitlines()[1].split()[-3:])
    assert status == 0 and before < after == n_words
    nlp = spacy.load("ours")
    new, everyday = (
        "We put the mouse on the table.",
        "The cat caught a mouse and ate it in the barn.",
    )
    assert [dict(keys(p(new)))["mouse"] == OURS for p in (bundled, nlp)] == [False, True]
    assert keys(nlp(everyday)) == keys(bundled(everyday))
    assert "dealer" not in dict(keys(nlp("They called the old Jaguar dealer off.")))
    assert not nlp.meta.get("performance")


def test_a_glossarys_ids_need_their_glossary(cli):
    Path("a.jsonl").write_text(
        json.dumps({"text": TEAM[1], "senses": [{"ranges": [[12, 17]], "key": "m1"}]})
    )
    Path("terms.csv").write_text("lemma,pos,id,definition\nmouse,n,m1,a tax on imported wine")
    assert "No sense has the key 'm1'" in cli("adapt", "a.jsonl", "-o", "ours")[2]
    assert "not used" not in cli("convert", "a.jsonl", "-o", "a.spacy")[2]
    assert cli("adapt", "a.jsonl", "-o", "ours", "--glossary", "terms.csv")[0] == 0
    assert dict(keys(spacy.load("ours")(TEAM[1])))["mouse"] == "m1"
