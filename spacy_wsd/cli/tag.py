"""`spacy-wsd tag`."""

import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from ..errors import WsdError
from ..files.messages import progress_bar, say
from ..files.text import STANDARD_INPUT
from ..inventory.lexicon import definitions_hint
from ..io.folders import list_files
from ..io.items import Tagged
from ..io.readers import InputFormat, Item, Reader
from ..io.writers import WRITERS, Format, format_of_output, is_our_output
from ..jobs.cluster import run_on_ray
from ..jobs.job import open_output, tag_items
from ..jobs.parts import describe_files
from ..jobs.worker import Worker
from ..pipeline.loading import change_senses, load_pipeline
from ..pipeline.selection import Level
from .common import (
    GlossaryOnlyOption,
    GlossaryOption,
    GpuOption,
    LanguageOption,
    LexiconOption,
    ModelOption,
    ModernOption,
    Tally,
    check_new_folder,
    check_output,
)


def tag(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders; standard input by default.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="Tag this text instead of files.")] = None,
    input_format: Annotated[
        InputFormat | None, typer.Option(help="By default, a file's name tells.")
    ] = None,
    text_column: Annotated[str, typer.Option(help="The column or field to tag.")] = "text",
    encoding: Annotated[str, typer.Option(help="The input's, such as cp1252.")] = "utf-8",
    output_format: Annotated[
        Format | None,
        typer.Option("--format", help="By default, the output's name tells, or else table."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")] = None,
    model: ModelOption = None,
    language: LanguageOption = None,
    lexicon: LexiconOption = None,
    glossary: GlossaryOption = None,
    glossary_only: GlossaryOnlyOption = False,
    modern: ModernOption = False,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="Leave less certain words untagged.")
    ] = None,
    top_k: Annotated[int | None, typer.Option(min=1, help="Senses to keep for a word.")] = None,
    level: Annotated[
        Level | None, typer.Option(help="Choose a sense, or a group by its senses' sum.")
    ] = None,
    n_process: Annotated[
        int | None, typer.Option(min=1, help="Worker processes: 1, or on Ray one per core.")
    ] = None,
    ray: Annotated[bool, typer.Option("--ray", help="Write a folder of shards with Ray.")] = False,
    ray_address: Annotated[str | None, typer.Option(help="Use this Ray cluster.")] = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Tag text with WordNet senses. With --output, a killed job goes on when it is run again."""
    if text is not None and paths:
        raise WsdError("Give either --text or files, not both.")
    _check_text(text or "", encoding)
    paths = paths or ([STANDARD_INPUT] if text is None else [])
    files = list_files(paths, any_name=input_format is not None, skip_outputs=True)
    kind = output_format or format_of_output(output)
    ray = ray or ray_address is not None
    _check_request(files, output, kind, ray=ray)
    check_output(output, [*files, *filter(None, [glossary])])
    if gpu_id >= 0 and (ray or (n_process or 1) > 1):
        raise WsdError("A GPU takes one process. Leave out --n-process and --ray, or --gpu-id.")

    inside = (
        output
        and output.is_file()
        and any(output.resolve().is_relative_to(p.resolve()) for p in paths)
    )
    if output and inside and output.stat().st_size and not is_our_output(output):
        raise WsdError(f"--output {output} is also an input. Name another file.")
    if kind == "parquet" and not find_spec("pyarrow"):
        raise WsdError("Parquet needs pyarrow. Run `pip install pyarrow`.")
    nlp, tagger = load_pipeline(model, gpu_id, language)
    change_senses(tagger, lexicon, glossary, glossary_only, modern)
    settings = {"threshold": threshold, "top_k": top_k, "level": level and level.value}
    tagger.cfg.update({name: value for name, value in settings.items() if value is not None})
    reader, tally = Reader(input_format and input_format.value, text_column, encoding), Tally()
    if ray:
        assert output is not None
        run_on_ray(
            Worker(nlp, tagger, keeps_docs=False),
            reader,
            files,
            output,
            suffix=f".{kind}",
            address=ray_address,
            n_workers=n_process,
            report=tally.add,
            check=tally.require_some,
        )
        return tally.finish()

    writer = WRITERS[kind]
    worker = Worker(nlp, tagger, writer.needs_docs)
    hint = definitions_hint(tagger.inventory.lexicon) if writer.shows_meanings else ""
    found = chain.from_iterable(reader.read(path, nlp) for path in files)
    items = tally.good(found if text is None else [Item("", text, {"text": text})])
    first = list(islice(items, 1))
    tally.require_some()

    def describe() -> dict[str, object]:
        return {"model": worker.fingerprint(), "input": [describe_files(files), repr(reader)]}

    with open_output(output, describe) as (stream, parts):
        tagged = tag_items(worker, chain(first, items), n_process=n_process or 1, parts=parts)
        writer.write(_with_progress(tagged), stream)
    if hint:
        say(hint)
    tally.finish()


def _check_text(text: str, encoding: str) -> None:
    try:
        text.encode()
        "".encode(encoding)
    except UnicodeEncodeError as error:
        raise WsdError(f"The text {text[:40]!a} is not valid Unicode. Give it as UTF-8.") from error
    except LookupError as error:
        raise WsdError(f"'{encoding}' is no encoding. Try cp1252, latin-1 or utf-16.") from error


def _check_request(files: list[Path], output: Path | None, kind: str, *, ray: bool) -> None:
    if ray:
        if kind not in ("jsonl", "parquet") or output is None:
            raise WsdError("--ray needs --output FOLDER, and --format jsonl or parquet.")
        if not files or not all(path.is_file() for path in files):
            raise WsdError("--ray reads files, not --text or standard input.")
        check_new_folder(output)
    elif kind in ("docbin", "parquet") and output is None and sys.stdout.isatty():
        raise WsdError(f"--format {kind} is binary. Give --output FILE.")


def _with_progress(chunks: Iterable[Tagged]) -> Iterator[Tagged]:
    with progress_bar(None, "Tagging", unit=" characters", unit_scale=True) as bar:
        for tagged in chunks:
            bar.update(tagged.chunk.end - tagged.chunk.start)
            yield tagged
