"""A thread with a pipeline of its own, which tags together the requests that wait for it."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from queue import SimpleQueue
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.store import stored_senses
from ..annotations.wanted import set_targets
from ..io.writers.jsonl import annotation_json
from ..jobs.chunks import cut
from ..jobs.worker import bounded_vocabulary
from ..pipeline.component import SenseTagger
from ..text.tokens import tokenize
from .requests import Offsets, TagRequest

Load = Callable[[], tuple[Language, SenseTagger]]
_CHARACTERS_AT_ONCE = 20_000


class _Job(NamedTuple):
    request: TagRequest
    echoes: list[str]  # the texts as they came
    records: Future[list[str]]


class Lane:
    def __init__(self, load: Load) -> None:
        self._load, self._thread = load, ThreadPoolExecutor(1)
        self._waiting: SimpleQueue[_Job] = SimpleQueue()

    @cached_property
    def _pipeline(self) -> tuple[Language, SenseTagger]:
        nlp, tagger = self._load()
        nlp("A first sentence loads the weights.")
        return nlp, tagger

    async def call(self, function: Callable[[Language, SenseTagger], Any]) -> Any:
        return await asyncio.wrap_future(self._thread.submit(lambda: function(*self._pipeline)))

    def warm_up(self) -> Future[SenseTagger]:
        return self._thread.submit(lambda: self._pipeline[1])

    async def tag(self, request: TagRequest, echoes: list[str]) -> list[str]:
        """Each text's record, as JSON."""
        self._waiting.put(job := _Job(request, echoes, Future()))
        self._thread.submit(self._work)
        return await asyncio.wrap_future(job.records)

    def _work(self) -> None:
        alike, size = defaultdict(list), 0
        while size < _CHARACTERS_AT_ONCE and not self._waiting.empty():
            if (job := self._waiting.get()).records.set_running_or_notify_cancel():
                alike[repr(job.request.settings())].append(job)
                size += sum(map(len, job.echoes))
        for jobs in alike.values():
            self._finish(jobs)

    def _finish(self, jobs: list[_Job]) -> None:
        """If they fail together, each is tried alone, so that a bad request costs only itself."""
        try:
            records = iter(self._tag(jobs))
        except Exception as error:
            if len(jobs) == 1:
                return jobs[0].records.set_exception(error)
            for job in jobs:
                self._finish([job])
        else:
            for job in jobs:
                job.records.set_result([next(records) for _ in job.echoes])

    def _tag(self, jobs: list[_Job]) -> list[str]:
        nlp, tagger = self._pipeline
        texts = [
            (text, echo, targets, Offsets(text, request.offsets))
            for request, echoes, _ in jobs
            for text, echo, targets in zip(
                request.all_texts(), echoes, request.targets_by_text(), strict=True
            )
        ]

        def docs() -> Iterator[tuple[Doc, tuple[int, int]]]:
            for number, (text, _, targets, offsets) in enumerate(texts):
                for start, end in cut(text) if targets is None else [(0, len(text))]:
                    doc = tokenize(nlp.make_doc, text[start:end])
                    set_targets(doc, targets and [offsets.inward(target) for target in targets])
                    yield doc, (number, start)

        senses: list[list[str]] = [[] for _ in texts]
        config = {tagger.name: jobs[0].request.settings()}
        with bounded_vocabulary(nlp):
            for doc, (number, start) in nlp.pipe(docs(), as_tuples=True, component_cfg=config):
                text, _, _, offsets = texts[number]
                for item in (item.shifted(start) for item in stored_senses(doc)):
                    ranges = offsets.outward(item.ranges)
                    senses[number].append(annotation_json(text, item, defined=True, ranges=ranges))
        echoes = (json.dumps(echo) for _, echo, _, _ in texts)
        return [
            f'{{"text":{echo},"senses":[{",".join(own)}]}}'
            for echo, own in zip(echoes, senses, strict=True)
        ]
