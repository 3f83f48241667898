"""Put what a multilingual student has learned inside the package, unless it is worse."""

from pathlib import Path

import srsly
import torch

from ..bridge.model import network_of
from ..corpora.reader import corpus_files
from ..errors import WsdError
from ..files.messages import say
from ..files.staging import digest_of, staged
from ..pipeline.loading import load_pipeline
from ..pipeline.multilingual import dump_trained
from ..pipeline.shipped import bundled_synsets
from ..training.calibration import calibrate
from .release import development_scores, for_calibration, read_development


def main(model: Path, dev: Path, output: Path) -> None:
    """Everything is chosen on the English sets in `dev`."""
    nlp, tagger = load_pipeline(str(model))
    network, shared = network_of(tagger.warm_up().model), bundled_synsets(tagger.inventory)
    if not torch.allclose(network.synsets.table.weight, shared, atol=0.01):
        raise WsdError(f"{model} has other synset vectors than the bundled model. Distil it again.")
    tagger.compact()
    corpora = read_development(dev)
    scores = development_scores(nlp, tagger, corpora)
    say(f"F1 on the development sets: {scores}")
    before = srsly.read_msgpack(output)["record"]["f1"] if output.exists() else {}
    if sum(scores.values()) < sum(before.values()):
        raise WsdError(f"The model in {output} scores {before}, and stays. This one is no better.")
    record = {
        "distillation": nlp.meta.get("wsd_distillation"),
        "development": digest_of(corpus_files(dev)),
        "temperature": calibrate(nlp, tagger, for_calibration(corpora)),
        "f1": scores,
    }
    with staged(output) as partial:
        partial.write_bytes(dump_trained(tagger.model, record))
