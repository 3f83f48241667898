"""The encoder and decoder of Raganato et al. (2017), section 3.3."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ...nn.base import IMPOSSIBLE, Decisions, Network
from .outputs import AnswerRows, OutputLayer, gold_rows, mean_losses
from .recurrent import Attention, BidirectionalLstm, LastState, Layout, SentenceDropout
from .steps import Steps, join_decisions


class Seq2SeqInput(NamedTuple):
    parts: list[Steps]
    beam_size: int


class _Turn(NamedTuple):
    """What a beam search did at one position of the sentences that reach it."""

    answers: Tensor  # [n_sentences, most answers] their numbers, padded with -1
    probabilities: Tensor  # [n_sentences, beam_size, most answers] given each old hypothesis
    parents: Tensor  # [n_sentences, beam_size] the old hypothesis behind each new one
    chosen: Tensor  # [n_sentences, beam_size] its answer, or -1 inside a phrase


class Seq2Seq(Network):
    """Emits one label per unit, given the context vector c and its own earlier labels.

    The paper's decoder is bidirectional, yet Equation 3 conditions on earlier labels only. So
    the bidirectional layers here read c and the encoder's states, and a last, forward layer
    also reads the previous label. A phrase's sense covers all its words in one step, which
    makes the output shorter than the input.
    """

    def __init__(
        self,
        *,
        inventory: str,
        token_width: int,
        width: int,
        depth: int,
        decoder_depth: int,
        label_width: int,
        attention: bool,
        outputs: dict[str, Any],
    ) -> None:
        super().__init__()
        self.spec = {
            "inventory": inventory,
            "token_width": token_width,
            "width": width,
            "depth": depth,
            "decoder_depth": decoder_depth,
            "label_width": label_width,
            "attention": attention,
            "outputs": outputs,
        }
        self.encoder = BidirectionalLstm(token_width, width, depth)
        self.context = Attention(2 * width) if attention else LastState()
        self.decoder = BidirectionalLstm(4 * width, width, decoder_depth)
        self.labeller = nn.LSTM(4 * width + label_width, width)
        self.dropout = SentenceDropout(0.0)
        self.outputs = OutputLayer(5 * width, **outputs)
        self.start_label = self.outputs.n_rows
        self.labels = nn.Embedding(self.start_label + 1, label_width, sparse=True)
        nn.init.normal_(self.labels.weight, std=0.1)

    def predict(self, vectors: Tensor, features: Seq2SeqInput) -> Decisions:
        return join_decisions(
            [self._search(vectors, steps, features.beam_size) for steps in features.parts]
        )

    def loss(
        self, vectors: Tensor, features: Seq2SeqInput, per_sentence: bool = False
    ) -> dict[str, Tensor]:
        parts = [self._teacher_forced(vectors, steps) for steps in features.parts]
        return mean_losses(parts, features.parts, per_sentence)

    def _read(self, vectors: Tensor, steps: Steps) -> Tensor:
        """`[n_steps, 4 * width]`: all that the decoder knows of a step without any label."""
        states = self.encoder(vectors.index_select(0, steps.tokens), steps.layout)
        context = self.context(states, steps.layout).index_select(0, steps.layout.sentences)
        states = self.decoder(torch.cat([states, context], dim=1), steps.layout)
        return self.dropout(torch.cat([states, context], dim=1), steps.layout)

    def _teacher_forced(self, vectors: Tensor, steps: Steps) -> dict[str, Tensor]:
        gold = steps.gold
        assert gold is not None
        inputs, answers = self._read(vectors, steps), self.outputs.look_up(steps)
        # An unannotated word is its own label, as is a word that no caller asks about.
        labels = gold_rows(steps, answers.rows, self.outputs.word_rows(steps.words))
        units = gold.is_unit.nonzero()[:, 0]
        layout = Layout(steps.layout.sentences[units].bincount().tolist(), inputs.device)
        previous = labels[units].roll(1).index_fill(0, layout.starts, self.start_label)
        embedded = self.dropout(self.labels(previous), layout)
        both = torch.cat([inputs.index_select(0, units), embedded], dim=1)
        outputs = self.dropout(layout.run(self.labeller, both), layout)
        states = inputs.new_zeros(len(inputs), self.labeller.hidden_size)
        states = states.index_copy(0, units, outputs)
        return self.outputs.loss(torch.cat([states, inputs], dim=1), steps, answers)

    def _search(self, vectors: Tensor, steps: Steps, beam_size: int) -> Decisions:
        """Beam search, in all sentences at once. Hypotheses advance word by word."""
        inputs, answers = self._read(vectors, steps), self.outputs.look_up(steps)
        numbers = steps.table(torch.arange(len(steps.owners), device=inputs.device), -1)
        lengths, order = steps.layout.lengths.sort(descending=True)
        starts, shape = steps.layout.starts[order], (len(order), beam_size)
        memory = inputs.new_zeros(*shape, 2, self.labeller.hidden_size)
        labels = starts.new_full(shape, self.start_label)
        taken = starts.new_zeros(shape)  # bit j: a phrase has taken the word j further on
        totals = inputs.new_full(shape, IMPOSSIBLE)
        totals[:, 0] = 0.0
        turns = []
        for time in range(int(lengths[0])):
            n = int((lengths > time).sum())
            here = starts[:n] + time
            memory, labels, taken, totals = memory[:n], labels[:n], taken[:n], totals[:n]
            options = numbers[here]
            options = options[:, (options >= 0).any(dim=0)]
            advanced, scores = self._step(inputs[here], labels, memory, options, answers)
            overlaps = (steps.covers[options].unsqueeze(1) & taken.unsqueeze(2)) != 0
            scores = scores.masked_fill(overlaps, IMPOSSIBLE).log_softmax(dim=2)
            # Inside a phrase, a hypothesis has one way on, which is free and changes nothing.
            inside = (taken & 1).bool()
            gains = scores.masked_fill(inside.unsqueeze(2), IMPOSSIBLE)
            gains[:, :, 0].masked_fill_(inside, 0.0)
            totals, best = (totals.unsqueeze(2) + gains).flatten(1).topk(beam_size, dim=1)
            parents, chosen = best // options.shape[1], options.gather(1, best % options.shape[1])
            probabilities = scores.exp().masked_fill(inside.unsqueeze(2), 0.0)
            old = torch.arange(n, device=best.device).unsqueeze(1), parents
            inside = inside[old]
            memory = torch.where(inside[..., None, None], memory[old], advanced[old])
            labels = torch.where(inside, labels[old], answers.rows[chosen])
            taken = (taken[old] | steps.covers[chosen].masked_fill(inside, 0)) >> 1
            turns.append(_Turn(options, probabilities, parents, chosen.masked_fill(inside, -1)))
        return steps.decide(*_trace_back(turns, len(steps.owners)))

    def _step(
        self, inputs: Tensor, labels: Tensor, memory: Tensor, options: Tensor, answers: AnswerRows
    ) -> tuple[Tensor, Tensor]:
        """Return the new memory, and scores `[n_sentences, beam_size, most answers]`."""
        inputs = inputs.unsqueeze(1).expand(*labels.shape, -1)
        both = torch.cat([inputs, self.labels(labels)], dim=2).flatten(0, 1)
        weights = self.labeller.all_weights[0]
        state, cell = torch.lstm_cell(both, memory.flatten(0, 1).unbind(1), *weights)
        owners, positions = (options >= 0).nonzero().unbind(1)
        scores = inputs.new_full((*labels.shape, options.shape[1]), IMPOSSIBLE)
        scores[owners, :, positions] = self.outputs.score(
            torch.cat([state.unflatten(0, labels.shape), inputs], dim=2),
            owners,
            AnswerRows(*(column[options[owners, positions]] for column in answers)),
        )
        return torch.stack([state, cell], dim=1).unflatten(0, labels.shape), scores


def _trace_back(turns: list[_Turn], n_answers: int) -> tuple[Tensor, Tensor]:
    """The answers of each sentence's best hypothesis, and the probabilities that it saw."""
    probabilities = turns[0].probabilities.new_zeros(n_answers)
    beams = torch.zeros_like(turns[0].parents[:, 0])
    chosen = []
    for turn in reversed(turns):
        rows = torch.arange(len(turn.parents), device=beams.device)
        chosen.append(turn.chosen[rows, beams[rows]])
        beams[rows] = turn.parents[rows, beams[rows]]
        real = turn.answers >= 0
        probabilities[turn.answers[real]] = turn.probabilities[rows, beams[rows]][real]
    found = torch.cat(chosen)
    return found[found >= 0], probabilities
