"""CoNLL-U: sentences as Docs with the same tokens, and Docs as sentences."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

import conllu
from conllu.exceptions import ParseException
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from ..files.text import MAX_RECORD, Problem
from ..text.sentences import sentence_starts

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


def read_sentences(lines: Iterable[str], name: str) -> Iterator[tuple[int, Any] | Problem]:
    """Yield each sentence's first line number and its `conllu.TokenList`, with its `lines`."""
    for is_blank, group in groupby(enumerate(lines, 1), key=lambda pair: pair[1].isspace()):
        block: list[tuple[int, str]] = []
        size = 0
        for number, line in group:
            size += len(line)
            block += [(number, line.rstrip("\r\n"))] if not block or size <= MAX_RECORD else []
        if not is_blank:
            yield _parse(block, name, size)


def _parse(block: list[tuple[int, str]], name: str, size: int) -> tuple[int, Any] | Problem:
    first = block[0][0]
    if size > MAX_RECORD:
        return Problem(f"{name}, line {first}", f"is over the limit of {MAX_RECORD:,} characters.")
    for number, line in block:
        cells = line.rstrip("\t ").split("\t")
        if not line.startswith("#") and (len(cells) != len(COLUMNS) or not cells[1].strip()):
            return Problem(f"{name}, line {number}", "expected 10 columns with tabs between them.")
    try:
        (sentence,) = conllu.parse("\n".join(line for _, line in block))
    except (ParseException, ValueError) as error:
        return Problem(f"{name}, line {first}", f"is not a CoNLL-U sentence ({error}).")
    if [word["id"] for word in words_of(sentence)] != list(range(1, len(words_of(sentence)) + 1)):
        return Problem(f"{name}, line {first}", "its ids don't count from 1. Is a line missing?")
    sentence.lines = [line for _, line in block]  # type: ignore[attr-defined]
    return first, sentence


def words_of(sentence: Any) -> list[Any]:
    """Without multiword tokens' own rows, and empty nodes."""
    return [word for word in sentence if isinstance(word["id"], int)]


def to_doc(vocab: Vocab, sentence: Any) -> Doc:
    def has_space(row: Any) -> bool:
        return (row["misc"] or {}).get("SpaceAfter") != "No"

    words = words_of(sentence)
    forms, spaces = [word["form"] for word in words], list(map(has_space, words))
    for row in sentence:
        if isinstance(row["id"], tuple) and row["id"][1] == "-" and row["id"][2] <= len(words):
            start, end = row["id"][0] - 1, row["id"][2]
            is_glued = "".join(forms[start:end]) == row["form"]  # "don't", but not "du"
            spaces[start:end] = [not is_glued] * (end - start - 1) + [has_space(row)]
    return Doc(vocab, words=forms, spaces=[*spaces[:-1], False][: len(forms)])


def from_doc(doc: Doc, offset: int) -> Iterator[tuple[Any, list[Token]]]:
    """Yield each sentence with its words' tokens. `TokenRange` counts characters from `offset`."""
    has_sentences = doc.has_annotation("SENT_START")
    starts = [span.start for span in doc.sents] if has_sentences else sentence_starts(doc)
    for start, end in pairwise([*starts, len(doc)]):
        if tokens := [token for token in doc[start:end] if not token.is_space]:
            ids = {token.i: i for i, token in enumerate(tokens, 1)}
            rows = [conllu.Token(_row(token, ids, offset)) for token in tokens]
            text = " ".join(doc[start:end].text.split())
            yield conllu.TokenList(rows, conllu.Metadata(text=text)), tokens


def _row(token: Token, ids: dict[int, int], offset: int) -> dict[str, Any]:
    start, doc = offset + token.idx, token.doc
    misc = {"TokenRange": f"{start}:{start + len(token)}"}
    if not token.whitespace_ and token.i + 1 < len(doc) and not doc[token.i + 1].is_space:
        misc = {"SpaceAfter": "No"} | misc
    head = next((ids[t.i] for t in token.ancestors if t.i in ids), 0) if token.dep else None
    form, lemma = (" ".join(text.split()) for text in (token.text, token.lemma_))
    relation = "root" if head == 0 else token.dep_
    texts = (text or None for text in (form, lemma, token.pos_, token.tag_, str(token.morph)))
    return dict(
        zip(COLUMNS, [ids[token.i], *texts, head, relation or None, None, misc], strict=True)
    )
