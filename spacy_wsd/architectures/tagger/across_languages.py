"""Synset vectors that any language's words can be compared with."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from ...inventory import Inventory
from ...nn.ridge import regress
from .evidence import NO_ROW
from .network import Tagger

_ESTIMATE_WEIGHT = 0.5


@torch.no_grad()
def shared_synsets(network: Tagger, inventory: Inventory) -> Tensor:
    """The mean of each synset's prototypes, plus an estimate of that from its own vector.

    A synset whose English words are unambiguous has no prototype, but in another language it
    competes with those that have. The estimate, by ridge regression, puts it on a par with them.
    """
    vectors = network.synsets(torch.arange(inventory.n_synsets, device=network.device))
    if (evidence := network.evidence) is None:
        return vectors
    (senses,) = (evidence.rows != NO_ROW).nonzero().unbind(1)
    synsets = torch.tensor(inventory.sense_synsets).to(senses)[senses]
    sums = torch.zeros_like(vectors).index_add(0, synsets, evidence.vectors(evidence.rows[senses]))
    means, known = normalize(sums, dim=1), synsets.unique()
    estimates = normalize(regress(vectors[known], means[known], vectors), dim=1)
    return normalize(means + _ESTIMATE_WEIGHT * estimates, dim=1)
