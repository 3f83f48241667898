"""The tree CRF's content-word trees, drawn by displaCy."""

from html import escape
from itertools import groupby

from spacy.displacy import DependencyRenderer
from spacy.tokens import Doc

from ..annotations.senses import Annotation
from ..targets.tree import LINKERS, STRUCTURE_KEY, Parse

_OPTIONS = {"distance": 130, "word_spacing": 28, "arrow_stroke": 1.5}


def draw_trees(doc: Doc, senses: list[Annotation]) -> str:
    """Nothing, unless a tree CRF tagged the Doc."""
    if STRUCTURE_KEY not in doc.user_data or not senses:
        return ""
    parse = Parse(doc)
    units = [tuple(token.i for token in sense.tokens) for sense in senses]
    links = LINKERS[doc.user_data[STRUCTURE_KEY]](parse, units)
    drawings = []
    for _, group in groupby(range(len(units)), key=lambda i: parse.sentences[units[i][0]]):
        nodes = list(group)
        # displaCy escapes words, but neither tags nor labels.
        words = [{"text": senses[i].text, "tag": escape(senses[i].name)} for i in nodes]
        arcs = [
            {
                "start": min(i, parent) - nodes[0],
                "end": max(i, parent) - nodes[0],
                "label": escape(" ".join([relation, *function_words])),
                "dir": "left" if i < parent else "right",
            }
            for i in nodes
            for parent, relation, function_words in [links[i]]
            if nodes[0] <= parent <= nodes[-1]
        ]
        if arcs:
            svg = DependencyRenderer(_OPTIONS).render([{"words": words, "arcs": arcs}])
            drawings.append(f'<div class="wsd-tree">{svg}</div>')
    shown = " open" if len(drawings) <= 3 else ""
    summary = "<summary>Content-word trees</summary>"
    return f"<details{shown}>{summary}{''.join(drawings)}</details>\n" if drawings else ""
