"""Print the blind check's agreement, and compare the meaning groups with two public groupings."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

import typer

from spacy_wsd.corpora.records import Instance
from spacy_wsd.corpora.written import Section, read_sections

CORPUS = Path(__file__).parent


def blind_check(sections: list[Section]) -> None:
    groups = {sense.key: sense.group for section in sections for sense in section.senses}
    totals, same, near = Counter(), Counter(), Counter()
    for line in (CORPUS / "blind-check.tsv").read_text("utf8").splitlines():
        key, label, _ = line.split("\t")
        for name in (Instance.from_keys("", (), (key,)).pos, "all"):
            totals[name] += 1
            same[name] += key == label
            near[name] += groups[key] == groups.get(label)
    for name, n in sorted(totals.items()):
        print(f"{name}: {n}, same sense {same[name] / n:.1%}, same group {near[name] / n:.1%}")


def compare(name: str, sections: list[Section], clusters: Iterable[list[str]]) -> None:
    """Over the pairs of one entry's senses that the other grouping has both of."""
    theirs = defaultdict(set)
    for number, keys in enumerate(clusters):
        for key in keys:
            theirs[key].add(number)
    pairs = Counter(
        (a.group == b.group, bool(theirs[a.key] & theirs[b.key]))
        for section in sections
        for a, b in combinations([sense for sense in section.senses if sense.key in theirs], 2)
    )
    both, n = pairs[True, True], pairs.total()
    print(
        f"{name}: {n:,} pairs, {(both + pairs[False, False]) / n:.1%} judged alike. "
        f"It merges {both / (both + pairs[True, False]):.1%} of the pairs that we do, "
        f"and we {both / (both + pairs[False, True]):.1%} of its."
    )


def main(manual_map: Path, coarse_clusters: Path) -> None:
    sections = list(read_sections(CORPUS))
    blind_check(sections)
    with gzip.open(manual_map, "rt", encoding="utf8") as lines:
        compare("Oxford map", sections, (line.split()[-1].split(",") for line in lines))
    compare("Coarse task", sections, map(str.split, coarse_clusters.read_text("utf8").splitlines()))


if __name__ == "__main__":
    typer.run(main)
