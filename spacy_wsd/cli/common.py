"""Options and steps that several commands share."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from ..errors import WsdError
from ..files.messages import say
from ..files.text import STANDARD_INPUT, Problem

T = TypeVar("T")
SOME_LEFT_OUT = 3  # an exit status

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        help="A pipeline's name or folder. One without a sense tagger gets the bundled one added.",
    ),
]
LanguageOption = Annotated[
    str | None, typer.Option("--language", help="One from `spacy-wsd install`, such as it.")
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
ModernOption = Annotated[
    bool, typer.Option("--modern", help="Add words and meanings that WordNet 3.0 lacks.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


class Tally:
    """Reports bad records as they come, and decides the exit status."""

    def __init__(self) -> None:
        self.n_good = self.n_bad = 0

    def add(self, n_good: int, problems: list[str]) -> None:
        self.n_good += n_good
        self.n_bad += len(problems)
        for problem in problems:
            say(f"error: {problem}")

    def good(self, items: Iterable[T | Problem]) -> Iterator[T]:
        for item in items:
            if isinstance(item, Problem):
                self.add(0, [str(item)])
            else:
                self.n_good += 1
                yield item

    def require_some(self) -> None:
        if self.n_bad and not self.n_good:
            raise typer.Exit(1)

    def finish(self) -> None:
        if self.n_bad:
            say(f"Records kept: {self.n_good:,}. Records or files left out: {self.n_bad:,}.")
            raise typer.Exit(SOME_LEFT_OUT)


def check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    if output is None or not output.exists():
        return
    if output.is_dir():
        raise WsdError(f"--output {output} is a folder. Name a file.")
    if output.is_file() and any(_is_same(output, path) for path in inputs):
        raise WsdError(f"--output {output} is also an input. Name another file.")


def _is_same(output: Path, path: Path) -> bool:
    path = Path("/dev/stdin") if path == STANDARD_INPUT else path
    return path.exists() and output.samefile(path)


def check_new_folder(output: Path) -> None:
    if output.exists():
        raise WsdError(f"{output} exists already. Name a new folder, or remove that one.")
