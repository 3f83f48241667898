"""Ship a trained pipeline: compact it, learn definitions, calibrate, score and package."""

import tempfile
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from spacy.cli.package import package
from spacy.language import Language

from ..architectures.tagger.parts import is_tagger
from ..corpora.formats import read_corpus
from ..corpora.reader import corpus_files
from ..encoders.piece_encoder import window_of
from ..errors import WsdError
from ..evaluation.answers import collect_answers
from ..evaluation.scores import score
from ..files.messages import say
from ..pipeline.component import SenseTagger
from ..pipeline.loading import load_pipeline
from ..training.calibration import calibrate
from ..training.recipes.definitions import STEPS, add_definition_encoder


def main(
    name: Annotated[str, typer.Argument(help='"bundled", or the name of a wheel to make.')],
    model: Path,
    output: Path,
    dev: Path = Path("corpus/dev"),
    teacher: Annotated[str | None, typer.Option(help="Start from its gloss encoder.")] = None,
    steps: Annotated[int, typer.Option(help="For the definition encoder; 0 for none.")] = STEPS,
    version: str = "0.1.0",
    gpu_id: int = -1,
) -> None:
    if not model.is_dir():
        raise WsdError(f"There is no pipeline at {model}. Run `spacy project run train` first.")
    nlp, tagger = load_pipeline(str(model), gpu_id)
    config = nlp.config.interpolate()["components"][tagger.name]["model"]
    tagger.compact()
    if is_tagger(tagger.model) and window_of(tagger.model) and steps:
        source = load_pipeline(teacher, gpu_id)[1] if teacher else None
        add_definition_encoder(
            tagger, config["tok2vec"]["name"], model.parent, teacher=source, steps=steps
        )
    corpora = {f.stem: list(read_corpus(f)) for f in corpus_files(dev)} if dev.exists() else {}
    if is_tagger(tagger.model) and corpora:
        calibrate(nlp, tagger, corpora.values())
    for corpus, records in corpora.items():
        answers = collect_answers(nlp, tagger.finder, records, raw_text=False)
        f1 = nlp.meta["performance"][f"wsd_f_{corpus}"] = (
            score(answers.gold, answers.model).f1 / 100
        )
        say(f"{corpus}: F1 {100 * f1:.1f}")
    if name == "bundled":
        _bundle(tagger, config, output)
    else:
        _package(nlp, output, name, version)


def _bundle(tagger: SenseTagger, config: dict[str, Any], output: Path) -> None:
    """The factory's default config has only the settings that decide the weights' shape."""
    tagger.to_disk(output)
    encoder = {key: config["tok2vec"][key] for key in ("@architectures", "name")}
    shape = {key: config[key] for key in ("@architectures", "sense_width")}
    srsly.write_json(output / "model.json", shape | {"tok2vec": encoder | {"window": None}})


def _package(nlp: Language, output: Path, name: str, version: str) -> None:
    """With the notices that must travel with WordNet's data."""
    notices = [Path("NOTICE.md"), *sorted(Path("licenses").iterdir())]
    with tempfile.TemporaryDirectory() as folder:
        nlp.to_disk(folder)
        Path(folder, "LICENSES_SOURCES").write_bytes(b"\n\n".join(map(Path.read_bytes, notices)))
        kinds: dict[str, Any] = {"create_sdist": False, "create_wheel": True}
        package(Path(folder), output, name=name, version=version, force=True, silent=False, **kinds)
