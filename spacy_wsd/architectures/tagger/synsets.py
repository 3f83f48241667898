"""Two sources of synset vectors. Each maps `[n]` distinct ids to `[n, width]` unit vectors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ...files.messages import progress
from .gloss_encoder import TunedGlosses


class SynsetTable(nn.Module):
    """A free vector per synset."""

    def __init__(self, n_synsets: int, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(
            n_synsets, width, sparse=True, _weight=torch.empty(n_synsets, width)
        )

    def forward(self, synsets: Tensor) -> Tensor:
        return normalize(self.table(synsets), dim=-1)


class GlossedSynsets(nn.Module):
    """A synset's vector from its gloss, its neighbours' glosses and a small learned part.

    Neighbours share their learned parts, so what SemCor teaches about one synset reaches
    related ones that it never shows (the idea of EWISER, Bevilacqua and Navigli 2020).
    With `tuned`, a synset's own gloss is read by an encoder that learns.
    """

    glosses: Tensor
    neighbours: Tensor

    def __init__(
        self,
        n_synsets: int,
        width: int,
        *,
        gloss_width: int,
        n_neighbours: int,
        own_width: int = 64,
        tuned: dict[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.register_buffer("glosses", torch.empty(n_synsets, gloss_width, dtype=torch.float16))
        self.register_buffer("neighbours", torch.empty(n_synsets, n_neighbours, dtype=torch.int32))
        self.own = nn.Embedding(
            n_synsets, own_width, sparse=True, _weight=torch.zeros(n_synsets, own_width)
        )
        self.from_glosses = nn.Linear(2 * gloss_width, width, bias=False)
        self.from_own = nn.Linear(2 * own_width, width, bias=False)
        self.refine = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, width))
        self.tuned = TunedGlosses(n_synsets, **tuned) if tuned else None
        self._read_anew: Tensor | None = None

    @torch.no_grad()
    def start_from(self, glosses: Tensor, neighbours: Tensor) -> Tensor:
        """Take the glosses, and return the `[width, gloss_width]` basis they are seen in."""
        centred = glosses.float() - glosses.float().mean(0)
        # Unit variance, like the input of any other layer.
        self.glosses.copy_(centred / centred.std())
        self.neighbours.copy_(neighbours)
        if self.tuned is not None:
            self.tuned.centre.copy_(glosses.float().mean(0))
            self.tuned.spread.copy_(centred.std())
        directions = torch.linalg.eigh(centred.T @ centred).eigenvectors.T.flip(0)
        basis = centred.new_zeros(self.from_glosses.out_features, len(directions))
        basis[: len(directions)] = directions[: len(basis)]
        self.from_glosses.weight.copy_(torch.cat([basis, 0.5 * basis], dim=1))
        for parameter in self.refine[-1].parameters():
            parameter.zero_()
        return basis

    @contextmanager
    def tuning(self, *, is_live: bool = True) -> Iterator[None]:
        """Inside, the gloss encoder learns. Then it reads every gloss, and those vectors stay."""
        assert self.tuned is not None
        self.tuned.set_learning(True)
        self.tuned.is_live = is_live
        yield
        self.tuned.set_learning(False)
        self.read_all()

    @torch.no_grad()
    def read_all(self) -> None:
        assert self.tuned is not None
        synsets = torch.arange(len(self.glosses), device=self.glosses.device)
        for part in progress(synsets.split(8192), "Reading tuned glosses"):
            self.glosses[part] = self.tuned.eval()(part, fast=True).half()
        self.tuned.train(self.training)

    @contextmanager
    def reading(self, synsets: Tensor) -> Iterator[None]:
        """Inside, these glosses are read anew, and the others keep the vectors they last had."""
        self._read_anew = synsets
        yield
        self._read_anew = None

    def forward(self, synsets: Tensor) -> Tensor:
        neighbours = self.neighbours[synsets].long()
        present = neighbours >= 0
        owners, near = present.nonzero()[:, 0], neighbours[present]
        n_near = present.sum(1, keepdim=True).clamp_min(1)

        def with_neighbours(own: Tensor, others: Tensor) -> Tensor:
            mean = torch.zeros_like(own).index_add_(0, owners, others) / n_near
            return torch.cat([own, mean], dim=1)

        tuned = self.tuned
        own = tuned(synsets) if tuned and tuned.is_live else self.glosses[synsets].float()
        if tuned and self._read_anew is not None and len(self._read_anew):
            (places,) = torch.isin(synsets, self._read_anew).nonzero().unbind(1)
            own = own.index_put((places,), fresh := tuned(synsets[places]))
            self.glosses[synsets[places]] = fresh.detach().half()
        glosses = with_neighbours(own, self.glosses[near].float())
        # Scaled up, since a synset's own row gets few updates to grow in.
        learned = 16 * with_neighbours(self.own(synsets), self.own(near))
        vectors = self.from_glosses(glosses)
        return normalize(vectors.float() + self.refine(vectors) + self.from_own(learned), dim=-1)
