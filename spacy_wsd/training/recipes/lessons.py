"""Text turned into tensors once, in many processes, so that training need not wait for Python."""

import multiprocessing
import pickle
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from torch import Tensor

from ...architectures.tagger.builder import to_tensors
from ...architectures.tagger.tensors import TargetTensors
from ...corpora.records import Record
from ...encoders.piece_encoder import read_windows
from ...encoders.splitter import Splitter, similar_lengths
from ...files.messages import progress
from ...pipeline.gold import GoldReport, align_gold
from ...targets.finder import TargetFinder
from ...targets.target import Gold, Target, TokenIndex

PASSAGE_WORDS = 90


class Lesson(NamedTuple):
    """One batch of passages. Its arrays are NumPy's until `to` makes them tensors."""

    n_tokens: int
    grids: list[list[Any]]  # for each of the preparer's readers
    targets: TargetTensors
    known: Any  # [n_targets] whether gold says anything
    marks: Any  # [n_targets] a hash of its key, known or not, if it has a context; or else 0

    def to(self, device: torch.device, *, wide: bool = True) -> "Lesson":
        """Models take `wide` integers, which need twice the memory."""

        def move(arrays: Any) -> list[Tensor]:
            tensors = (torch.as_tensor(array, device=device) for array in arrays)
            return [t.long() if wide and t.dtype == torch.int32 else t for t in tensors]

        grids, targets = list(map(move, self.grids)), TargetTensors(*move(self.targets))
        return Lesson(self.n_tokens, grids, targets, *move([self.known, self.marks]))


@dataclass
class Preparer:
    finder: TargetFinder
    readers: Sequence[tuple[Splitter, int]]  # each with its window
    on_gpu: bool

    @cached_property
    def nlp(self) -> Language:
        return spacy.blank("en")

    def read(self, passage: Record) -> tuple[Doc, list[Target], list[Gold]]:
        doc = self.nlp.make_doc(passage.text)
        return doc, *align_gold(self.finder, doc, passage, GoldReport())

    def __call__(self, passages: Sequence[Record]) -> Lesson | None:
        docs, rows, known, marks, offset = [], [], [], [], 0
        for passage in passages:
            doc, targets, golds = self.read(passage)
            keys = _marks(doc, passage)
            for target, gold in zip(targets, golds, strict=True):
                accepted = np.zeros(len(target.candidates.senses), bool) if gold is None else gold
                rows.append((offset, target, accepted))
                # An example marks one word even in "[prime] minister", which refutes no phrase.
                known.append(gold is not None and bool(passage.senseless or gold.any()))
                marks.append(keys.get(target.tokens, 0))
            docs.append(doc)
            offset += len(doc)
        if not rows:
            return None
        grids = []
        for splitter, size in self.readers:
            groups = similar_lengths(read_windows(splitter, docs, size), on_gpu=self.on_gpu)
            grids.append([_narrow(splitter.pad(group, offset)) for group in groups])
        tensors = to_tensors(self.finder.inventory, rows, torch.device("cpu"))
        arrays: Any = [_narrow(tensor.numpy()) for tensor in tensors]
        return Lesson(offset, grids, TargetTensors(*arrays), np.array(known), np.array(marks))


def _marks(doc: Doc, passage: Record) -> dict[tuple[int, ...], int]:
    index = TokenIndex(doc)
    keys = {index.overlapping(item.ranges): item.keys for item in passage.instances}
    return {t: zlib.crc32(" ".join(k).encode()) for t, k in keys.items() if len(t) < len(doc)}


def _narrow(array: np.ndarray) -> np.ndarray:
    return array.astype(np.int32) if array.dtype == np.int64 else array


def prepare_lessons(
    preparer: Preparer, batches: Sequence[Sequence[Record]], n_process: int, title: str
) -> Iterator[Lesson]:
    """In order. A batch with no target gives none."""
    if n_process == 1:
        yield from filter(None, map(preparer, progress(batches, title)))
        return
    with tempfile.TemporaryDirectory() as folder:
        # As an argument it would fill a pipe, and workers would start one after another.
        (path := Path(folder, "preparer")).write_bytes(pickle.dumps(preparer))
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(n_process, context, _start_worker, (path,)) as pool:
            lessons = pool.map(_prepare, batches)
            yield from filter(None, progress(lessons, title, total=len(batches)))


def by_length(passages: Sequence[Record], n_words: int) -> list[list[Record]]:
    """Batches of about `n_words`, in which passages are of like length."""
    batches: list[list[Record]] = []
    room = 0
    for passage in sorted(passages, key=lambda passage: len(passage.text) // 8):
        if room <= 0:
            batches.append([])
            room = n_words
        batches[-1].append(passage)
        room -= len(passage.text.split())
    return batches


_preparer: Preparer


def _start_worker(path: Path) -> None:
    global _preparer
    torch.set_num_threads(1)
    _preparer = pickle.loads(path.read_bytes())


def _prepare(passages: Sequence[Record]) -> Lesson | None:
    return _preparer(passages)
