"""Tables 1 and 2, and section 6.3, of Raganato et al. (2017). `run` trains; `rescore` prints."""

import json
from bisect import bisect_right
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, NamedTuple

import common
import spacy
import torch
import typer
from common import ANSWERS, CORPUS, ROOT, SETS, format_p, gold_of, print_table, subset
from spacy.language import Language
from thinc.api import xp2torch

from spacy_wsd.architectures.sequence.features import make_steps
from spacy_wsd.bridge.model import Batch, network_of
from spacy_wsd.corpora.docs import with_given_targets
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import Keys, format_keys, read_keys
from spacy_wsd.corpora.records import Record
from spacy_wsd.evaluation.scores import paired_p_value, score
from spacy_wsd.files.text import read_lines
from spacy_wsd.inventory import POS_TAGS

TRAIN = CORPUS / "train" / "semcor.spacy"
LONG_SENTENCE = 20  # words


class Row(NamedTuple):
    config: str
    settings: dict[str, Any]
    against: str = "first-sense"  # the row that differs from this one in one thing
    table_1: str = ""  # published
    table_2: str = ""
    train: Path = TRAIN


PLAIN = {"attention": False, "outputs.lex_loss": False}
ATTENTION, POS = {"outputs.lex_loss": False}, {"outputs.pos_loss": True}
FULL = {"outputs.objective": "full", "outputs.copy_unannotated": True}
# fmt: off
ROWS = {
    "blstm": Row("blstm", PLAIN, "first-sense",
        "61.8 71.4 68.8 65.6 69.2 70.2 56.3 75.2 84.4 68.9"),
    "blstm-att": Row("blstm", ATTENTION, "blstm",
        "62.4 71.4 70.2 66.4 70.8 71.0 58.4 75.2 83.5 69.7"),
    "blstm-att-lex": Row("blstm", {}, "blstm-att",
        "63.7 72.0 69.4 66.4 72.4 71.6 57.1 75.6 83.2 69.9", "83.0"),
    "blstm-att-lex-pos": Row("blstm", POS, "blstm-att-lex",
        "64.8 72.0 69.1 66.9 71.5 71.5 57.5 75.0 83.8 69.9", "83.1"),
    "seq2seq": Row("seq2seq", PLAIN, "blstm",
        "60.9 68.5 67.9 65.3 67.0 68.7 54.5 74.0 81.2 67.3"),
    "seq2seq-att": Row("seq2seq", ATTENTION, "seq2seq",
        "62.9 69.9 69.6 65.6 67.7 69.5 57.2 74.5 81.8 68.4"),
    "seq2seq-att-lex": Row("seq2seq", {}, "seq2seq-att",
        "64.6 70.6 67.8 66.5 68.7 70.4 55.7 73.3 82.9 68.5", "82.3"),
    "seq2seq-att-lex-pos": Row("seq2seq", POS, "seq2seq-att-lex",
        "63.1 70.1 68.5 66.5 69.2 70.1 55.2 75.1 84.4 68.6", "81.6"),
}
# fmt: on
# These run only by name. The last two want a GPU.
EXTRA_ROWS = {
    "blstm-att-lex-pos-written": Row("blstm", POS, "blstm-att-lex-pos", train=CORPUS / "sample"),
    "blstm-att-lex-full": Row("blstm", FULL, "blstm-att-lex"),
    "blstm-paper": Row("blstm_paper", {}, "blstm-att-lex"),
    "seq2seq-paper": Row("seq2seq_paper", {}, "seq2seq-att-lex"),
}

app = typer.Typer(add_completion=False, help=__doc__)


@app.command()
def run(
    names: Annotated[list[str] | None, typer.Argument(help="The rows; by default, all 8.")] = None,
    results: Path = ROOT / "training" / "raganato" / "results",
    vectors: str = "en_core_web_lg",
    max_epochs: int = 0,
    max_steps: int = 0,
    eval_frequency: int = 0,
    gpu_id: int = -1,
) -> None:
    """Train and tag each row that has no results yet."""
    rows = ROWS | EXTRA_ROWS
    if unknown := set(names or ()) - rows.keys():
        raise typer.BadParameter(f"{', '.join(unknown)}: the rows are {', '.join(rows)}.")
    limits = {"max_epochs": max_epochs, "max_steps": max_steps, "eval_frequency": eval_frequency}
    for name in names or ROWS:
        if (results / f"{name}.json").exists():
            continue
        row, folder = rows[name], ROOT / "training" / "raganato" / name
        overrides = overrides_of(row) | {"paths.vectors": vectors}
        overrides |= {f"training.{key}": value for key, value in limits.items() if value}
        figures = common.train(f"{row.config}.cfg", overrides, folder, gpu_id)
        nlp = common.load(folder / "model-best", gpu_id)
        tag_tests(nlp, name, results)
        if gpu_id < 0:
            texts = [record.text for record in without_dev(common.read_all())[:6]]
            for key, pipeline in {"words_per_s": nlp, "sm": spacy.load("en_core_web_sm")}.items():
                figures[key] = common.words_per_cpu_second(pipeline, texts)
        common.write_json(results / f"{name}.json", figures)


def overrides_of(row: Row) -> dict[str, Any]:
    pipe = "wsd_tagger" if row.config.startswith("blstm") else "wsd_seq2seq"
    dev = CORPUS / "dev" / ("semeval2007.spacy" if row.config.endswith("paper") else "")
    overrides = {f"components.{pipe}.model.{key}": v for key, v in row.settings.items()}
    return overrides | {"paths.train": row.train, "paths.dev": dev}


def tag_tests(nlp: Language, name: str, results: Path) -> None:
    """Store a row's answers and, for a full-softmax BLSTM, their ranks among all its outputs."""
    tests = read_tests()
    for corpus, records in tests.items():
        answers = common.answer(nlp, records, results / f"{corpus}.{name}.key.txt.gz")
        first_sense = format_keys(answers.first_sense)
        common.write_lines(results / f"{corpus}.first-sense.key.txt.gz", first_sense)
    if nlp.has_pipe("wsd_tagger") and network_of(nlp.pipeline[-1][1].model).outputs.full_softmax:
        ranks = output_ranks(nlp, without_dev(tests["ALL"]))
        common.write_lines(results / f"ALL.{name}.ranks.txt.gz", (f"{rank}\n" for rank in ranks))


def read_tests() -> dict[str, list[Record]]:
    return {"ALL": common.read_all(), "coarse": list(read_corpus(CORPUS / "coarse.data.xml"))}


def without_dev(records: list[Record]) -> list[Record]:
    return [record for record in records if not record.id.startswith("semeval2007")]


@torch.no_grad()
def output_ranks(nlp: Language, records: list[Record]) -> list[int]:
    """For each instance, back-off aside, how many outputs are likelier than its best candidate."""
    tagger: Any = nlp.get_pipe("wsd_tagger")
    network, ranks = network_of(tagger.model), []
    for record in records:
        doc = with_given_targets(nlp, record)
        seen = network.outputs.entry_counts.cpu()
        targets = [t for t in tagger.find_targets(doc) if seen[t.candidates.senses[0]]]
        vectors = xp2torch(tagger.model.get_ref("tok2vec").predict([doc])[0])
        batch = Batch(tagger.finder, [doc], [targets])
        for steps in make_steps(batch, network.device, copy_unannotated=False):
            ranks += network.output_ranks(vectors, steps).tolist()
    return ranks


@app.command()
def rescore(results: Annotated[Path, typer.Argument()] = ANSWERS / "raganato") -> None:
    """Print the tables, from stored answers."""
    tests = read_tests()
    rows = {k: row for k, row in (ROWS | EXTRA_ROWS).items() if (results / f"{k}.json").exists()}
    figures = {name: json.loads((results / f"{name}.json").read_text()) for name in rows}
    for name, found in figures.items():
        if (path := results / f"ALL.{name}.ranks.txt.gz").exists():
            found["in_top_ten"] = 100 * fmean(int(rank) < 10 for rank in read_lines(path))
    fine, coarse = (
        {k: read_keys(results / f"{corpus}.{k}.key.txt.gz") for k in [*rows, "first-sense"]}
        for corpus in tests
    )
    gold, records = gold_of(tests["ALL"]), without_dev(tests["ALL"])
    instances = [item for record in records for item in record.instances]
    groups = [subset(gold, (k for k in gold if k.startswith(name))) for name in SETS]
    groups += [subset(gold, (i.id for i in instances if i.pos == tag)) for tag in POS_TAGS]
    groups.append(paper_all := gold_of(records))

    table: list[list[Any]] = [["", "SE07", "SE2", "SE3", "SE13", "SE15", *POS_TAGS, "All"]]
    for name, keys in fine.items():
        table.append([name, *(score(group, keys).f1 for group in groups)])
        if name in rows and rows[name].table_1:
            table.append(["*published*", *(f"*{x}*" for x in rows[name].table_1.split())])
    print_table("Table 1", table)

    table = [["", "ALL", "Against", "On All", "Coarse", "*Published*"]]
    for name, row in rows.items():
        ours, theirs = fine[name], fine.get(row.against, fine["first-sense"])
        gain = score(paper_all, ours).f1 - score(paper_all, theirs).f1
        test = f"{gain:+.1f}, {format_p(paired_p_value(paper_all, ours, theirs))}"
        against = row.against if row.against in fine else "first-sense"
        on_coarse = score(gold_of(tests["coarse"]), coarse[name]).f1
        table.append([name, score(gold, ours).f1, against, test, on_coarse, row.table_2])
    first_sense = score(gold_of(tests["coarse"]), coarse["first-sense"]).f1
    table.append(["first-sense", score(gold, fine["first-sense"]).f1, "", "", first_sense, ""])
    print_table("Paired tests, and Table 2", table)
    analyse(records, tests["coarse"], {name: fine[name] for name in rows}, figures)

    table = [["", "Trained on", "Steps", "CPU minutes", "Peak GB", "Tagging speed"]]
    for name, found in figures.items():
        speed = f"{found['words_per_s'] / found['sm']:.2f}" if "sm" in found else ""
        keys = ("hardware", "steps", "minutes", "peak_gb")
        table.append([name, *(found.get(key, "") for key in keys), speed])
    print_table("Cost, with speed as a multiple of en_core_web_sm's", table)


def analyse(
    fine: list[Record], coarse: list[Record], systems: dict[str, Keys], figures: dict[str, Any]
) -> None:
    seen = {(i.lemma, i.pos) for record in read_corpus(TRAIN) for i in record.instances}
    for name, records in {"All": fine, "coarse": coarse}.items():
        instances = (item for record in records for item in record.instances)
        counts = Counter((str(i.lemma).lower(), i.pos) in seen for i in instances)
        print(f"Back-off on {name}: {counts[False] / counts.total():.1%} of instances\n")
    short: Keys = {}
    long: Keys = {}
    for record in fine:
        starts = record.sentence_starts
        lengths = [len(record.text[a:b].split()) for a, b in pairwise([*starts, None])]
        for item in record.instances:
            if (item.lemma, item.pos) in seen:
                length = lengths[bisect_right(starts, item.ranges[0][0]) - 1]
                (long if length > LONG_SENTENCE else short)[item.id] = item.keys
    table = [["", "In the top ten", "F1", f"Up to {LONG_SENTENCE} words", "Longer"]]
    for name, keys in systems.items():
        rates = (score(group, keys).f1 for group in (short | long, short, long))
        table.append([name, figures[name].get("in_top_ten", ""), *rates])
    print_table("Section 6.3, without the instances that back off", table)


if __name__ == "__main__":
    app()
