"""Split SemCor as Hatori et al. (2008) do: Brown-1, Brown-2, and a development set."""

from collections import defaultdict
from pathlib import Path

import spacy

from ..corpora.docs import write_docbin
from ..corpora.formats import read_corpus

N_CATEGORIES = 5


def main(assets: Path, output: Path) -> None:
    records = list(read_corpus(assets / "semcor.zip"))
    brown1, brown2 = ([r for r in records if r.id.startswith(f"brown{i}/")] for i in (1, 2))
    categories = defaultdict(list)
    for record in brown1:
        categories[record.id[:-2]].append(record.id)  # "brown1/br-a01" is in category a
    dev = {ids[-1] for ids in sorted(categories.values(), key=len)[-N_CATEGORIES:]}
    parts = {
        "sections/brown1": [record for record in brown1 if record.id not in dev],
        "sections/brown2": brown2,
        "dev": [record for record in brown1 if record.id in dev],
    }
    for name, part in parts.items():
        write_docbin(spacy.blank("en"), part, output / f"{name}.spacy")
        print(f"{name}: {len(part)} documents, {sum(len(r.instances) for r in part):,} instances")
