"""Text turned into tensors once, in many processes, so that training need not wait for Python."""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import spacy
import torch
from spacy.language import Language
from torch import Tensor

from ....architectures.tagger.builder import to_tensors
from ....architectures.tagger.tensors import TargetTensors
from ....corpora.docs import read_docbin
from ....corpora.passages import augment, cut_passages
from ....corpora.records import Record
from ....encoders.piece_encoder import read_windows
from ....encoders.splitter import Splitter, similar_lengths
from ....errors import WsdError
from ....files.messages import progress
from ....files.text import read_lines
from ....pipeline.gold import GoldReport, align_gold
from ....targets.finder import TargetFinder
from ....text.sentences import sentence_offsets

_SUFFIXES = (".spacy", ".txt")
_PASSAGE_WORDS = 90


class Lesson(NamedTuple):
    """One batch of passages. Its arrays are NumPy's until `to` makes them tensors."""

    n_tokens: int
    teacher_grids: list[Any]
    student_grids: list[Any]
    targets: TargetTensors
    known: Any  # [n_targets] whether gold says anything

    def to(
        self, device: torch.device, convert: Callable[[Tensor], Tensor] = lambda t: t
    ) -> "Lesson":
        def move(arrays: Any) -> list[Tensor]:
            return [convert(torch.as_tensor(array, device=device)) for array in arrays]

        grids = move(self.teacher_grids), move(self.student_grids)
        return Lesson(
            self.n_tokens, *grids, TargetTensors(*move(self.targets)), *move([self.known])
        )


@dataclass
class Preparer:
    finder: TargetFinder
    teacher: tuple[Splitter, int]  # and its window
    student: tuple[Splitter, int]
    on_gpu: bool

    @cached_property
    def nlp(self) -> Language:
        return spacy.blank("en")

    def __call__(self, passages: Sequence[Record]) -> Lesson | None:
        docs = [self.nlp.make_doc(passage.text) for passage in passages]
        offsets = np.cumsum([0, *map(len, docs)]).tolist()
        rows, known = [], []
        for doc, passage, offset in zip(docs, passages, offsets, strict=False):
            for target, gold in zip(
                *align_gold(self.finder, doc, passage, GoldReport()), strict=True
            ):
                nothing = np.zeros(len(target.candidates.senses), dtype=bool)
                rows.append((offset, target, nothing if gold is None else gold))
                known.append(gold is not None)
        if not rows:
            return None
        grids = []
        for splitter, size in (self.teacher, self.student):
            groups = similar_lengths(read_windows(splitter, docs, size), on_gpu=self.on_gpu)
            grids.append([_narrow(splitter.pad(group, offsets[-1])) for group in groups])
        targets = to_tensors(self.finder.inventory, rows, torch.device("cpu"))
        arrays: Any = [_narrow(tensor.numpy()) for tensor in targets]
        return Lesson(offsets[-1], grids[0], grids[1], TargetTensors(*arrays), np.array(known))


def _narrow(array: np.ndarray) -> np.ndarray:
    return array.astype(np.int32) if array.dtype == np.int64 else array


def widen(tensor: Tensor) -> Tensor:
    return tensor.long() if tensor.dtype == torch.int32 else tensor


def text_files(paths: Sequence[Path]) -> list[Path]:
    """The `.spacy` and `.txt` files that are these paths, or lie under them."""
    files = []
    for path in paths:
        found = sorted(path.rglob("*")) if path.is_dir() else [path]
        found = [file for file in found if file.suffix in _SUFFIXES and file.is_file()]
        if not found:
            raise WsdError(f"There is no .spacy or .txt file at {path}.")
        files += found
    return files


def prepare_lessons(
    preparer: Preparer, files: Sequence[Path], *, n_words: int, n_process: int, seed: int
) -> list[Lesson]:
    """Passages of like length share a lesson. A `.txt` file has one document per line."""
    random = Random(seed)
    batches = []
    for suffix in _SUFFIXES:  # a lesson has gold, or has none
        passages = [p for f in files if f.suffix == suffix for p in _read_passages(f, random)]
        batches += _group(random.sample(passages, len(passages)), n_words)
    if n_process == 1:
        return list(filter(None, map(preparer, progress(batches, "Preparing"))))
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(n_process, context, _start_worker, (preparer,)) as pool:
        lessons = progress(pool.map(_prepare, batches), "Preparing", total=len(batches))
        return [lesson for lesson in lessons if lesson]


def _group(passages: list[Record], n_words: int) -> list[list[Record]]:
    batches: list[list[Record]] = []
    room = 0
    for passage in sorted(passages, key=lambda passage: len(passage.text) // 8):
        if room <= 0:
            batches.append([])
            room = n_words
        batches[-1].append(passage)
        room -= len(passage.text.split())
    return batches


def _read_passages(file: Path, random: Random) -> Iterator[Record]:
    if file.suffix == ".spacy":
        records = [replace(record, tags=[]) for record in read_docbin(file)]
    else:
        records = [
            Record(text, sentence_starts=sentence_offsets(text))
            for text in filter(None, map(str.strip, read_lines(file)))
        ]
    for record in records:
        yield from (augment(part, random) for part in cut_passages(record, _PASSAGE_WORDS, random))


_preparer: Preparer


def _start_worker(preparer: Preparer) -> None:
    global _preparer
    torch.set_num_threads(1)
    _preparer = preparer


def _prepare(passages: Sequence[Record]) -> Lesson | None:
    return _preparer(passages)
