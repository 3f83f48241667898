"""Table 3 of Raganato et al. (2017): SemEval-2013 in four languages, trained on English alone."""

from pathlib import Path
from typing import Annotated, Any

import common
import typer
from common import ANSWERS, ASSETS, ROOT, gold_of, print_table

from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import format_keys, read_keys
from spacy_wsd.evaluation.answers import collect_answers
from spacy_wsd.evaluation.scores import any_credit, score
from spacy_wsd.pipeline.loading import load_pipeline

LANGUAGES = ("it", "fr", "de", "es")

app = typer.Typer(add_completion=False, help=__doc__)


@app.command()
def run(name: str = "installed", results: Path = ANSWERS / "multilingual") -> None:
    """Tag with the installed languages, or with the pipelines training/NAME-it and so on."""
    for language in LANGUAGES:
        folder = None if name == "installed" else str(ROOT / "training" / f"{name}-{language}")
        nlp, _ = load_pipeline(folder, language=language)
        records = list(read_corpus(ASSETS / f"semeval2013-{language}.data.xml"))
        given = common.answer(nlp, records, results / f"{language}.{name}.key.txt.gz")
        raw = collect_answers(nlp, nlp.pipeline[-1][1].finder, records, raw_text=True)
        for row, keys in {"highest-count": given.first_sense, f"{name}-raw": raw.model}.items():
            common.write_lines(results / f"{language}.{row}.key.txt.gz", format_keys(keys))
    rescore(results)


@app.command()
def rescore(results: Annotated[Path, typer.Argument()] = ANSWERS / "multilingual") -> None:
    gold = {k: gold_of(read_corpus(ASSETS / f"semeval2013-{k}.data.xml")) for k in LANGUAGES}
    table: list[list[Any]] = [["", *LANGUAGES]]
    for row in sorted(path.name.split(".")[1] for path in results.glob("it.*")):
        found = {k: read_keys(results / f"{k}.{row}.key.txt.gz") for k in LANGUAGES}
        table.append([row, *(score(gold[k], found[k], credit=any_credit).recall for k in gold)])
    print_table("Accuracy, where no answer counts as wrong", table)


@app.command()
def speed() -> None:
    """Of the installed languages and the bundled model, on the task's texts in each language."""
    speeds = {}
    for language in ("en", *LANGUAGES):
        name = "semeval2013" if language == "en" else f"semeval2013-{language}"
        texts = [record.text for record in read_corpus(ASSETS / f"{name}.data.xml")]
        nlp, _ = load_pipeline(None, language=language)
        speeds[language] = common.words_per_cpu_second(nlp, texts)
    common.write_json(ROOT / "benchmarks" / "multilingual.json", speeds)
    ratios = [f"{speed / speeds['en']:.2f}" for speed in speeds.values()]
    rows = [["Words per CPU second", *map(round, speeds.values())], ["Ratio", *ratios]]
    print_table("Speed", [["", *speeds], *rows])


if __name__ == "__main__":
    app()
