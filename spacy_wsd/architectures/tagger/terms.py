"""Whether a glossary's term is meant. The network alone would pass over most as unknown names."""

import torch
from torch import Tensor, nn

N_OTHERS = 6
# Of the contexts that mean a term, few fit it worse than this, or another sense this much better.
_LEAST_FIT, _MARGIN = -0.1, 0.15
# In capitals, it is a name if it is this likely to mean a person, and fits the term no better.
_PERSON, _NAME_FIT = 0.3, 0.1


class TermGate(nn.Module):
    """For each synset of a glossary: the senses of its word that the inventory has lost."""

    rows: Tensor  # [n_terms, N_OTHERS] in `others`
    others: Tensor  # [n_others, width], the first of which is zero
    coined: Tensor  # [n_terms] whether it is no word or name outside the glossary

    def __init__(self, width: int, *, first: int, n_terms: int, n_others: int, person: int) -> None:
        """`first` is the first glossary synset, and `person` the supersense of people."""
        super().__init__()
        self.first, self.person = first, person
        self.register_buffer("rows", torch.zeros(n_terms, N_OTHERS, dtype=torch.int32))
        self.register_buffer("others", torch.zeros(n_others, width))
        self.register_buffer("coined", torch.zeros(n_terms, dtype=torch.bool))

    def doubt(
        self, synsets: Tensor, vectors: Tensor, contexts: Tensor, is_cased: Tensor, person: Tensor
    ) -> Tensor:
        """In cosines, and positive if something else is meant. Its own capitals speak for it."""
        others = self.others[self.rows[synsets - self.first]] @ contexts.unsqueeze(2)
        bar = (others.amax(dim=(1, 2)) - _MARGIN).masked_fill(is_cased, -1).clamp_min(_LEAST_FIT)
        bar = bar.where(person <= _PERSON, bar.clamp_min(_NAME_FIT))
        return bar.masked_fill(self.coined[synsets - self.first], -1) - (vectors * contexts).sum(1)
