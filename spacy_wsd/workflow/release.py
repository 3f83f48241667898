"""Ship a pipeline: compact it, learn definitions, calibrate, add evidence, score and package."""

import hashlib
import tempfile
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from spacy.cli.package import package
from spacy.language import Language

from ..architectures.tagger.parts import is_tagger
from ..corpora.formats import read_corpus
from ..corpora.reader import corpus_files
from ..corpora.records import Record
from ..corpora.written import read_sections, written_files
from ..encoders.piece_encoder import window_of
from ..errors import WsdError
from ..evaluation.answers import collect_answers
from ..evaluation.scores import score
from ..files.messages import say
from ..files.staging import digest_of
from ..pipeline.component import SenseTagger
from ..pipeline.loading import load_pipeline
from ..pipeline.storage import notices
from ..training.calibration import calibrate
from ..training.recipes.definitions import BATCH_SIZE, STEPS, add_definition_encoder
from ..training.recipes.mixing import fit_mix
from ..training.recipes.prototypes import add_prototypes
from ..training.stages import resumable_stages

# A model labelled it, and kept every key that might fit, so scores would come out too sure.
_MODEL_LABELLED = {"masc"}


def main(
    name: Annotated[str, typer.Argument(help='"bundled", or the name of a wheel to make.')],
    model: Path,
    output: Path,
    dev: Path = Path("corpus/dev"),
    teacher: Annotated[Path | None, typer.Option(help="Start from its gloss encoder.")] = None,
    steps: Annotated[int, typer.Option(help="For the definition encoder; 0 for none.")] = STEPS,
    batch_size: Annotated[int, typer.Option(help="Likewise.")] = BATCH_SIZE,
    written: Annotated[Path | None, typer.Option(help="Add its shares and prototypes.")] = None,
    version: str = "0.1.0",
    gpu_id: int = -1,
) -> None:
    if not model.is_dir():
        raise WsdError(f"There is no pipeline at {model}. Run `spacy project run train` first.")
    nlp, tagger = load_pipeline(str(model), gpu_id)
    config = nlp.config.interpolate()["components"][tagger.name]["model"]
    tagger.compact()
    if (
        is_tagger(tagger.model)
        and window_of(tagger.model)
        and steps
        and not tagger.reads_definitions
    ):
        source = load_pipeline(str(teacher), gpu_id)[1] if teacher else None
        add_definition_encoder(
            tagger,
            config["tok2vec"]["name"],
            model.parent,
            teacher=source,
            steps=steps,
            batch_size=batch_size,
        )
    corpora = read_development(dev) if dev.exists() or written else {}
    record: dict[str, Any] = {
        "teacher": spacy.util.load_meta(teacher / "meta.json").get("wsd_teaching")
        if teacher
        else None,
        "distillation": nlp.meta.get("wsd_distillation"),
        "development": digest_of(corpus_files(dev) if corpora else []),
    }
    if written:
        record["written"] = digest_of(written_files(written))
        digest = hashlib.sha256(tagger.to_bytes() + record["written"].encode()).hexdigest()[:16]
        with resumable_stages(model.parent, digest) as cache:
            add_prototypes(tagger, list(read_sections(written)), [], cache, n_process=2)
        record["mix"] = fit_mix(nlp, tagger, corpora.values())
    if is_tagger(tagger.model) and corpora:
        record["temperature"] = calibrate(nlp, tagger, for_calibration(corpora))
    record["f1"] = scores = development_scores(nlp, tagger, corpora)
    say(f"F1 on the development sets: {scores}")
    nlp.meta["wsd_release"] = record
    if name != "bundled":
        return _package(nlp, output, name, version)
    if (output / "cfg").exists():
        old = spacy.blank("en")
        former: Any = old.add_pipe(
            "wsd_tagger", config={"model": srsly.read_json(output / "model.json")}
        )
        before = development_scores(old, former.from_disk(output), corpora)
        if not scores or sum(scores.values()) < sum(before.values()):
            raise WsdError(
                f"The model in {output} scores {before}, and stays. This one is no better."
            )
    _bundle(tagger, config, output)
    srsly.write_json(output / "release.json", record)


def read_development(dev: Path) -> dict[str, list[Record]]:
    return {file.stem: list(read_corpus(file)) for file in corpus_files(dev)}


def for_calibration(corpora: dict[str, list[Record]]) -> list[list[Record]]:
    return [records for name, records in corpora.items() if name not in _MODEL_LABELLED]


def development_scores(
    nlp: Language, tagger: SenseTagger, corpora: dict[str, list[Record]]
) -> dict[str, float]:
    found = {
        name: collect_answers(nlp, tagger.finder, records, raw_text=False)
        for name, records in corpora.items()
    }
    return {name: round(score(a.gold, a.model).f1, 2) for name, a in found.items()}


def _bundle(tagger: SenseTagger, config: dict[str, Any], output: Path) -> None:
    """The factory's default config has only the settings that decide the weights' shape."""
    tagger.to_disk(output)
    (output / "NOTICES").unlink()  # the package has them
    encoder = {key: config["tok2vec"][key] for key in ("@architectures", "name")}
    shape = {key: config[key] for key in ("@architectures", "sense_width")}
    srsly.write_json(output / "model.json", shape | {"tok2vec": encoder | {"window": None}})


def _package(nlp: Language, output: Path, name: str, version: str) -> None:
    """With the notices that must travel with WordNet's data."""
    with tempfile.TemporaryDirectory() as folder:
        nlp.to_disk(folder)
        Path(folder, "LICENSES_SOURCES").write_text(notices(), "utf-8")
        kinds: dict[str, Any] = {"create_sdist": False, "create_wheel": True}
        package(Path(folder), output, name=name, version=version, force=True, silent=False, **kinds)
