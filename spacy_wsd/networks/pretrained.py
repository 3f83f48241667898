"""Loading a Hugging Face encoder. Importing `transformers` takes seconds, so it waits."""

from typing import Any

import torch

from ..errors import WsdError


def load_pretrained(name: str) -> tuple[Any, Any]:
    """Return the model, in float32, and the tokenizer of a hub name or a folder."""
    from transformers import AutoModel, AutoTokenizer

    try:
        model = AutoModel.from_pretrained(name, dtype=torch.float32)
        return model, AutoTokenizer.from_pretrained(name)
    except OSError as error:
        raise WsdError(
            f"Can't load the encoder '{name}'. Check its name and your connection to "
            "huggingface.co, or give the folder of a copy."
        ) from error
