"""Hugging Face encoders. Importing `transformers` takes seconds, so it waits."""

import json
from typing import Any

import torch

from ..errors import WsdError
from ..nn.dropout import use_byte_dropout
from ..nn.precision import has_bfloat16


def load_pretrained(name: str, revision: str = "main") -> tuple[Any, Any]:
    """Return the model, in float32, and the tokenizer of a hub name or a folder."""
    from transformers import AutoModel, AutoTokenizer

    try:
        # On a GPU, kernels would be code that is downloaded at first use.
        model = AutoModel.from_pretrained(
            name, revision=revision, dtype=torch.float32, use_kernels=False
        )
        return model, AutoTokenizer.from_pretrained(name, revision=revision)
    except (OSError, ValueError) as error:
        raise WsdError(
            f"Can't load the encoder '{name}'. Check its name and your connection to "
            "huggingface.co, or give the folder of a copy."
        ) from error


def describe(transformer: Any) -> dict[str, Any]:
    """The settings from which `build_transformer` makes a model of the same shape."""
    config = json.loads(transformer.config.to_json_string(use_diff=False))
    config.pop("_name_or_path", None)
    # Dropout on attention weights rules out PyTorch's fused attention on a CPU.
    if "attention_probs_dropout_prob" in config:
        config["attention_probs_dropout_prob"] = 0.0
    return config


def build_transformer(config: dict[str, Any]) -> Any:
    """Without a pooler, and with frozen word embeddings."""
    from transformers import AutoConfig, AutoModel

    # In bfloat16 on a CPU, fused attention has a backward pass that doubles a step's time.
    is_plain = not torch.cuda.is_available() and has_bfloat16(torch.device("cpu"))
    attention = "eager" if is_plain else None
    transformer = AutoModel.from_config(
        AutoConfig.for_model(**config), attn_implementation=attention
    )
    transformer.get_input_embeddings().requires_grad_(False)
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    use_byte_dropout(transformer)
    return transformer


def copy_weights(source: torch.nn.Module, transformer: torch.nn.Module) -> None:
    weights = source.state_dict()
    transformer.load_state_dict({name: weights[name] for name in transformer.state_dict()})
