"""Draw the docs' two plots, from the stored answers and from speed.json."""

import json

import accuracy
import numpy as np
from common import ANSWERS, ASSETS, ROOT
from matplotlib.figure import Figure

from spacy_wsd.corpora.keys import read_keys
from spacy_wsd.evaluation.scores import score

IMAGES = ROOT / "docs" / "images"
BLUE, GREY = "#2a62ad", "#666666"
# A label, its answers and its entry in speed.json.
OURS = [("spacy-wsd", "bundled", "onnx"), ("on PyTorch", "pytorch", "pytorch")]
THEIRS = [("BEM", "bem", "bi-encoder"), ("GlossBERT", "glossbert", "cross-encoder")]


def accuracy_against_speed() -> None:
    gold, speed = (
        read_keys(ASSETS / "ALL.gold.key.txt"),
        json.loads((ROOT / "benchmarks" / "speed.json").read_text()),
    )
    figure = Figure((7, 3.8), layout="constrained")
    axes = figure.subplots()
    series = {
        "Measured": (OURS, ANSWERS / "ALL.{}.key.txt.gz", {"c": BLUE}),
        "Published F1; speed of a BERT-base stand-in": (
            THEIRS,
            ASSETS / "{}.ALL.key.txt",
            {"c": "white", "edgecolors": GREY},
        ),
    }
    for label, (systems, pattern, style) in series.items():
        xs = [speed[entry]["words_per_cpu_s"] for _, _, entry in systems]
        ys = [
            score(gold, read_keys(pattern.with_name(pattern.name.format(file)))).f1
            for _, file, _ in systems
        ]
        axes.scatter(xs, ys, s=60, label=label, zorder=3, **style)
        for (name, _, entry), x, y in zip(systems, xs, ys, strict=True):
            offset = {"pytorch": (-8, -15), "onnx": (12, 8)}.get(entry, (0, 8))
            axes.annotate(name, (x, y), offset, textcoords="offset points", ha="center")
    first_sense = score(gold, read_keys(ANSWERS / "ALL.first-sense.key.txt.gz")).f1
    axes.axhline(first_sense, c=GREY, lw=1, ls=":", label="WordNet's first sense")
    axes.axvline(
        speed["en_core_web_sm"]["words_per_cpu_s"],
        c=GREY,
        lw=1,
        ls="--",
        label="Speed of en_core_web_sm",
    )
    axes.set(xscale="log", xlabel="Words per CPU second", ylabel="F1 on ALL", ylim=(64, 87))
    axes.margins(x=0.1)
    axes.legend(loc=(0.02, 0.12), frameon=False)
    figure.savefig(IMAGES / "accuracy-speed.png", dpi=110)


def precision_against_coverage() -> None:
    scores, right = accuracy.confidence()
    figure = Figure((6, 3.6), layout="constrained")
    axes = figure.subplots()

    def point(threshold: float) -> tuple[float, float]:
        return 100 * (scores >= threshold).mean(), 100 * right[scores >= threshold].mean()

    axes.plot(*zip(*map(point, np.quantile(scores, np.arange(0, 0.98, 0.01))), strict=True), c=BLUE)
    for threshold in (0.5, 0.7, 0.9):
        axes.plot(*point(threshold), "o", c=BLUE)
        axes.annotate(
            f"threshold {threshold}", point(threshold), (5, 5), textcoords="offset points"
        )
    axes.set(xlabel="Ambiguous words of ALL that are kept (%)", ylabel="Right among those (%)")
    axes.grid(alpha=0.3)
    figure.savefig(IMAGES / "precision-coverage.png", dpi=110)


if __name__ == "__main__":
    accuracy_against_speed()
    precision_against_coverage()
