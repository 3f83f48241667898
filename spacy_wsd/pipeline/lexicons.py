"""Changing the senses that a trained model chooses among: another lexicon, or a glossary."""

from pathlib import Path

from ..architectures.tagger.definitions import embed_definitions
from ..bridge.model import SenseModel, relink
from ..encoders.piece_encoder import encoder_shim
from ..errors import WsdError
from ..files.messages import say
from ..inventory.glossary import read_glossary
from ..inventory.lexicon import open_wordnet
from ..inventory.linking import Linked, link_glossary, link_lexicon
from ..nn.weights import Packed
from .storage import Senses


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
            f"The language of {lexicon} is '{theirs}', but this pipeline's is '{language}'. Make a "
            f"pipeline for it with `spacy-wsd build --model MULTILINGUAL --lexicon {lexicon}`."
        )
    if language != "en" and not multilingual:
        raise WsdError(
            f"This model reads only English, and the language of {lexicon} is '{language}'. "
            "Train configs/multilingual.cfg, and give that to `spacy-wsd build --model`."
        )
    linked = link_lexicon(senses.inventory, lexicon, reads_definitions=bool(senses.definitions))
    if linked.n_dropped:
        message = f"{linked.n_dropped:,} senses have no link and no definition to go by."
        say(f"{lexicon}: {message} They are left out.")
    return _relinked(model, senses, linked)


def with_glossary(model: SenseModel, senses: Senses, path: Path, *, alone: bool) -> Senses:
    terms = read_glossary(path)
    if not senses.definitions:
        raise WsdError(
            "This model has no definition encoder, so it can't take a glossary. Use the bundled "
            "model, or add one with `spacy-wsd learn-definitions`."
        )
    linked = link_glossary(senses.inventory, terms, alone=alone)
    return _relinked(model, senses, linked)


def _relinked(model: SenseModel, senses: Senses, linked: Linked) -> Senses:
    if linked.described and (shim := encoder_shim(model)):
        texts = list(linked.described.values())
        vectors = embed_definitions(Packed.from_bytes(senses.definitions), shim.pack(), texts)
        linked = linked._replace(vectors=vectors)
    return senses._replace(inventory=relink(model, senses.inventory, linked))
