"""Options and steps that several commands share."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar, cast

import spacy
import typer
from spacy.language import Language
from tqdm import tqdm

from ..errors import WsdError
from ..pipeline.component import SenseTagger

T = TypeVar("T")

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        help="A pipeline's name or folder. One without a sense tagger gets the bundled one added.",
    ),
]
GpuOption = Annotated[int, typer.Option("--gpu-id", help="The GPU to use, or -1 for the CPU.")]
LexiconOption = Annotated[
    str | None, typer.Option("--lexicon", help="Use this installed wn lexicon's senses.")
]
GlossaryOption = Annotated[
    Path | None, typer.Option("--glossary", help="Add the senses of a CSV or JSONL file.")
]
GlossaryOnlyOption = Annotated[
    bool, typer.Option("--glossary-only", help="Use the glossary's senses and no others.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def progress(items: Iterable[T], description: str) -> Iterable[T]:
    """Count documents on standard error, once the work has taken a few seconds."""
    return tqdm(items, desc=description, unit=" docs", delay=3, mininterval=1)


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise WsdError(
                f"{error}. A GPU needs CUDA's torch and this package's `gpu` extra."
            ) from error


def load_pipeline(model: str | None, gpu_id: int = -1) -> tuple[Language, SenseTagger]:
    use_gpu(gpu_id)
    try:
        nlp = spacy.blank("en") if model is None else spacy.load(model)
    except WsdError:
        raise
    except (OSError, ValueError) as error:
        raise WsdError(
            f"Can't load '{model}'. Give an installed pipeline, or a complete folder with a "
            f"config.cfg, such as training/NAME/model-best. spaCy says: {error}"
        ) from error
    taggers = [component for _, component in nlp.pipeline if isinstance(component, SenseTagger)]
    if not taggers:
        taggers = [cast(SenseTagger, nlp.add_pipe("wsd_tagger"))]
        if model is not None:
            say(f"{model} has no sense tagger, so the bundled one runs after it.")
    if not {"parser", "ner"} & {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}:
        nlp.max_length = sys.maxsize  # the limit guards only those two components' memory
    return nlp, taggers[-1]


def change_senses(
    tagger: SenseTagger, lexicon: str | None, glossary: Path | None, glossary_only: bool
) -> None:
    if glossary_only and glossary is None:
        raise WsdError("--glossary-only needs --glossary.")
    if lexicon:
        tagger.use_lexicon(lexicon)
    if glossary:
        tagger.add_glossary(glossary, alone=glossary_only)


def check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    if output is None or not output.exists():
        return
    if output.is_dir():
        raise WsdError(f"--output {output} is a folder. Name a file.")
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise WsdError(f"--output {output} is also an input. Name another file.")


def check_new_folder(output: Path) -> None:
    if output.exists():
        raise WsdError(f"{output} exists already. Name a new folder, or remove that one.")


def format_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
