"""The network of `wsd_tagger`: each target is classified on its own."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from ...nn.base import IMPOSSIBLE, Decisions, Network, log_loss
from ...nn.dropout import ByteDropout
from .corrections import Corrections
from .evidence import Evidence
from .synsets import GlossedSynsets, SynsetTable
from .tensors import TargetTensors
from .terms import TermGate

_COSINE_SCALE = 15.0
_SUPERSENSE_SCALE = 0.3
_SUPERSENSE_LOSS_WEIGHT = 0.2


class Logits(NamedTuple):
    table: Tensor  # [n_targets, most candidates + 1], with "no sense" last
    supersenses: Tensor  # [n_targets, n_supersenses]
    contexts: Tensor  # [n_targets, sense_width], of unit length
    synsets: Tensor  # [n_distinct, sense_width] of all the candidates
    rows: Tensor  # [n_candidates] in `synsets`


class Tagger(Network):
    """One softmax over a target's candidates, of every lemma, and "no sense".

    A candidate's score is the cosine of the target's and the synset's vectors, plus the
    target's logits for the candidate's supersense and spelling cues, plus a bias for its
    sense number. `temperature` calibrates the probabilities, and changes no choice.
    """

    centre: Tensor
    spread: Tensor

    def __init__(
        self,
        *,
        inventory: str,
        token_width: int,
        sense_width: int,
        n_synsets: int,
        n_supersenses: int,
        n_ranks: int,
        n_cues: int,
        n_joins: int,
        glosses: dict[str, Any] | None,
        temperature: float = 1.0,
        standardised: bool = False,
        evidence: dict[str, Any] | None = None,
        terms: dict[str, int] | None = None,
        n_corrections: int = 0,
    ) -> None:
        super().__init__()
        self.spec = {
            "inventory": inventory,
            "token_width": token_width,
            "sense_width": sense_width,
            "n_synsets": n_synsets,
            "n_supersenses": n_supersenses,
            "n_ranks": n_ranks,
            "n_cues": n_cues,
            "n_joins": n_joins,
            "glosses": glosses,
            "temperature": temperature,
            "standardised": standardised,
            "evidence": evidence,
            "terms": terms,
            "n_corrections": n_corrections,
        }
        self.register_buffer("centre", torch.zeros(token_width) if standardised else None)
        self.register_buffer("spread", torch.ones(token_width) if standardised else None)
        self.synsets = (
            GlossedSynsets(n_synsets, sense_width, **glosses)
            if glosses
            else SynsetTable(n_synsets, sense_width)
        )
        self.evidence = Evidence(sense_width, **evidence) if evidence else None
        self.terms = TermGate(sense_width, **terms) if terms else None
        self.corrections = Corrections(sense_width, n_corrections) if n_corrections else None
        self.dropout = ByteDropout(0.0)
        self.joins = nn.Embedding(n_joins, token_width, _weight=torch.zeros(n_joins, token_width))
        self.hidden = nn.Sequential(nn.Linear(token_width, sense_width), nn.GELU())
        self.project = nn.Linear(token_width + sense_width, sense_width)
        self.supersense = nn.Linear(token_width, n_supersenses)
        self.cues = nn.Linear(sense_width, n_cues)
        self.no_sense = nn.Linear(token_width + sense_width, 1)
        self.ranks = nn.Parameter(torch.zeros(n_ranks))

    @classmethod
    def migrate(cls, spec: dict[str, Any]) -> dict[str, Any]:
        """Up to format 3, a spec held training's settings too."""
        spec = deepcopy(spec)
        spec.pop("contrast", None)
        if "per_step" in (tuned := (spec["glosses"] or {}).get("tuned") or {}):
            tuned["is_live"] = bool(tuned.pop("per_step"))
            del tuned["rate_factor"]
        return spec

    @torch.no_grad()
    def start(self, rank_prior: Tensor, glosses: tuple[Tensor, Tensor] | None) -> None:
        """Set the first weights: prefer early senses, and glosses that resemble the context."""
        self.ranks.copy_(rank_prior)
        self.cues.weight.zero_()
        self.cues.bias.zero_()
        if isinstance(self.synsets, SynsetTable):
            nn.init.normal_(self.synsets.table.weight, std=0.02)
            return
        assert glosses is not None
        basis = self.synsets.start_from(*glosses)
        if basis.shape[1] == self.spec["token_width"]:
            self.project.weight.zero_()
            self.project.weight[:, : basis.shape[1]] = basis

    def standardise(self, sample: Tensor) -> None:
        """Scale token vectors from now on, since in some encoders' a few numbers dwarf the rest."""
        self.spec["standardised"] = True
        self.centre, self.spread = sample.mean(dim=0), sample.std(dim=0, correction=0) + 1e-6

    def add_evidence(self, **settings: Any) -> Evidence:
        """An empty one, in place of any other."""
        self.spec["evidence"] = settings
        self.evidence = Evidence(self.spec["sense_width"], **settings).to(self.device)
        return self.evidence

    def add_corrections(self, rows: dict[str, Tensor]) -> None:
        """`rows` has the buffers of `Corrections`, and goes after any that are there."""
        if self.corrections:
            rows = {
                k: torch.cat([v, rows[k].to(v)]) for k, v in self.corrections.state_dict().items()
            }
        self.spec["n_corrections"] = len(rows["senses"])
        self.corrections = Corrections(self.spec["sense_width"], len(rows["senses"])).to(
            self.device
        )
        self.corrections.load_state_dict(rows)

    def predict(self, vectors: Tensor, features: Sequence[TargetTensors]) -> Decisions:
        choices, probabilities = [], []
        for part in features:
            scores = self.final_scores(self.score(vectors, part), part)
            has_none = scores.softmax(dim=1)[:, -1] > 0.5
            choices.append(scores[:, :-1].argmax(dim=1).masked_fill(has_none, -1))
            table = (scores / self.spec["temperature"]).softmax(dim=1)
            probabilities.append(table[part.owners, part.positions])
        return Decisions(torch.cat(choices), torch.cat(probabilities))

    def final_scores(self, logits: Logits, part: TargetTensors) -> Tensor:
        table = self._gate_terms(logits, part) if part.terms.any() else logits.table
        return table + self.corrections(table, logits.contexts, part) if self.corrections else table

    def _gate_terms(self, logits: Logits, part: TargetTensors) -> Tensor:
        """The table, with a new score for "no sense" wherever a term is the best candidate."""
        table = logits.table.clone()
        best, positions = table[:, :-1].max(dim=1)
        (won,) = (part.terms & (part.positions == positions[part.owners])).nonzero().unbind(1)
        won = won[part.optional[part.owners[won]]]
        owners = part.owners[won]
        if self.terms is None:  # a glossary that was added before format 4
            table[owners, -1] = IMPOSSIBLE
            return table
        vectors, contexts = logits.synsets[logits.rows[won]], logits.contexts[owners]
        may_be_name = (part.supersenses[won] != self.terms.person) & part.capitals[won]
        person = logits.supersenses[owners].softmax(dim=1)[:, self.terms.person] * may_be_name
        doubt = self.terms.doubt(part.synsets[won], vectors, contexts, part.cased[won], person)
        table[owners, -1] = best[owners] + _COSINE_SCALE * doubt
        return table

    def loss(
        self, vectors: Tensor, features: Sequence[TargetTensors], contrast: float = 0.0
    ) -> dict[str, Tensor]:
        """`contrast` weighs a loss that sets the right synset against all the batch's."""
        sense_loss = kind_loss = contrast_loss = vectors.new_zeros(())
        for part in features:
            _, _, contexts, synsets, rows = logits = self.score(vectors, part)
            scores = self.final_scores(logits, part)
            gold = gold_table(scores, part)
            has_sense = ~gold[:, -1]
            sense_loss = sense_loss + log_loss(scores, gold).sum()
            kind_loss = kind_loss + supersense_loss(logits, part).sum()
            if contrast:
                cosines = _COSINE_SCALE * contexts @ synsets.T
                gold = torch.zeros_like(cosines, dtype=torch.bool)
                gold[part.owners[part.accepted], rows[part.accepted]] = True
                contrast_loss = contrast_loss + log_loss(cosines, gold)[has_sense].sum()
        n_targets = sum(len(part.joins) for part in features)
        return {
            "sense": sense_loss / n_targets,
            "supersense": kind_loss / n_targets,
            "contrast": contrast * contrast_loss / n_targets,
        }

    @torch.no_grad()
    def compact(self) -> "Tagger":
        """Replace the glosses, and the layers that read them, by the vectors they yield."""
        if isinstance(self.synsets, SynsetTable):
            return self
        synsets = torch.arange(self.spec["n_synsets"], device=self.ranks.device)
        weights = {k: v for k, v in self.state_dict().items() if not k.startswith("synsets.")}
        weights["synsets.table.weight"] = torch.cat([self.synsets(s) for s in synsets.split(8192)])
        spec: dict[str, Any] = self.spec | {"glosses": None}
        tagger = Tagger(**spec)
        tagger.load_state_dict(weights, assign=True)
        return tagger

    def score(self, vectors: Tensor, part: TargetTensors) -> Logits:
        pooled = embedding_bag(part.tokens, vectors, part.token_starts, mode="mean")
        if self.spec["standardised"]:
            pooled = (pooled - self.centre) / self.spread
        pooled = self.dropout(pooled)
        hidden = self.hidden(pooled + self.joins(part.joins))
        both = torch.cat([pooled, hidden], dim=1)
        context = normalize(self.project(both).float(), dim=1)
        synsets, rows = part.synsets.unique(return_inverse=True)
        distinct = self.synsets(synsets)
        senses = distinct.index_select(0, rows)
        supersense_scores = self.supersense(pooled).float()
        scores = (
            _COSINE_SCALE * (context.index_select(0, part.owners) * senses).sum(dim=1)
            + _SUPERSENSE_SCALE * supersense_scores[part.owners, part.supersenses]
            + self.cues(hidden)[part.owners.unsqueeze(1), part.cues].sum(dim=1)
            + self.ranks[part.ranks]
        )
        no_sense = self.no_sense(both).float()
        if self.evidence is not None:
            scores, lost = self.evidence(scores, context, part)
            no_sense = no_sense.logaddexp(lost.unsqueeze(1))
        table = scores.new_full((len(pooled), int(part.positions.max()) + 1), IMPOSSIBLE)
        table[part.owners, part.positions] = scores
        no_sense = no_sense.masked_fill(~part.optional.unsqueeze(1), IMPOSSIBLE)
        return Logits(
            torch.cat([table, no_sense], dim=1), supersense_scores, context, distinct, rows
        )


def gold_table(scores: Tensor, part: TargetTensors) -> Tensor:
    """The columns of `Logits.table` that gold accepts."""
    gold = torch.zeros_like(scores, dtype=torch.bool)
    gold[part.owners, part.positions] = part.accepted
    gold[:, -1] = ~gold.any(dim=1)
    return gold


def supersense_loss(logits: Logits, part: TargetTensors) -> Tensor:
    """For each target, weighted, and 0 if it has no sense."""
    gold = torch.zeros_like(logits.supersenses, dtype=torch.bool)
    gold[part.owners[part.accepted], part.supersenses[part.accepted]] = True
    losses = log_loss(logits.supersenses, gold).masked_fill(~gold.any(dim=1), 0)
    return _SUPERSENSE_LOSS_WEIGHT * losses
