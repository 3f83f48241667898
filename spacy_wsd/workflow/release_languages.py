"""Put what a multilingual model has learned inside the package, unless it is worse."""

from pathlib import Path

import srsly

from ..bridge.model import network_of
from ..corpora.reader import corpus_files
from ..errors import WsdError
from ..files.messages import say
from ..files.staging import digest_of, staged
from ..pipeline.loading import load_pipeline
from ..pipeline.multilingual import dump_trained, shared_synsets
from ..training.calibration import calibrate
from .release import development_scores, read_development

_PROTOTYPE_WEIGHTS = (0.0, 0.4, 0.8)


def main(model: Path, train: Path, dev: Path, output: Path) -> None:
    """Everything is chosen on the English sets in `dev`."""
    bundled = load_pipeline(None)[1].warm_up()
    nlp, tagger = load_pipeline(str(model))
    tagger.compact()
    corpora = read_development(dev)

    def scores_with(weight: float) -> dict[str, float]:
        table = shared_synsets(network_of(bundled.model), bundled.inventory, weight)
        network_of(tagger.model).synsets.table.weight.data.copy_(table)
        return development_scores(nlp, tagger, corpora)

    tried = {weight: scores_with(weight) for weight in _PROTOTYPE_WEIGHTS}
    say(f"F1 by the prototypes' weight: {tried}")
    scores = scores_with(best := max(tried, key=lambda weight: sum(tried[weight].values())))
    before = srsly.read_msgpack(output)["record"]["f1"] if output.exists() else {}
    if sum(scores.values()) < sum(before.values()):
        raise WsdError(f"The model in {output} scores {before}, and stays. This one is no better.")
    calibrate(nlp, tagger, corpora.values())
    digests = {
        name: digest_of(corpus_files(p)) for name, p in (("train", train), ("development", dev))
    }
    record = digests | {"config": nlp.config.to_str(), "f1": scores}
    with staged(output) as partial:
        partial.write_bytes(dump_trained(tagger.model, best, record))
