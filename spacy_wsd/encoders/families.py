"""The encoders whose layers we can run ourselves. Others go through Hugging Face's own pass."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Family(NamedTuple):
    """What its attention's parts are called, and what we can do with it."""

    projections: tuple[str, ...] = ("self.query", "self.key", "self.value")
    output: str = "output.dense"
    norm: str = "output.LayerNorm"
    positions_follow_padding: bool = True  # they count from after the padding piece's id
    packs: bool = True  # its layers can train as one matrix, and can be frozen
    onnx: bool = True


FAMILIES = {
    "bert": Family(positions_follow_padding=False),
    "roberta": Family(),
    "xlm-roberta": Family(),
    "mpnet": Family(("attn.q", "attn.k", "attn.v"), "attn.o", "LayerNorm", packs=False),
}
_OTHER = Family(packs=False, onnx=False)


def family_of(config: Mapping[str, Any]) -> Family:
    if config.get("position_embedding_type", "absolute") != "absolute" or config.get("is_decoder"):
        return _OTHER
    family = FAMILIES.get(config["model_type"], _OTHER)
    return family if config.get("hidden_act") == "gelu" else family._replace(onnx=False)
