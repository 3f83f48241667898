"""`spacy-wsd tag`."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import Annotation, doc_senses
from ..corpora.docs import with_given_targets
from ..corpora.jsonl import parse_lines
from ..corpora.keys import format_keys
from ..corpora.records import Record
from ..corpora.text import read_lines
from ..corpora.unified import read_unified
from ..errors import WsdError
from ..evaluation.answers import instance_keys
from ..evaluation.raw_text import Coverage
from ..files import staged
from ..inventory.lexicon import install_command, is_installed
from ..pipeline.selection import Level
from .common import GpuOption, ModelOption, check_output, format_table, load_pipeline, progress, say


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    KEY = "key"


class _Input(NamedTuple):
    fields: dict[str, Any]  # "text", and whatever else passes through to JSONL
    record: Record | None = None  # set if the file names its targets


def tag(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Text, .jsonl or unified .xml files; standard input by default."),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Tag this text instead of files.")] = None,
    output_format: Annotated[Format, typer.Option("--format")] = Format.TABLE,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")] = None,
    model: ModelOption = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="Leave less certain words untagged.")
    ] = None,
    top_k: Annotated[int | None, typer.Option(min=1, help="Senses to keep for a word.")] = None,
    level: Annotated[
        Level | None, typer.Option(help="Choose a sense, or a supersense by its senses' sum.")
    ] = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Tag text with WordNet senses."""
    files = files or []
    if text is not None and files:
        raise WsdError("Give either --text or files, not both.")
    for path in files:
        if not path.exists() or path.is_dir():
            raise WsdError(f"{path} is not a file.")
    check_output(output, files)
    nlp, tagger = load_pipeline(model, gpu_id)
    settings = {"threshold": threshold, "top_k": top_k, "level": level}
    tagger.cfg.update({name: value for name, value in settings.items() if value is not None})
    lexicon = tagger.inventory.lexicon
    has_glosses = output_format == Format.TABLE and is_installed(lexicon)

    inputs = ((_make_doc(nlp, item), item) for item in _read_inputs(files, text))
    with ExitStack() as stack:
        stream = sys.stdout
        if output is not None:
            partial = stack.enter_context(staged(output))
            stream = stack.enter_context(partial.open("w", encoding="utf-8", newline=""))
        tagged = progress(nlp.pipe(inputs, as_tuples=True, batch_size=64), "Tagging")
        for number, (doc, item) in enumerate(tagged):
            senses = doc_senses(doc)
            if output_format == Format.JSONL:
                fields = item.fields | {"senses": [sense.to_dict() for sense in senses]}
                stream.write(json.dumps(fields) + "\n")
            elif output_format == Format.KEY:
                stream.writelines(_key_lines(number, item.record, senses))
            elif senses:
                stream.write("\n" * bool(number) + _table(senses, has_glosses))
    if output_format == Format.TABLE and not has_glosses:
        say(f"For definitions, run `{install_command(lexicon)}` once.")


def _read_inputs(files: list[Path], text: str | None) -> Iterator[_Input]:
    if text is not None:
        yield _Input({"text": text})
    elif not files:
        try:
            yield _Input({"text": sys.stdin.buffer.read().decode("utf-8-sig")})
        except UnicodeDecodeError as error:
            raise WsdError("Standard input is not UTF-8 text. Convert it to UTF-8.") from error
    for path in files:
        if path.suffix.lower() == ".xml":
            yield from (_Input({"id": r.id, "text": r.text}, r) for r in read_unified(path))
        elif path.name.lower().endswith((".jsonl", ".jsonl.gz")):
            yield from (_Input(fields) for _, fields in parse_lines(read_lines(path), str(path)))
        else:
            yield _Input({"id": str(path), "text": "".join(read_lines(path))})


def _make_doc(nlp: Language, item: _Input) -> Doc:
    text = item.fields["text"]
    if len(text) > nlp.max_length:
        raise WsdError(
            f"A text has {len(text):,} characters, and this pipeline's parser takes at most "
            f"{nlp.max_length:,}. Split the text, or leave out --model."
        )
    try:
        return nlp.make_doc(text) if item.record is None else with_given_targets(nlp, item.record)
    except UnicodeEncodeError as error:
        raise WsdError(f"The text {text[:40]!a} is not valid Unicode. Save it as UTF-8.") from error


def _key_lines(number: int, record: Record | None, senses: list[Annotation]) -> Iterator[str]:
    if record is not None:
        return format_keys(instance_keys(record, Coverage((s.ranges, s.key) for s in senses)))
    return format_keys({f"d{number}.{s.ranges[0][0]}-{s.ranges[-1][1]}": (s.key,) for s in senses})


def _table(senses: list[Annotation], has_glosses: bool) -> str:
    rows = [("WORD", "SENSE", "KEY", "SCORE", "MEANING")]
    for sense in senses:
        meaning = sense.definition if has_glosses else _paraphrase(sense)
        rows.append(
            (" ".join(sense.text.split()), sense.name, sense.key, f"{sense.score:.2f}", meaning)
        )
    return format_table(rows)


def _paraphrase(sense: Annotation) -> str:
    parts = [", ".join(sense.synonyms[:4]), *(f"under {name}" for name in sense.hypernyms[:1])]
    return "; ".join(filter(None, parts)) or sense.supersense
