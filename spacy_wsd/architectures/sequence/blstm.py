"""The bidirectional LSTM tagger of Raganato et al. (2017), sections 3.1 and 3.2."""

from typing import Any

import torch
from torch import Tensor

from ...nn.base import IMPOSSIBLE, Decisions, Network
from .outputs import OutputLayer, mean_losses
from .recurrent import Attention, BidirectionalLstm, SentenceDropout
from .steps import WORD, Steps, join_decisions


class BlstmTagger(Network):
    """Labels each step from its LSTM output and, with attention, its sentence's vector."""

    def __init__(
        self,
        *,
        inventory: str,
        token_width: int,
        width: int,
        depth: int,
        attention: bool,
        outputs: dict[str, Any],
    ) -> None:
        super().__init__()
        self.spec = {
            "inventory": inventory,
            "token_width": token_width,
            "width": width,
            "depth": depth,
            "attention": attention,
            "outputs": outputs,
        }
        self.encoder = BidirectionalLstm(token_width, width, depth)
        state_width = self.encoder.output_width
        self.attention = Attention(state_width) if attention else None
        self.dropout = SentenceDropout(0.0)
        self.outputs = OutputLayer(state_width * (1 + attention), **outputs)

    def predict(self, vectors: Tensor, features: list[Steps]) -> Decisions:
        return join_decisions([self._decide(vectors, steps) for steps in features])

    def loss(
        self, vectors: Tensor, features: list[Steps], per_sentence: bool = False
    ) -> dict[str, Tensor]:
        parts = [
            self.outputs.loss(self._states(vectors, steps), steps, self.outputs.look_up(steps))
            for steps in features
        ]
        return mean_losses(parts, features, per_sentence)

    def output_ranks(self, vectors: Tensor, steps: Steps) -> Tensor:
        """For each target, how many of all the outputs are likelier than its best candidate."""
        logits = self.outputs.score_vocabulary(self._states(vectors, steps))
        is_sense = steps.senses != WORD
        owners, targets = steps.owners[is_sense], steps.targets[is_sense]
        own = logits[owners, self.outputs.look_up(steps).rows[is_sense]]
        best = own.new_full((steps.n_targets,), IMPOSSIBLE).scatter_reduce_(0, targets, own, "amax")
        target_steps = owners.new_zeros(steps.n_targets).index_put_((targets,), owners)
        return (logits[target_steps] > best.unsqueeze(1)).sum(dim=1)

    def _states(self, vectors: Tensor, steps: Steps) -> Tensor:
        states = self.encoder(vectors.index_select(0, steps.tokens), steps.layout)
        if self.attention is not None:
            context = self.attention(states, steps.layout)
            states = torch.cat([states, context.index_select(0, steps.layout.sentences)], dim=1)
        return self.dropout(states, steps.layout)

    def _decide(self, vectors: Tensor, steps: Steps) -> Decisions:
        states = self._states(vectors, steps).unsqueeze(1)
        scores = self.outputs.score(states, steps.owners, self.outputs.look_up(steps)).squeeze(1)
        probabilities = steps.table(scores, IMPOSSIBLE).softmax(dim=1)
        probabilities = probabilities[steps.owners, steps.positions]
        # The word itself must outweigh all its senses together.
        weights = probabilities.masked_fill((steps.senses == WORD) & (probabilities <= 0.5), 0.0)
        best = steps.table(weights, -1.0).argmax(dim=1)
        return steps.decide((steps.positions == best[steps.owners]).nonzero()[:, 0], probabilities)
