"""A tagger's parts, for the recipes that train them."""

from typing import NamedTuple

from ...bridge.model import SenseModel, network_of
from ...encoders.piece_encoder import encoder_shim, window_of
from ...encoders.shim import EncoderShim
from ...errors import WsdError
from .builder import TaggerBlueprint
from .network import Tagger


class TaggerParts(NamedTuple):
    blueprint: TaggerBlueprint
    network: Tagger
    encoder: EncoderShim
    window: int


def is_tagger(model: SenseModel) -> bool:
    return isinstance(model.attrs["blueprint"], TaggerBlueprint)


def tagger_parts(model: SenseModel, purpose: str) -> TaggerParts:
    """`purpose` starts the error for any other model."""
    encoder, window = encoder_shim(model), window_of(model)
    if not (is_tagger(model) and encoder and window):
        raise WsdError(f"{purpose} needs a spacy-wsd.Tagger.v1 over a spacy-wsd.PieceEncoder.v1.")
    return TaggerParts(model.attrs["blueprint"], network_of(model), encoder, window)
