"""Put what a multilingual model has learned inside the package, unless it is worse."""

from pathlib import Path

import srsly

from ..bridge.model import network_of
from ..corpora.reader import corpus_files
from ..errors import WsdError
from ..files.messages import say
from ..files.staging import digest_of, staged
from ..pipeline.loading import load_pipeline
from ..pipeline.multilingual import dump_trained
from ..pipeline.shipped import bundled_synsets
from ..training.calibration import calibrate
from .release import development_scores, read_development


def main(model: Path, train: Path, dev: Path, output: Path) -> None:
    """Everything is chosen on the English sets in `dev`."""
    nlp, tagger = load_pipeline(str(model))
    tagger.compact()
    network_of(tagger.model).synsets.table.weight.data.copy_(bundled_synsets(tagger.inventory))
    corpora = read_development(dev)

    scores = development_scores(nlp, tagger, corpora)
    say(f"F1 on the development sets: {scores}")
    before = srsly.read_msgpack(output)["record"]["f1"] if output.exists() else {}
    if sum(scores.values()) < sum(before.values()):
        raise WsdError(f"The model in {output} scores {before}, and stays. This one is no better.")
    calibrate(nlp, tagger, corpora.values())
    digests = {
        name: digest_of(corpus_files(p)) for name, p in (("train", train), ("development", dev))
    }
    record = digests | {"config": nlp.config.to_str(), "f1": scores}
    with staged(output) as partial:
        partial.write_bytes(dump_trained(tagger.model, record))
