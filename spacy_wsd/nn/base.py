"""What the bridge to Thinc asks of a PyTorch module."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

IMPOSSIBLE = -1e9  # a log-probability of zero that gradients survive


def log_loss(scores: Tensor, gold: Tensor) -> Tensor:
    """Minus the log of the probability that each row gives to all its gold columns."""
    return scores.logsumexp(dim=1) - scores.masked_fill(~gold, IMPOSSIBLE).logsumexp(dim=1)


class StoredModule(nn.Module):
    """A module that `type(module)(**module.spec)` rebuilds, so that nothing is pickled."""

    spec: dict[str, Any]

    @classmethod
    def migrate(cls, spec: dict[str, Any]) -> dict[str, Any]:
        """A spec that any release stored, as this one takes it."""
        return spec

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def compact(self) -> "StoredModule":
        """An equivalent module without the parts that only training needs."""
        return self


class Decisions(NamedTuple):
    """A network's answer for a batch of targets."""

    # [n_targets] the position of the chosen candidate, or -1 for no sense. It is explicit
    # because a structured model's best assignment can differ from its marginals' best.
    choices: Tensor
    # [n_candidates] target after target. A target's sum falls short of 1 by the
    # probability that it has no sense.
    probabilities: Tensor


class Network(StoredModule):
    """Chooses senses, given one vector per token and its own kind of features.

    `spec["inventory"]` is the fingerprint of the inventory that it was built for.
    """

    def predict(self, vectors: Tensor, features: Any) -> Decisions:
        raise NotImplementedError

    def loss(self, vectors: Tensor, features: Any) -> dict[str, Tensor]:
        """Named scalars, already weighted; training minimises their sum."""
        raise NotImplementedError
