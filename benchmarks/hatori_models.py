"""The rows of `hatori.py`, and the runs that they take."""

from typing import Any, NamedTuple

OTHER = {"brown1": "brown2", "brown2": "brown1"}
PENALTIES = (30, 10, 3, 1, 0.3, 0.1)
SEEDS = ("", "seed1", "seed2")


class Model(NamedTuple):
    settings: dict[str, Any]
    against: str = "no-edge"
    published: tuple[str, ...] = ()  # recall on Brown-2, and on Brown-1
    tuned_as: str = ""  # the model whose penalty it takes, if it has none of its own
    extra_corpora: tuple[str, ...] = ()
    config: str = ""  # to train by `spacy-wsd train`, in place of L-BFGS


def _one_label(label: str, *published: str) -> Model:
    return Model({"edge_labels": [label]}, published=published, tuned_as="no-edge")


_NO_RELATIONS = {"relations": False}
MODELS = {
    "no-edge": Model({"edge_labels": []}, "first-sense", ("75.37", "77.06")),
    "s1-edge": _one_label("sense", "75.44", "77.10"),
    "s2-edge": _one_label("synset", "75.45", "77.12"),
    "s3-edge": _one_label("top", "75.40", "77.13"),
    "s4-edge": _one_label("supersense", "75.46", "77.15"),
    "all-edge": Model({}, published=("75.78", "77.49")),
    "all-edge-prime": Model(_NO_RELATIONS, published=("75.77", "77.45")),
    "linear": Model(_NO_RELATIONS | {"structure": "chain"}, published=("75.64", "77.32")),
    "adam": Model({}, "all-edge", config="tree_crf.cfg"),
    "written": Model({}, "all-edge", tuned_as="all-edge", extra_corpora=("written",)),
    "neural-no-edge": Model({"edge_width": 0}, "first-sense", config="neural_tree_crf.cfg"),
    "neural": Model({}, "neural-no-edge", config="neural_tree_crf.cfg"),
}
TABLE_2 = [name for name, model in MODELS.items() if model.published]
TUNED = [name for name in TABLE_2 if not MODELS[name].tuned_as]
# The bundled encoder has seen both sections, so the neural models are tested on ALL alone.
TABLE_3 = ["no-edge", "all-edge", "written", "neural-no-edge", "neural"]


class Run(NamedTuple):
    kind: str
    section: str  # that it trains on, or "both"
    # "cv" chooses the penalty, "lg" has the larger parser, and "tight" a lower tolerance.
    variant: str = ""

    def __str__(self) -> str:
        return ".".join(filter(None, self))

    @property
    def model(self) -> Model:
        return MODELS[self.kind]

    @property
    def parser(self) -> str:
        return "en_core_web_lg" if self.variant == "lg" else "en_core_web_sm"

    @property
    def seed(self) -> int:
        return SEEDS.index(self.variant) if self.variant in SEEDS else 0

    @property
    def tuning(self) -> "Run":
        """The run that chooses its penalty. For both sections, that is Brown-1's."""
        section = self.section if self.section in OTHER else "brown1"
        return Run(self.model.tuned_as or self.kind, section, "cv")


_RUNS = [Run(kind, section, "cv") for section in OTHER for kind in TUNED]
_RUNS += [Run(kind, section) for section in OTHER for kind in TABLE_2]
_RUNS += [Run(k, s, variant) for variant in (*SEEDS[1:], "lg") for s in OTHER for k in TUNED]
_RUNS += [Run("all-edge", "brown1", "tight"), *(Run("adam", section) for section in OTHER)]
_RUNS += [Run(kind, "both") for kind in TABLE_3]
RUNS = {str(run): run for run in _RUNS}
