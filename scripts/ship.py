"""Ship a trained pipeline at 8 bits: as a wheel of its own, or inside spacy_wsd."""

import sys
import tempfile
from pathlib import Path

import spacy
import typer
from spacy.cli.package import package as spacy_package
from spacy.language import Language

from spacy_wsd.cli.common import use_gpu
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.reader import corpus_files
from spacy_wsd.pipeline.bundled import MODEL_CONFIG
from spacy_wsd.training.calibration import calibrate
from spacy_wsd.training.definitions import STEPS, add_definition_encoder

ROOT = Path(__file__).parent.parent

app = typer.Typer(add_completion=False)


def load_compact(model: Path) -> Language:
    if not model.is_dir():
        sys.exit(f"error: there is no pipeline at {model}. Run `spacy project run train` first.")
    nlp = spacy.load(model)
    nlp.get_pipe("wsd_tagger").compact()
    return nlp


@app.command()
def package(model: Path, output: Path, name: str, version: str) -> None:
    """Run `spacy package`, with the notices that must travel with WordNet's data."""
    nlp = load_compact(model)
    notices = [ROOT / "NOTICE.md", *sorted((ROOT / "licenses").iterdir())]
    with tempfile.TemporaryDirectory() as folder:
        nlp.to_disk(folder)
        Path(folder, "LICENSES_SOURCES").write_bytes(b"\n\n".join(map(Path.read_bytes, notices)))
        spacy_package(
            Path(folder),
            output,
            name=name,
            version=version,
            create_sdist=False,
            create_wheel=True,
            force=True,
            silent=False,
        )


@app.command()
def bundle(
    model: Path,
    dev: Path,
    output: Path,
    teacher: Path | None = None,
    steps: int = STEPS,
    gpu_id: int = -1,
) -> None:
    """Add a definition encoder, fit the scores to the corpora in `dev`, and store the component."""
    use_gpu(gpu_id)
    nlp = load_compact(model)
    tagger = nlp.get_pipe("wsd_tagger")
    source = spacy.load(teacher).get_pipe("wsd_tagger") if teacher else None
    add_definition_encoder(tagger, MODEL_CONFIG["tok2vec"]["name"], teacher=source, steps=steps)
    calibrate(nlp, tagger, map(read_corpus, corpus_files(dev)))
    tagger.to_disk(output)


if __name__ == "__main__":
    app()
