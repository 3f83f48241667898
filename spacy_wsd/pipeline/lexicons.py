"""Changing the senses that a trained model chooses among: another lexicon, or a glossary."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.util import load_config
from torch import Tensor

from ..architectures.tagger.definitions import embed_definitions
from ..bridge.model import SenseModel, network_of, relink
from ..encoders.piece_encoder import encoder_shim
from ..errors import WsdError
from ..files.messages import say
from ..inventory.bundled import FOLDER
from ..inventory.glossary import glossary_name, read_glossary
from ..inventory.lexicon import open_wordnet
from ..inventory.linking import Linked, link_glossary, link_lexicon
from ..nn.weights import Packed
from .storage import Senses

MODERN = FOLDER / "modern.tsv.gz"


class SenseChoice(NamedTuple):
    """The settings that change a model's inventory."""

    lexicon: str | None = None
    glossary: str | None = None
    glossary_only: bool = False
    modern: bool = False

    @classmethod
    def of(cls, senses: Senses, asked: "SenseChoice") -> "SenseChoice":
        """What stored senses have taken in. Before format 4, only their inventory tells."""
        if senses.settings is not None:
            return cls(**senses.settings)
        names = {gloss.lexicon for gloss in senses.inventory.glosses}
        if asked.glossary and glossary_name(Path(asked.glossary)) in names:
            return asked._replace(modern=False)
        return cls()

    def extended(self, asked: "SenseChoice") -> "SenseChoice":
        if self.glossary and asked.glossary and self[1:3] != asked[1:3]:
            raise WsdError(_CANNOT_UNDO.format(f"the glossary {self.glossary}"))
        return SenseChoice(*(new or old for new, old in zip(asked, self, strict=True)))  # type: ignore[arg-type]

    def check_keeps(self, config: Path, name: str) -> None:
        """Refuse an override that takes away what the pipeline's own config has."""
        saved = (
            load_config(config, interpolate=True)["components"].get(name, {})
            if config.exists()
            else {}
        )
        for setting, value in self._asdict().items():
            if saved.get(setting) and not value:
                raise WsdError(_CANNOT_UNDO.format(f"{setting} = {saved[setting]}"))


_CANNOT_UNDO = "This pipeline was saved with {}, for good. Start from the model it was made from."


def language_of(lexicon: str) -> str:
    return open_wordnet(lexicon).lexicons()[0].language.split("-")[0]


def with_lexicon(
    model: SenseModel, senses: Senses, lexicon: str, *, language: str, multilingual: bool
) -> Senses:
    """`language` is the pipeline's."""
    if lexicon == senses.inventory.lexicon:
        return senses
    if (theirs := language_of(lexicon)) != language:
        raise WsdError(
            f"The language of {lexicon} is '{theirs}', but this pipeline's is '{language}'. Run "
            f"`spacy-wsd install {theirs}`, and tag with that language."
        )
    if language != "en" and not multilingual:
        raise WsdError(
            f"This model reads only English, and the language of {lexicon} is '{language}'. "
            f"Run `spacy-wsd install {language}`, or give `spacy-wsd build` a multilingual --model."
        )
    linked = link_lexicon(senses.inventory, lexicon, reads_definitions=bool(senses.definitions))
    if linked.n_dropped:
        message = f"{linked.n_dropped:,} senses have no link and no definition to go by."
        say(f"{lexicon}: {message} They are left out.")
    return _relinked(model, senses, linked)


def with_glossary(model: SenseModel, senses: Senses, path: Path, *, alone: bool) -> Senses:
    terms = read_glossary(path)
    linked = link_glossary(senses.inventory, terms, alone=alone)
    return _relinked(model, senses, linked)


def with_modern(model: SenseModel, senses: Senses) -> Senses:
    if any(gloss.lexicon == glossary_name(MODERN) for gloss in senses.inventory.glosses):
        return senses
    if senses.inventory.language != "en":
        raise WsdError("The modern glossary is English, and this pipeline is not.")
    return with_glossary(model, senses, MODERN, alone=False)


def _relinked(model: SenseModel, senses: Senses, linked: Linked) -> Senses:
    known = set((network_of(model).spec.get("evidence") or {}).get("modern", ()))
    names = linked.inventory.names
    linked = linked._replace(
        described={i: t for i, t in linked.described.items() if names[i] not in known}
    )
    if linked.described:
        linked = linked._replace(vectors=embed(model, senses, list(linked.described.values())))
    if shim := encoder_shim(model):
        split = (shim.fast or shim.module).splitter.split
        linked = linked._replace(is_familiar=lambda word: len(split(f" {word}")) == 1)
    return senses._replace(inventory=relink(model, senses.inventory, linked))


def embed(model: SenseModel, senses: Senses, texts: Sequence[str]) -> Tensor:
    """Synset vectors for gloss texts."""
    if not (senses.definitions and (shim := encoder_shim(model))):
        raise WsdError(
            "This model has no definition encoder, so it can't take a glossary. Use the bundled "
            "model, or add one with `spacy-wsd learn-definitions`."
        )
    return embed_definitions(Packed.from_bytes(senses.definitions), shim.pack(), texts)
