"""A page on which each tagged word shows its sense. It has no script, and loads nothing."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files

from spacy.tokens import Doc
from spacy.util import is_in_jupyter

from ..annotations.senses import Annotation, Sense
from ..annotations.store import doc_senses
from .meanings import definitions_hint, meaning_of
from .trees import draw_trees

DOUBTFUL = 0.6
_N_RUNNERS_UP = 3
_HEAD = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Word senses</title></head><body>
"""
_KEY = (
    '<p class="wsd-key">Point at an <span class="wsd-sample">underlined</span> word, or reach it '
    'with Tab. A <span class="wsd-sample wsd-doubt">doubtful</span> one scores under '
    f"{DOUBTFUL:.0%}.</p>\n"
)


def render(docs: Doc | Iterable[Doc], *, jupyter: bool | None = None) -> str | None:
    """Return a whole HTML page, or in Jupyter display it, as `displacy.render` does.

    jupyter: whether to display; by default, if this is a notebook.
    """
    sections = (
        [(None, docs)] if isinstance(docs, Doc) else [(str(i), d) for i, d in enumerate(docs)]
    )
    if is_in_jupyter() if jupyter is None else jupyter:
        from IPython.display import HTML, display

        display(HTML("".join(_body(sections))))
        return None
    return "".join(whole_page(sections))


def whole_page(sections: Iterable[tuple[str | None, Doc]]) -> Iterator[str]:
    """A section without a title goes on from the one before."""
    yield _HEAD
    yield from _body(sections)
    yield "</body></html>\n"


def _body(sections: Iterable[tuple[str | None, Doc]]) -> Iterator[str]:
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    yield f'<div class="wsd"><style>{style}</style>{_KEY}'
    lexicons: set[str] = set()
    for title, doc in sections:
        senses = doc_senses(doc)
        for lexicon in sorted({sense.lexicon for sense in senses} - lexicons):
            lexicons.add(lexicon)
            if hint := definitions_hint(lexicon):
                before, command, after = escape(hint).split("`")
                yield f'<p class="wsd-key">{before}<code>{command}</code>{after}</p>\n'
        if title:
            yield f"<h2>{escape(title[:300])}</h2>\n"
        yield f'<div class="wsd-text" dir="auto">{"".join(_marked(doc.text, senses))}</div>\n'
        yield draw_trees(doc, senses)
    yield "</div>\n"


def _marked(text: str, senses: list[Annotation]) -> Iterator[str]:
    parts = [(place, i, sense) for i, sense in enumerate(senses) for place in sense.ranges]
    position = 0
    for (start, end), i, sense in sorted(parts, key=lambda part: part[0]):
        is_first, is_last = (start, end) == sense.ranges[0], (start, end) == sense.ranges[-1]
        classes = ["wsd-word", *["wsd-doubt"] * (sense.score < DOUBTFUL)]
        if len(sense.ranges) > 1:
            classes += [
                f"wsd-{i}",
                *["wsd-opens"] * (not is_last),
                *["wsd-closes"] * (not is_first),
            ]
            if is_first:  # the parts of a phrase with a gap light up together
                unit, active = f".wsd-{i}", f".wsd-{i}:is(:hover, :focus)"
                rule = f"{active} ~ {unit}, {unit}:has(~ {active}) {{outline: 2px solid #2a62ad}}"
                yield f"<style>{rule}</style>"
        yield escape(text[position:start])
        yield f'<span class="{" ".join(classes)}" tabindex="{0 if is_first else -1}">'
        yield f"{escape(text[start:end])}{_card(sense)}</span>"
        position = end
    yield escape(text[position:])


def _card(sense: Annotation) -> str:
    others = [other for other in sense.alternatives[:_N_RUNNERS_UP] if other.score >= 0.005]
    ids = escape(f"{sense.key} \u00b7 {sense.supersense}")
    return (
        f'<span class="wsd-card" role="tooltip"><span>{_describe(sense)}</span><small>{ids}</small>'
        + "".join(f'<span class="wsd-other">{_describe(other)}</span>' for other in others)
        + "</span>"
    )


def _describe(sense: Sense) -> str:
    return (
        f'<b class="wsd-score">{sense.score:.0%}</b><b>{escape(sense.lemma)}</b> '
        f"<small>{escape(sense.name)}</small><br>{escape(meaning_of(sense))}"
    )
