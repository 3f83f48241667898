"""The seam between the pipe and an architecture: any token encoder, then a network.

An architecture supplies a `Network` and a `Blueprint`, which builds that network and
makes its features. Devices, dropout, gradients and storage are dealt with here.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import Tensor

from ..errors import WsdError
from ..inventory import Inventory
from ..inventory.linking import Linked
from ..nn.base import Decisions, Network
from ..nn.dropout import set_dropout
from ..nn.weights import Packed
from ..targets.finder import TargetFinder
from ..targets.target import Gold, Target
from .census import Census
from .shim import ModuleShim

Encoder = Model[list[Doc], list[Floats2d]]


@dataclass(frozen=True)
class Batch:
    """Docs with their targets. `targets` and `gold` hold one list for each Doc."""

    finder: TargetFinder
    docs: Sequence[Doc]
    targets: Sequence[Sequence[Target]]
    gold: Sequence[Sequence[Gold]] | None = None
    references: Sequence[Doc] = ()  # the gold Docs, in training

    @property
    def inventory(self) -> Inventory:
        return self.finder.inventory


# Predicting gives Decisions, on the CPU; training gives the named losses.
SenseModel = Model[Batch, Any]


class Blueprint:
    """What an architecture tells the bridge."""

    network_type: type[Network]
    # Keyword arguments of the network's `loss`.
    loss_weights: Mapping[str, float] = {}
    # Whether it reads what other components made of the tokens, such as a parse.
    reads_pipeline = False
    # The config of the component's `prepare`, for a training config that has none.
    default_prepare: Mapping[str, Any] | None = None

    def build(self, census: Census, token_width: int) -> Network:
        """A network with its first weights."""
        raise NotImplementedError

    def featurise(self, batch: Batch, network: Any) -> Any:
        """The network's input, or something false if the batch gives it nothing to do."""
        raise NotImplementedError

    def relink(
        self, weights: dict[str, Tensor], spec: dict[str, Any], known: Inventory, linked: Linked
    ) -> Inventory:
        """Change a compact network's weights and spec to fit another inventory, and return it."""
        raise WsdError("This architecture keeps the lexicon that it was trained with.")


def build_sense_model(
    encoder: Encoder, blueprint: Blueprint, *, identity: str, rates: Mapping[str, float]
) -> SenseModel:
    """`identity` names the settings that decide the network's shape and first weights.

    `rates` maps prefixes of its parameters' names to factors of the learning rate.
    """
    network: Model[Any, Any] = Model(
        "wsd_network",
        partial(_run_network, blueprint),
        attrs={"dropout_rate": 0.0, "identity": identity},
        shims=[ModuleShim(blueprint.network_type, rates)],
    )
    return Model(
        "wsd",
        _forward,
        init=partial(_init, blueprint),
        layers=[encoder, network],
        attrs={"blueprint": blueprint},
        refs={"tok2vec": encoder, "network": network},
    )


def _shim(network: Model[Any, Any]) -> ModuleShim:
    (shim,) = network.shims
    assert isinstance(shim, ModuleShim)
    return shim


def reads_pipeline(model: SenseModel) -> bool:
    has_listener = any(hasattr(node, "upstream_name") for node in model.walk())
    return has_listener or model.attrs["blueprint"].reads_pipeline


def network_of(model: SenseModel) -> Any:
    """The model's `Network`, ready to predict."""
    shim = _shim(model.get_ref("network"))
    shim.set_training(False)
    return shim.module


@torch.no_grad()
def relink(model: SenseModel, known: Inventory, linked: Linked) -> Inventory:
    """Give a trained model another inventory, with no training. Returns that inventory."""
    shim = _shim(model.get_ref("network"))
    network = shim.module.compact()
    weights = {name: value.cpu() for name, value in network.state_dict().items()}
    spec = dict(network.spec)
    inventory = model.attrs["blueprint"].relink(weights, spec, known, linked)
    relinked = type(network)(**spec | {"inventory": inventory.fingerprint})
    relinked.load_state_dict(weights, assign=True)
    shim.unpack(Packed.of(relinked, quantise=shim.is_compact))
    return inventory


def _init(blueprint: Blueprint, model: SenseModel, X: Batch, Y: Census) -> None:
    encoder, network = model.layers
    encoder.initialize(X=list(X.docs))
    # Listeners don't all declare their width.
    token_width = encoder.predict(list(X.docs))[0].shape[1]
    _shim(network).module = blueprint.build(Y, token_width)


def _forward(model: SenseModel, batch: Batch, is_train: bool) -> tuple[Any, Callable[..., Any]]:
    encoder, network = model.layers
    vectors, backprop_encoder = encoder(list(batch.docs), is_train)
    lengths = [len(doc) for doc in batch.docs]
    filled = [array for array, length in zip(vectors, lengths, strict=True) if length]
    flat = filled[0] if len(filled) == 1 else model.ops.xp.concatenate(filled)
    # One question for the whole batch, since each waits for the GPU.
    has_vector = split_rows(xp2torch(flat).any(dim=1).cpu().numpy(), lengths)
    for found, targets in zip(has_vector, batch.targets, strict=True):
        if targets and not found.any():
            raise WsdError(
                "The encoder returned only zeros. If it listens to a tok2vec or transformer "
                "component, put that component earlier in the pipeline and leave it enabled."
            )
    output, backprop_network = network((flat, batch), is_train)

    def backprop(_: Any = None) -> None:
        backprop_encoder(split_rows(backprop_network(None), lengths))

    return output, backprop


def split_rows(array: Any, lengths: Sequence[int]) -> list[Any]:
    ends = np.cumsum(lengths).tolist()
    return [array[end - length : end] for end, length in zip(ends, lengths, strict=True)]


def _run_network(
    blueprint: Blueprint, model: Model[Any, Any], inputs: tuple[Floats2d, Batch], is_train: bool
) -> tuple[Any, Callable[..., Any]]:
    shim = _shim(model)
    shim.set_training(is_train)
    array, batch = inputs
    vectors = xp2torch(array, requires_grad=is_train, device=shim.device)
    features = blueprint.featurise(batch, shim.module)
    if not is_train:
        with torch.no_grad():
            choices, probabilities = shim.module.predict(vectors, features)
        return Decisions(choices.cpu(), probabilities.cpu()), lambda _: None

    set_dropout(shim.module, model.attrs["dropout_rate"])
    losses = shim.module.loss(vectors, features, **blueprint.loss_weights) if features else {}

    def backprop(_: Any) -> Any:
        if losses:
            torch.stack(list(losses.values())).sum().backward()
        if vectors.grad is None:
            return model.ops.xp.zeros_like(array)
        return torch2xp(vectors.grad, ops=model.ops)

    return {name: loss.item() for name, loss in losses.items()}, backprop
