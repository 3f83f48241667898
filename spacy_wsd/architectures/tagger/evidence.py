"""What example sentences say of each sense: how common it is, and where its contexts lie."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ...nn.base import IMPOSSIBLE
from ...nn.forest import segment_logsumexp, segment_max
from .tensors import TargetTensors

NO_ROW = -1
# SemCor marks even famous people as mere names, and only ambiguous lemmas have examples to mend
# that. With a larger bias, many ordinary names of held-out SemCor would gain a sense.
_FAMOUS = 3.0


class Evidence(nn.Module):
    """Shares out anew the probability of the senses that have examples. Others keep theirs.

    Within an entry, a sense scores `logit` times the network's own score, `share` times the log of
    its share, and `cosine` times the cosine of the context with its *prototype*, the mean of its
    examples' contexts. Among a word's entries, `entry_share` and `entry_cosine` do the like.

    A *rival* is a meaning that the inventory lacks. It competes within an entry, with the bias
    `rival`, and what it wins goes to "no sense".
    """

    rows: Tensor  # [n_senses] in the buffers below
    rivals: Tensor  # [n_senses] likewise: an entry's rivals sit beside its first senses
    prototypes: Tensor  # [n_rows, width / 2] at four bits
    shares: Tensor  # [n_rows, 2] out of 100: within the entry, and of the entry within the lemma
    modern_synsets: Tensor  # [n_modern, width] for the last rows, should they become senses

    def __init__(
        self,
        width: int,
        *,
        n_senses: int,
        n_rows: int,
        modern: Sequence[str],
        mix: dict[str, float],
        person: int,
    ) -> None:
        """`person` is the supersense of people."""
        super().__init__()
        self.mix, self.person = mix, person
        for name in ("rows", "rivals"):
            self.register_buffer(name, torch.full((n_senses,), NO_ROW, dtype=torch.int32))
        self.register_buffer("prototypes", torch.zeros(n_rows, width // 2, dtype=torch.uint8))
        self.register_buffer("shares", torch.zeros(n_rows, 2, dtype=torch.uint8))
        self.register_buffer("modern_synsets", torch.zeros(len(modern), width))

    def vectors(self, rows: Tensor) -> Tensor:
        packed = self.prototypes.index_select(0, rows)
        return normalize(torch.cat([packed >> 4, packed & 15], dim=1) - 7.5, dim=1)

    def forward(
        self, scores: Tensor, contexts: Tensor, part: TargetTensors
    ) -> tuple[Tensor, Tensor]:
        """Take the candidates' scores. Give new ones, and for each target that of its rivals."""
        n_targets, mix = len(contexts), self.mix
        has_row = self.rows[part.senses] != NO_ROW
        is_person = part.cased & (part.supersenses == self.person) & ~part.terms
        scores = scores + _FAMOUS * (is_person & ~has_row)
        (own,) = has_row.nonzero().unbind(1)
        is_contested = (self.rivals[part.senses[own]] != NO_ROW) & part.optional[part.owners[own]]
        places = torch.cat([own, own[is_contested]])
        rows = torch.cat([self.rows[part.senses[own]], self.rivals[part.senses[own[is_contested]]]])
        owners, n_own = part.owners[places], len(own)
        readings = part.readings[places].unique(return_inverse=True)[1]
        n_readings, shares = len(places), (self.shares[rows] + 1.0).log()
        distinct, again = rows.unique(return_inverse=True)
        prototypes = self.vectors(distinct).index_select(0, again)
        cosines = (contexts.index_select(0, owners) * prototypes).sum(dim=1)

        def log_softmax(values: Tensor, groups: Tensor, n_groups: int) -> Tensor:
            return values - segment_logsumexp(values, groups, n_groups)[groups]

        entries = segment_logsumexp(scores[own], readings[:n_own], n_readings)[readings]
        logits = torch.cat([scores[own], entries[n_own:] + mix["rival"] / mix["logit"]])
        within = mix["logit"] * logits + mix["share"] * shares[:, 0] + mix["cosine"] * cosines
        nearest = segment_max(cosines, readings, n_readings)[readings]
        among = entries + mix["entry_share"] * shares[:, 1] + mix["entry_cosine"] * nearest
        shared = log_softmax(among + log_softmax(within, readings, n_readings), owners, n_targets)
        shared = shared + segment_logsumexp(scores[own], owners[:n_own], n_targets)[owners]
        lost = scores.new_full((n_targets,), IMPOSSIBLE)
        return scores.index_put((own,), shared[:n_own]), lost.scatter_reduce(
            0, owners[n_own:], shared[n_own:], "amax"
        )


def pack(prototypes: Tensor) -> Tensor:
    """Sixteen levels, a third of a row's standard deviation apart."""
    step = prototypes.std(dim=1, keepdim=True).clamp_min(1e-9) / 3
    high, low = (prototypes / step + 8).floor().clamp(0, 15).to(torch.uint8).chunk(2, dim=1)
    return high << 4 | low
