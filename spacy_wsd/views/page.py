"""A page on which each tagged word shows its sense. It is one file, and loads nothing.

Words carry their sense's name, so the page can be read without scripts. The rest of each card is
packed data, which `page.js` unpacks.
"""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from importlib.resources import files
from itertools import pairwise

from spacy.tokens import Doc
from spacy.util import is_in_jupyter

from ..annotations.senses import Annotation
from ..annotations.store import doc_senses
from ..inventory.lexicon import definitions_hint
from .trees import draw_trees

DOUBTFUL = 0.6
_N_RUNNERS_UP, _LEAST_RUNNER_UP = 2, 0.2
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_HEAD = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{}">
<title>Word senses</title></head><body class="wsd-page">
"""
_KEY = (
    '<p class="wsd-note">Point at an underlined word, tap it, or reach it with Tab. An amber one '
    f"scores under {DOUBTFUL:.0%}.</p>\n"
)


@cache
def assets() -> tuple[str, str]:
    """The style and the script that the reading page shares."""
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    return style, script


def security_policy(script: str) -> str:
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return f"{_POLICY}; script-src 'sha256-{digest}'"


def _script() -> str:
    body = assets()[1] + files(__package__).joinpath("saved.js").read_text("utf-8")
    return f"{{{body}}}"  # a notebook may run it several times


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
    yield _HEAD.format(security_policy(_script()))
    yield from _body(sections)
    yield "</body></html>\n"


def _body(sections: Iterable[tuple[str | None, Doc]]) -> Iterator[str]:
    yield f'<div class="wsd"><style>{assets()[0]}</style><main>{_KEY}'
    lexicons: set[str] = set()
    numbers: dict[str, int] = {}  # of the senses that the page has described
    titles: list[str] = []
    for title, doc in sections:
        senses = doc_senses(doc)
        for lexicon in sorted({sense.lexicon for sense in senses} - lexicons):
            lexicons.add(lexicon)
            if hint := definitions_hint(lexicon):
                before, command, after = escape(hint).split("`")
                yield f'<p class="wsd-note">{before}<code>{command}</code>{after}</p>\n'
        if title:
            titles.append(escape(title[:300]))
            yield f'<h2 id="d{len(titles)}">{titles[-1]}</h2>\n'
        marked, cards = "".join(_marked(doc.text, senses)), _cards(senses, numbers)
        yield f'<div class="wsd-text" dir="auto" data-cards="{cards}">{marked}</div>\n'
        yield draw_trees(doc, senses)
    yield "</main>"
    if len(titles) > 1:  # the style puts it first
        items = "".join(
            f'<li><a href="#d{i}">{title}</a></li>' for i, title in enumerate(titles, 1)
        )
        yield f"<nav><details{' open' * (len(titles) <= 12)}><summary>Contents</summary>"
        yield f"<ol>{items}</ol></details></nav>"
    yield f"<script>{_script()}</script></div>\n"


def _places(senses: list[Annotation]) -> list[tuple[tuple[int, int], int]]:
    return sorted((place, i) for i, sense in enumerate(senses) for place in sense.ranges)


def _marked(text: str, senses: list[Annotation]) -> Iterator[str]:
    position = 0
    for (start, end), i in _places(senses):
        name, tag = senses[i].name, "u" if senses[i].score < DOUBTFUL else "i"
        title = name if re.fullmatch(r"[\w.-]+", name) else f'"{escape(name)}"'
        yield f"{escape(text[position:start], False)}<{tag} title={title}>"
        yield f"{escape(text[start:end], False)}</{tag}>"
        position = end
    yield escape(text[position:], False)


def _cards(senses: list[Annotation], numbers: dict[str, int]) -> str:
    """What the script needs, in columns, which compress best. A sense is described only once."""
    new, shown, scores = [], [], []
    for sense in senses:
        others = [s for s in sense.alternatives[:_N_RUNNERS_UP] if s.score >= _LEAST_RUNNER_UP]
        scores.append([round(100 * s.score) for s in (sense, *others)])
        for own in (sense, *others):
            shown.append(numbers.get(own.key, -1))  # -1 is the next new one
            if own.key not in numbers:
                numbers[own.key] = len(numbers)
                is_plain = own is sense and own.name.partition(".")[0] == own.lemma
                lemma = "" if is_plain else own.lemma  # the mark's title tells it
                new.append([lemma, own.cefr or "", own.meaning])
    steps = [i - before for (_, before), (_, i) in pairwise([(None, 0), *_places(senses)])]
    data = json.dumps([shown, scores, steps, *zip(*new, strict=True)], separators=(",", ":"))
    return base64.b64encode(gzip.compress(data.encode(), mtime=0)).decode()
