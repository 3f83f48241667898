from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("in_a_new_folder")
TEXTS = {
    "in/farm/a.txt": "A young goose ate. An old goose slept.",
    "in/farm/b.txt": "The river rose.",
    "in/$town$/c.txt": "The white goose flew.",
}


@pytest.fixture
def table(cli):
    for name, text in TEXTS.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    cli("tag", "in", "-o", "a.jsonl")

    def run(*args):
        header, *rows = (
            line.split("\t") for line in cli(*args, "a.jsonl", "--tsv")[1].splitlines()
        )
        return [dict(zip(header, row, strict=True)) for row in rows]

    return run


def test_groups_side_by_side(table, cli):
    (row,) = table("count", "--lemma", "goose", "--by", "folder", "--chart", "a.svg")
    assert (row["count"], row["per_million"]) == ("3", "200000.0")
    assert (row["in/farm"], row["in/$town$"], row["in/$town$ per_million"]) == (
        "2",
        "1",
        "250000.0",
    )
    assert "in/$town$" in Path("a.svg").read_text() and "goose.n.01" in Path("a.svg").read_text()
    assert table("count", "--lemma", "goose", "--by", "file")[0]["in/farm/b.txt"] == "0"
    assert "No record has the field 'year'" in cli("count", "a.jsonl", "--by", "year")[2]


def test_a_concordance_sorts_samples_and_filters(table):
    def column(name, *options):
        return [row[name] for row in table("concordance", "--lemma", "goose", *options)]

    assert [left.split()[-1] for left in column("left", "--sort", "left")] == [
        "old",
        "white",
        "young",
    ]
    assert [right[:3] for right in column("right", "--sort", "right")] == ["ate", "fle", "sle"]
    assert len(sample := column("left", "--sample", 2)) == 2 and set(sample) < set(column("left"))
    assert column("score", "--min-score", max(column("score"))) == [max(column("score"))]
    assert column("score", "--max-score", 0.1) == []
