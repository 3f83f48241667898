"""Tables 2 and 3 of Hatori et al. (2008). `run` trains; `rescore` prints."""

import json
from pathlib import Path
from typing import Annotated, Any

import common
import typer
from common import ANSWERS, CORPUS
from hatori_corpora import FOLDER, SECTIONS, read_records, write_answers
from hatori_fitting import Trainer
from hatori_models import OTHER, RUNS, Run
from hatori_tables import print_tables
from spacy.language import Language

from spacy_wsd.corpora.keys import format_keys
from spacy_wsd.evaluation.answers import collect_answers
from spacy_wsd.files.messages import say

app = typer.Typer(add_completion=False, help=__doc__)


@app.command()
def run(
    names: Annotated[list[str] | None, typer.Argument(help="Such as all-edge.brown1.")] = None,
    results: Path = FOLDER / "results",
    gpu_id: int = -1,
) -> None:
    """Train and tag each model that has no results yet. L-BFGS runs on the CPU."""
    if unknown := set(names or ()) - set(RUNS):
        raise typer.BadParameter(f"{', '.join(unknown)}: the runs are {', '.join(RUNS)}.")
    for name in names or RUNS:
        figures_of(RUNS[name], results, gpu_id)


def figures_of(job: Run, results: Path, gpu_id: int) -> dict[str, Any]:
    """Do the run, unless it is done, after the one that chooses its penalty."""
    path = results / f"{job}.json"
    if not path.exists():
        if job.variant == "cv":
            figures = Trainer(job).cross_validate(results)
        elif job.model.config:
            figures = train_config(job, results, gpu_id)
        else:
            figures = converge(job, results)
        common.write_json(path, figures)
        say(f"{job}: {figures}")
    return json.loads(path.read_text())


def converge(job: Run, results: Path) -> dict[str, Any]:
    l2 = figures_of(job.tuning, results, -1)["l2"]
    trainer = Trainer(job)
    figures = trainer.fit(l2)
    if test := OTHER.get(job.section):
        write_answers(results, str(job), test, trainer.answer(test))
    else:
        answer_all(trainer.nlp, job, results)
    return figures


def train_config(job: Run, results: Path, gpu_id: int) -> dict[str, Any]:
    model, folder, test = job.model, FOLDER / str(job), OTHER.get(job.section)
    overrides = {f"components.wsd_tree_crf.model.{k}": v for k, v in model.settings.items()}
    overrides["paths.train"] = SECTIONS / (f"{job.section}.spacy" if test else "")
    # The paper's development documents are among those that trained the bundled model.
    overrides["paths.dev"] = CORPUS / ("brown/dev.spacy" if test else "dev")
    figures = common.train(model.config, overrides, folder, gpu_id)
    nlp = common.load(folder / "model-best", gpu_id)
    if test:
        found = collect_answers(nlp, nlp.pipeline[-1][1].finder, read_records(test), raw_text=False)
        write_answers(results, str(job), test, found.model)
    else:
        answer_all(nlp, job, results)
    return figures


def answer_all(nlp: Language, job: Run, results: Path) -> None:
    answers = common.answer(nlp, common.read_all(), results / f"ALL.{job.kind}.key.txt.gz")
    common.write_lines(results / "ALL.first-sense.key.txt.gz", format_keys(answers.first_sense))


@app.command()
def rescore(results: Annotated[Path, typer.Argument()] = ANSWERS / "hatori") -> None:
    """Print the tables, from stored answers."""
    print_tables(results)


if __name__ == "__main__":
    app()
