"""Changing the senses that a trained model chooses among: another lexicon, or a glossary."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from torch import Tensor

from ..corpora.glossary import read_glossary
from ..errors import WsdError
from ..inventory.lexicon import open_wordnet
from ..inventory.linking import Description, link_glossary, link_lexicon
from ..models.bridge import SenseModel
from ..models.encoders import encoder_shim
from ..models.glosses import gloss_text
from ..models.relink import check_relinkable, relink
from ..networks.definitions import embed_definitions
from ..networks.weights import Packed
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
    check_relinkable(model)
    linked = link_lexicon(senses.inventory, lexicon, reads_definitions=bool(senses.definitions))
    if linked.n_dropped:
        message = f"{linked.n_dropped:,} senses have no link and no definition to go by."
        print(f"{lexicon}: {message} They are left out.", file=sys.stderr)
    inventory = relink(model, senses.inventory, linked, partial(_embed, model, senses))
    return senses._replace(inventory=inventory)


def with_glossary(model: SenseModel, senses: Senses, path: Path, *, alone: bool) -> Senses:
    terms = read_glossary(path)
    if not senses.definitions:
        raise WsdError(
            "This model has no definition encoder, so it can't take a glossary. Use the bundled "
            "model, or add one with `spacy-wsd learn-definitions`."
        )
    name = f"glossary:{path.name.partition('.')[0]}"
    linked = link_glossary(senses.inventory, name, terms, alone=alone)
    inventory = relink(model, senses.inventory, linked, partial(_embed, model, senses))
    return senses._replace(inventory=inventory)


def _embed(model: SenseModel, senses: Senses, descriptions: Sequence[Description]) -> Tensor:
    shim = encoder_shim(model)
    assert shim is not None
    texts = [gloss_text(*description) for description in descriptions]
    return embed_definitions(Packed.from_bytes(senses.definitions), shim.pack(), texts)
