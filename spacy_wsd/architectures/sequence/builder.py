"""The architectures of Raganato et al. (2017): `spacy-wsd.Blstm.v1` and `spacy-wsd.Seq2Seq.v1`."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from ...bridge.census import Census
from ...bridge.model import Batch, Blueprint, Encoder, SenseModel, build_sense_model
from ...errors import WsdError
from ...inventory import Inventory
from ...inventory.linking import Linked
from ...inventory.rows import UNKNOWN
from ...nn.base import Network
from .blstm import BlstmTagger
from .features import N_KINDS, UNIVERSAL_TAGS, make_steps
from .outputs import N_SHARED_ROWS, UNSEEN_SENSE
from .seq2seq import Seq2Seq, Seq2SeqInput

_MIN_WORD_COUNT = 2  # rarer words share one output


@dataclass(frozen=True)
class Outputs:
    objective: str
    output_width: int | None
    copy_unannotated: bool
    pos_loss: bool
    lex_loss: bool
    per_sentence: bool


def configure_outputs(
    objective: Literal["candidates", "full"] = "candidates",
    output_width: int | None = None,
    copy_unannotated: bool = False,
    pos_loss: bool = False,
    lex_loss: bool = False,
    per_sentence: bool = False,
) -> Outputs:
    """The output layers and losses of a sequence model.

    objective: a softmax over a word's candidates, or the paper's over all words and senses.
    output_width: factors the output layer through this width, which makes it smaller.
    copy_unannotated: an unannotated word predicts itself, as in the paper, instead of nothing.
    pos_loss, lex_loss: also predict each word's part of speech, and its supersense.
    per_sentence: losses are means over sentences, not words. Adadelta is slow on small gradients.
    """
    if objective not in ("candidates", "full"):
        raise WsdError(f'objective is "candidates" or "full", but got {objective!r}.')
    return Outputs(objective, output_width, copy_unannotated, pos_loss, lex_loss, per_sentence)


def build_blstm(
    tok2vec: Encoder,
    outputs: Outputs,
    width: int = 256,
    depth: int = 2,
    attention: bool = True,
    rate_factor: float = 1.0,
) -> SenseModel:
    """`depth` bidirectional LSTM layers of `width` units each way, for `wsd_tagger`."""
    _check_positive(width=width, depth=depth)
    shape = {"width": width, "depth": depth, "attention": attention}
    blueprint = _Blueprint(BlstmTagger, shape, outputs)
    return build_sense_model(tok2vec, blueprint, identity="Blstm", rates={"": rate_factor})


def build_seq2seq(
    tok2vec: Encoder,
    outputs: Outputs,
    width: int = 256,
    depth: int = 1,
    decoder_depth: int = 1,
    label_width: int = 64,
    attention: bool = True,
    beam_size: int = 4,
    rate_factor: float = 1.0,
) -> SenseModel:
    """An encoder of `depth` bidirectional layers, and a decoder that reads its own labels.

    decoder_depth: the decoder's bidirectional layers, before its forward one.
    beam_size: 1 decodes greedily. It can be changed after training.
    """
    sizes = {"width": width, "depth": depth, "decoder_depth": decoder_depth}
    _check_positive(**sizes, label_width=label_width, beam_size=beam_size)
    shape = sizes | {"label_width": label_width, "attention": attention}
    blueprint = _Seq2SeqBlueprint(Seq2Seq, shape, outputs, beam_size)
    return build_sense_model(tok2vec, blueprint, identity="Seq2Seq", rates={"": rate_factor})


def _check_positive(**settings: int) -> None:
    for name, value in settings.items():
        if value < 1:
            raise WsdError(f"{name} is at least 1, but got {value}.")


@dataclass
class _Blueprint(Blueprint):
    network_type: Any
    shape: dict[str, Any]
    outputs: Outputs

    def __post_init__(self) -> None:
        self.loss_weights = {"per_sentence": self.outputs.per_sentence}

    def build(self, census: Census, token_width: int) -> Network:
        inventory, outputs = census.inventory, self.outputs
        all_words = census.senseless_words + census.unannotated_words
        common = [word for word, count in all_words.items() if count >= _MIN_WORD_COUNT]
        words = np.sort(np.array(common, dtype=np.uint64).view(np.int64))
        copied = all_words if outputs.copy_unannotated else census.senseless_words
        synsets = np.unique(inventory.sense_synsets[census.senses > 0])
        synset_rows = np.full(inventory.n_synsets, UNSEEN_SENSE)
        synset_rows[synsets] = N_SHARED_ROWS + np.arange(len(synsets))
        tasks = {"pos": len(UNIVERSAL_TAGS)} if outputs.pos_loss else {}
        tasks |= {"lex": len(inventory.supersenses) + 1} if outputs.lex_loss else {}
        network = self.network_type(
            inventory=inventory.fingerprint,
            token_width=token_width,
            **self.shape,
            outputs={
                "output_width": outputs.output_width,
                "full_softmax": outputs.objective == "full",
                "n_senses": len(inventory.keys),
                "n_synsets": len(synsets),
                "n_words": len(words),
                "n_kinds": N_KINDS,
                "auxiliary": tasks,
            },
        )
        entries = inventory.sense_entries
        network.outputs.start(
            words=torch.as_tensor(words),
            word_counts=torch.tensor([copied[word] for word in words.view(np.uint64).tolist()]),
            sense_rows=torch.as_tensor(synset_rows[inventory.sense_synsets]),
            sense_counts=torch.as_tensor(census.senses),
            entry_counts=torch.as_tensor(np.bincount(entries, census.senses)[entries]),
            back_off=torch.as_tensor(np.log(inventory.zipf_shares)),
        )
        return network

    def featurise(self, batch: Batch, network: Network) -> Any:
        return make_steps(batch, network.device, copy_unannotated=self.outputs.copy_unannotated)

    def relink(
        self, weights: dict[str, Tensor], spec: dict[str, Any], known: Inventory, linked: Linked
    ) -> Inventory:
        """A sense takes its synset's output. A word with none trained backs off to the tiers."""
        inventory = linked.inventory
        inventory = replace(inventory, synset_supersenses=inventory.synset_supersenses.clip(0))
        synset_rows = np.full(known.n_synsets, UNSEEN_SENSE, dtype=np.int32)
        synset_rows[known.sense_synsets] = weights["outputs.sense_rows"].numpy()
        rows = synset_rows[np.array(linked.sources)[inventory.sense_synsets]]
        is_seen = np.bincount(inventory.sense_entries, rows != UNSEEN_SENSE) > 0
        same = [known.sense_ids.get(key, UNKNOWN) for key in inventory.keys]
        weights |= {
            "outputs.sense_rows": torch.as_tensor(rows),
            "outputs.entry_counts": torch.as_tensor(2 * is_seen[inventory.sense_entries]).byte(),
            "outputs.back_off": torch.as_tensor(np.log(inventory.zipf_shares)).float(),
            "outputs.sense_biases.weight": pad(
                weights["outputs.sense_biases.weight"], (0, 0, 0, 1)
            )[same],
        }
        spec["outputs"] = spec["outputs"] | {"n_senses": len(inventory.keys)}
        return inventory


@dataclass
class _Seq2SeqBlueprint(_Blueprint):
    beam_size: int

    def featurise(self, batch: Batch, network: Network) -> Seq2SeqInput | None:
        parts = super().featurise(batch, network)
        return Seq2SeqInput(parts, self.beam_size) if parts else None
