"""Counts as a bar chart."""

from pathlib import Path

from ..files.staging import staged
from .study import Counts

_MOST_SENSES, _MOST_GROUPS = 20, 10


def draw_counts(counts: Counts, path: Path) -> None:
    """The commonest senses, per million words, with a bar for each of the largest groups."""
    import matplotlib
    from matplotlib.figure import Figure

    rows = sorted(counts.senses, key=lambda row: -counts.senses[row].total())[:_MOST_SENSES]
    groups = sorted(group for group, _ in counts.words.most_common(_MOST_GROUPS))
    with matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        figure = Figure((8, 1.5 + len(rows) * (0.2 + 0.12 * len(groups))), layout="constrained")
        axes, height = figure.subplots(), 0.8 / max(len(groups), 1)
        bars = [
            axes.barh(
                [j + i * height for j in range(len(rows))],
                [counts.per_million(row, group) for row in rows],
                height,
                align="edge",
            )
            for i, group in enumerate(groups)
        ]
        axes.set_yticks(
            [j + 0.4 for j in range(len(rows))], [f"{row[0]} ({row[3]})" for row in rows]
        )
        axes.invert_yaxis()
        axes.set_xlabel("Uses per million words")
        if any(groups):
            figure.legend(bars, groups, loc="outside upper center", ncols=3)  # type: ignore[call-overload]
        with staged(path) as partial:
            figure.savefig(partial)
