"""What the tagger reads of its targets."""

from typing import NamedTuple

from torch import Tensor


class TargetTensors(NamedTuple):
    """Some targets and, target after target, their candidates."""

    tokens: Tensor  # the token rows of each target in turn
    token_starts: Tensor  # [n_targets] where each target begins in `tokens`
    joins: Tensor  # [n_targets]
    optional: Tensor  # [n_targets] whether "no sense" is an answer
    owners: Tensor  # [n_candidates] the target
    positions: Tensor  # [n_candidates] the place among that target's candidates
    senses: Tensor  # [n_candidates]
    readings: Tensor  # [n_candidates] counts the runs of one target and one entry
    terms: Tensor  # [n_candidates] whether it is a glossary's, and the word no function word
    capitals: Tensor  # [n_candidates] whether the text has any
    cased: Tensor  # [n_candidates] whether its lemma has the same ones
    synsets: Tensor  # [n_candidates]
    supersenses: Tensor  # [n_candidates]
    ranks: Tensor  # [n_candidates] part of speech and sense number, as one id
    cues: Tensor  # [n_candidates, 3]
    accepted: Tensor  # [n_candidates] gold; a target that accepts none has no sense
