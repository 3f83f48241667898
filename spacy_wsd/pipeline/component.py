"""The trainable component behind every factory."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import srsly
import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate
from torch import Tensor

from ..annotations.extensions import register_extensions
from ..annotations.plain import PlainAnnotation
from ..annotations.store import add_predictions
from ..architectures.tagger.parts import is_tagger
from ..bridge.census import Census
from ..bridge.model import Batch, SenseModel, network_of, reads_pipeline
from ..bridge.optimizers import check_schedule
from ..bridge.shim import module_shims
from ..encoders.piece_encoder import encoder_shim
from ..errors import WsdError
from ..files.messages import progress, say
from ..inventory import Inventory
from ..inventory.bundled import bundled_inventory
from ..inventory.facts.vectors import register_vectors
from ..inventory.kinds import register
from ..nn.weights import Packed
from ..targets.finder import TargetFinder
from ..targets.given import on_source_tokens, read_doc
from ..targets.target import Target
from .gold import GoldReport, align_example
from .lexicons import SenseChoice, embed, with_glossary, with_lexicon, with_modern
from .selection import Choice, Level, select
from .shipped import load_default
from .storage import Senses, dump_parts, load_folder, load_parts, save_folder

_MAX_BATCH_TOKENS = 10_000  # `pipe` stops filling a batch here, to bound its memory
_N_SAMPLE_DOCS = 8
_SAVING = ".unfinished-save"

_load_lock = threading.Lock()


class SenseTagger(TrainablePipe):
    """Finds targets, has its model choose their senses, and writes `doc._.senses`.

    It starts empty. `initialize`, `from_disk` and `from_bytes` fill it; any other use of an
    empty component loads the bundled model first.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: SenseModel,
        name: str,
        *,
        factory: str,
        threshold: float,
        top_k: int | None,
        level: str = Level.SENSE,
        lexicon: str | None = None,
        glossary: str | Path | None = None,
        glossary_only: bool = False,
        modern: bool = False,
        multilingual: bool = False,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        if glossary_only and glossary is None:
            raise WsdError("glossary_only needs a glossary.")
        if not 0 <= threshold <= 1:
            raise WsdError(f"threshold is a probability from 0 to 1, but got {threshold}.")
        if top_k is not None and top_k < 1:
            raise WsdError(f"top_k is at least 1, or None for all senses, but got {top_k}.")
        if level not in list(Level):
            raise WsdError(f'level is "sense", "meaning" or "supersense", but got {level!r}.')
        register_extensions(force=True)
        self.vocab = vocab
        self.model = model
        self.name = name
        self._reads_pipeline = reads_pipeline(model)
        self.cfg: dict[str, Any] = {"threshold": threshold, "top_k": top_k, "level": level}
        self.scorer = scorer
        self._factory = factory
        self._multilingual = multilingual
        self._choice = SenseChoice(
            lexicon, str(glossary) if glossary else None, glossary_only, modern
        )
        self._folder = Path.cwd() if glossary else Path()  # where the glossary's path starts
        self._finder: TargetFinder | None = None
        self._definitions = b""

    @property
    def finder(self) -> TargetFinder:
        with _load_lock:
            if self._finder is None:
                self._load(load_default(self._factory, self.model, self.vocab.lang))
        assert self._finder is not None
        return self._finder

    @property
    def inventory(self) -> Inventory:
        return self.finder.inventory

    @property
    def runtime(self) -> str:
        """What runs the encoder at present: "ONNX Runtime" or "PyTorch"."""
        shim = encoder_shim(self.warm_up().model)
        return "ONNX Runtime" if shim and shim.fast else "PyTorch"

    @property
    def reads_definitions(self) -> bool:
        return bool(self.warm_up()._definitions)

    def warm_up(self) -> "SenseTagger":
        """Load the weights now: before a first request, or so that forked workers share them."""
        _ = self.finder
        return self

    def compact(self) -> "SenseTagger":
        """Shrink a trained model for shipping: no gloss layers, and weights saved at 8 bits."""
        for shim in module_shims(self.warm_up().model):
            shim.compact()
        return self

    def use_lexicon(self, lexicon: str) -> "SenseTagger":
        """Choose among the senses of another installed `wn` lexicon from now on."""
        return self._hold(self._with_lexicon(self._senses, lexicon))

    def add_glossary(self, path: str | Path, *, alone: bool = False) -> "SenseTagger":
        """Add a CSV or JSONL file's senses to the inventory, or with `alone`, replace it."""
        return self._hold(with_glossary(self.model, self._senses, Path(path), alone=alone))

    def add_modern(self) -> "SenseTagger":
        """Add our own glossary of words and meanings that WordNet 3.0 lacks."""
        self._hold(with_modern(self.model, self._senses))
        self._choice = self._choice._replace(modern=True)
        return self

    def set_definition_encoder(self, packed: Packed) -> "SenseTagger":
        self.warm_up()._definitions = packed.to_bytes()
        return self

    def embed_definitions(self, texts: Sequence[str]) -> Tensor:
        return embed(self.model, self._senses, texts)

    def find_targets(self, doc: Doc) -> list[Target]:
        """On the Doc's own tokens."""
        return on_source_tokens(*read_doc(self.finder, doc))

    def pipe(
        self, stream: Iterable[Doc], *, batch_size: int = 128, **settings: Any
    ) -> Iterator[Doc]:
        """`settings` replace `threshold`, `top_k` or `level` for these Docs alone."""
        batch: list[Doc] = []
        n_tokens = 0
        for doc in stream:
            batch.append(doc)
            n_tokens += len(doc)
            if len(batch) >= batch_size or n_tokens >= _MAX_BATCH_TOKENS:
                yield from self._tag(batch, settings)
                batch, n_tokens = [], 0
        yield from self._tag(batch, settings)

    def _tag(self, docs: list[Doc], settings: dict[str, Any]) -> Iterator[Doc]:
        try:
            self.set_annotations(docs, self.predict(docs, **settings))
            yield from docs
        except Exception as error:
            self.get_error_handler()(self.name, self, docs, error)

    def predict(self, docs: Iterable[Doc], **settings: Any) -> list[list[Choice]]:
        read = [read_doc(self.finder, doc) for doc in docs]
        if not any(targets for _, targets in read):
            return [[] for _ in read]
        if self._reads_pipeline:
            docs, targets = [c.source for c, _ in read], [on_source_tokens(*pair) for pair in read]
        else:
            docs, targets = [c.doc for c, _ in read], [found for _, found in read]
        decisions = self.model.predict(Batch(self.finder, docs, targets))
        return list(select(self.inventory, read, decisions, **self.cfg | settings))

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Choice]]) -> None:
        facts, lexicon = self.inventory.facts, self.inventory.lexicon
        for doc, choices in zip(docs, scores, strict=True):
            found = [
                PlainAnnotation(
                    tuple(ranges), lexicon, [*map(facts, senses)], probabilities, self.name
                )
                for ranges, senses, probabilities in choices
            ]
            add_predictions(doc, found, self.name)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "SenseTagger.update")
        docs = [example.predicted for example in examples]
        if not any(docs):
            return losses
        targets, gold = zip(*(align_example(self.finder, eg) for eg in examples), strict=True)
        set_dropout_rate(self.model, drop)
        batch = Batch(self.finder, docs, targets, gold, [eg.reference for eg in examples])
        named_losses, backprop = self.model.begin_update(batch)
        backprop(None)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += sum(named_losses.values())
        return losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        inventory: Callable[[], Inventory] | None = None,
        pretrained: bool = False,
        prepare: Callable[[Any, Iterable[Example]], None] | None = None,
    ) -> None:
        """Start a new model, and report what becomes of the gold.

        inventory: loads the senses to choose among; by default, the bundled WordNet 3.0.
        pretrained: start from the bundled model, with the component's lexicon and glossary.
        prepare: gets this component and the examples, for work that comes before training.
        """
        if not (inventory or pretrained or prepare) and _is_placeholder(get_examples):
            self.warm_up()  # `spacy assemble` and a bare `nlp.initialize()` have nothing to teach
            return
        if inventory if pretrained else any(self._choice):
            raise WsdError(
                "A new model takes its senses from `inventory`, and one with `pretrained = true` "
                "from the component's `lexicon` and `glossary`. Don't mix the two."
            )
        if nlp is not None:
            check_schedule(nlp.config)
        finder = self.finder if pretrained else TargetFinder((inventory or bundled_inventory)())
        if finder.inventory.language.split("-")[0] != self.vocab.lang:
            raise WsdError(f"{finder.inventory.lexicon} is not English. Use an English lexicon.")
        report, census = GoldReport(), Census(finder.inventory)
        docs: list[Doc] = []
        for example in progress(get_examples(), "Checking gold", unit=" docs"):
            census.add(example.predicted, *align_example(finder, example, report))
            if len(example) and len(docs) < _N_SAMPLE_DOCS:
                docs.append(example.predicted[:100].as_doc())
        if not report.counts:
            raise WsdError(
                f"{self.name} can't be trained: the examples hold no gold senses. Make them with "
                "`spacy-wsd convert`."
            )
        if not report.n_usable:
            raise WsdError(
                f"{self.name} can't be trained: no gold key fits {finder.inventory.lexicon}. "
                f"Train with the lexicon that the keys come from.\n{report}"
            )
        say(f"{self.name}: {report}")
        if not pretrained:
            self.model.initialize(X=Batch(finder, docs, [finder(doc) for doc in docs]), Y=census)
            self._hold(Senses(finder.inventory))
            if prepare is None and (block := self.model.attrs["blueprint"].default_prepare):
                prepare = registry.resolve({"prepare": block})["prepare"]
        if prepare:
            prepare(self, get_examples())

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(dump_parts(self.model, self._senses))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "SenseTagger":
        try:
            parts = srsly.msgpack_loads(bytes_data)
        except ValueError as error:
            raise WsdError(f"The bytes of {self.name} are truncated. Save it again.") from error
        return self._load(load_parts(self.model, parts.__getitem__, self.name))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        # spaCy has written its config by now. If we fail, that is not the old files' config.
        marker = Path(path) / _SAVING
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
        save_folder(self.model, self._senses, Path(path))
        marker.unlink()

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SenseTagger":
        senses = load_folder(self.model, Path(path))
        if (Path(path) / _SAVING).exists():
            self._choice = SenseChoice(**senses.settings or {})
        elif "vocab" in exclude:  # a whole pipeline is loading, perhaps with overrides
            self._choice.check_keeps(Path(path).parent / "config.cfg", self.name)
        return self._load(senses)

    def _load(self, senses: Senses) -> "SenseTagger":
        """Take stored senses, and whatever the config asks for beyond them."""
        stored = SenseChoice.of(senses, self._choice)
        wanted = stored.extended(self._choice)
        if wanted.lexicon != stored.lexicon and wanted.lexicon:
            senses = self._with_lexicon(senses, wanted.lexicon)
        if wanted.modern != stored.modern:
            senses = with_modern(self.model, senses)
        if wanted.glossary != stored.glossary and wanted.glossary:
            path = self._folder / wanted.glossary
            senses = with_glossary(self.model, senses, path, alone=wanted.glossary_only)
        self._choice = wanted
        return self._hold(senses)

    @property
    def _senses(self) -> Senses:
        return Senses(self.inventory, self._definitions, self._choice._asdict())

    def _hold(self, senses: Senses) -> "SenseTagger":
        register(senses.inventory)
        register_vectors(self._vector)
        self._finder, self._definitions = TargetFinder(senses.inventory), senses.definitions
        return self

    def _vector(self, key: str) -> Any:
        if not is_tagger(self.model) or (sense := self.inventory.sense_ids.get(key)) is None:
            return None
        network = network_of(self.model)
        synset = torch.tensor([self.inventory.sense_synsets[sense]], device=network.device)
        return network.synsets(synset)[0].detach().cpu().numpy()

    def _with_lexicon(self, senses: Senses, lexicon: str) -> Senses:
        return with_lexicon(
            self.model, senses, lexicon, language=self.vocab.lang, multilingual=self._multilingual
        )


def _is_placeholder(get_examples: Callable[[], Iterable[Example]]) -> bool:
    """Whether these are the one example that spaCy makes up when it is given none."""
    return [[t.text for t in eg.predicted] for eg in islice(get_examples(), 2)] == [["x", "y", "z"]]
