"""Ship a trained pipeline at 8 bits: as a wheel of its own, or inside spacy_wsd."""

import sys
import tempfile
from pathlib import Path

import spacy
import typer
from spacy.cli.package import package as spacy_package
from spacy.language import Language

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
def bundle(model: Path, output: Path) -> None:
    load_compact(model).get_pipe("wsd_tagger").to_disk(output)


if __name__ == "__main__":
    app()
