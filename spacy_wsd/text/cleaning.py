"""Taking away what touches or splits a word: markup, invisible marks, footnotes, line ends.

Every pattern starts at the rare character that it is about, and reaches a bounded way.
"""

import html.entities
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial

from .edits import EditedText

IsWord = Callable[[str], bool]

BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main nav ol option p pre section "
    "summary table tbody td tfoot th thead title tr ul".split()
)
_ATTRIBUTE = r"""\s++[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))"""
_TAG = (
    r"<sup\b[^<>]*+>[\s\d\[\](),*\u2020\u2013-]{1,20}+</sup>"
    r"|<(?:script|style)\b[^<>]*+>[^<]*+</(?:script|style)>|<!--[^<>]*+>"
    r"|</?[a-z][a-z\d]*+(?:[:.-][a-z\d]++)*+"
    rf"(?:{_ATTRIBUTE}(?:{_ATTRIBUTE}|\s++[a-z-]++)*+)?\s*+/?>"
    r"|\{\\[^{}]*+\}"  # subtitles' styles
    r"|\[/?(?:[biu]|url|color|size|quote|spoiler)(?:=[^][]*+)?\]"  # forums'
    r"|\x1b\[[\d;]{0,40}+[mK]"  # a terminal's colours
)
_TAGS = re.compile(rf"(?:{_TAG})+", re.IGNORECASE)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]+")
_TAG_NAME = re.compile(r"</?(\w+)")
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_ODD = re.compile(r"[^\x00-\x7f\xc0-\xff\u2010-\u2027]")
# Within a word, these are where a line may break. Between two, they stand for a space.
_BREAKS = re.compile(r"[\u200b\u2060\ufeff]+")
_STYLED_LETTER = re.compile(r".*(?:SMALL CAPITAL|(?:SQUARED|CIRCLED) LATIN CAPITAL LETTER) ([A-Z])")
_NUMBERS = r"\d{1,3}(?:[,\u2013-] ?\d{1,3}){0,9}"
_FOOTNOTE = re.compile(
    rf"\[(?:{_NUMBERS}|\^\w{{1,20}}|(?:note|nb) \d+|citation needed|edit)\]"
    r"|\[(?<=\S\[)[a-z]\](?!\w)"
    r"|[\xb9\xb2\xb3\u2070-\u2079\u2020\u2021](?<=\S.)[,\xb9\xb2\xb3\u2070-\u2079\u2020\u2021]*(?<!,)"
    r"|[\xa7\xb6](?<=[a-z].)(?!\w)"
    rf"|(?=\d)(?:(?<=[a-z]{{3}}[.,;:])|(?<=[a-z]{{3}}[.,][\"\u201d)])){_NUMBERS}(?!\S)"
)
_GLUED_NUMBER = re.compile(r"\d(?<=[a-z]{4}\d)\d?(?=[.,;:]?(?:\s|$))")
_EMPHASIS = re.compile(
    r"[*_~](?<![\w*~/].)[*_~]{0,2}(?=[^\W\d_])|[*_~](?:(?<=[^\W\d_].)|(?<=[a-z][.,!?].))[*_~]{0,2}(?![\w*~])"
    r"|`(?<![\w`].)(?=[^`'\s][^`'\n]{0,60}`(?!`))|`(?<=\w`)(?![\w`])"
)
_LINE_END = re.compile(
    r"[-\xad\u2010\u2011\xac](?<=[^\W\d_].)(?:[ \t]*+(?:\r\n?|\n)\f?[ \t]*+| )(?=[^\W\d_])"
)
_SOFT_HYPHEN = re.compile("\xad")
_DASH = r"(?:[\u2013-\u2015]|--++)"
_TOUCHING = re.compile(
    rf"(?:https?://|www\.)\S++|{_DASH}(?:(?<=[^\w\s-].)|(?<=[^\w\s-]--)|(?=[^\w\s]))"
    r"|[;!?()|\[\]](?<=[^\W\d_].)(?=[^\W\d_]{2})|[(\[](?<=[^\W\d_].)|-(?<!\S-)(?=[A-Z][a-z])"
)
_DROPPED_G = re.compile(
    r"['\u2019](?<=[a-z]in.)(?!\w)|n(?<=[a-z]{2}in)(?![\w'\u2019-])", re.IGNORECASE
)
_OPENING_QUOTE = re.compile(r"(?<!\w)['\u2018](?=\w)")
_LAST_WORD, _FIRST_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]*+\Z"), re.compile(r"[^\W\d_]{0,40}")


def clean(text: str, is_word: IsWord, *, is_english: bool) -> EditedText:
    edited = EditedText(text)
    edited.replace(_TAGS, partial(_for_tags, is_word))
    edited.replace(_CONTROLS, partial(_gap, is_word))
    edited.replace(_ENTITY, lambda m: html.unescape(f"&{m[1]};") if _is_entity(m[1]) else m[0])
    if not edited.text.isascii():
        edited.replace(_BREAKS, partial(_gap, is_word))
        edited.replace(_ODD, lambda match: _plain(match[0]))
    edited.replace(_FOOTNOTE, lambda match: " " if _before(match) and _after(match) else "")
    edited.replace(_EMPHASIS, lambda _: "")
    edited.replace(_LINE_END, partial(_for_line_end, is_word))
    edited.replace(_SOFT_HYPHEN, lambda _: "")
    edited.replace(
        _GLUED_NUMBER, lambda m: "" if _before(m).islower() and is_word(_before(m)) else m[0]
    )
    edited.replace(_TOUCHING, lambda m: m[0] if m[0][0].isalpha() else f" {m[0]} ")
    if is_english:
        edited.replace(_DROPPED_G, partial(_for_dropped_g, is_word))
    return edited


def _before(match: re.Match[str]) -> str:
    """The letters that touch a match."""
    found = _LAST_WORD.search(match.string[max(match.start() - 40, 0) : match.start()])
    return found[0] if found else ""


def _after(match: re.Match[str]) -> str:
    found = _FIRST_WORD.match(match.string, match.end())
    return found[0] if found else ""


def _gap(is_word: IsWord, match: re.Match[str]) -> str:
    """What stands for something unseen: a space between two words, and nothing within one."""
    left, right = _before(match), _after(match)
    return " " if is_word(left) and is_word(right) and not is_word(left + right) else ""


def _for_tags(is_word: IsWord, match: re.Match[str]) -> str:
    names = set(_TAG_NAME.findall(match[0].lower()))
    if names & BLOCK_TAGS:
        return "\n\n"
    return "\n" if "br" in names else _gap(is_word, match)


def _is_entity(name: str) -> bool:
    return name.startswith("#") or f"{name};" in html.entities.html5


@lru_cache(maxsize=10_000)
def _plain(character: str) -> str:
    kind, code = unicodedata.category(character), ord(character)
    is_decoration = 0x332 <= code <= 0x338 or 0xFE00 <= code <= 0xFE0F or code == 0x34F
    if (kind == "Cf" and character != "\xad") or is_decoration:
        return ""
    if letter := _STYLED_LETTER.fullmatch(unicodedata.name(character, "")):
        return letter[1].lower()
    usual = unicodedata.normalize("NFKC", character)
    is_letter = usual.isalpha() and (kind in ("Ll", "Lu") or 0x24B6 <= code <= 0x24E9)
    return usual if usual.isascii() and (is_letter or 0xFF01 <= code <= 0xFF5E) else character


def _for_line_end(is_word: IsWord, match: re.Match[str]) -> str:
    left, right = _before(match), _after(match)
    is_suspended = right in ("and", "or", "to")  # "pre- and post-war"
    is_reflowed = match[0][1:] == " "  # the line's end, if it was one, has become a space
    if match[0][0] in "\xad\xac" or (is_word(left + right) and not (is_suspended and is_reflowed)):
        return ""
    if is_suspended or is_reflowed:
        return match[0]
    return "-" if right[0].isupper() or is_word(left) else ""


def _for_dropped_g(is_word: IsWord, match: re.Match[str]) -> str:
    """Without an apostrophe, only a lower-case spelling that is no word can have lost its g."""
    is_marked = not match[0].isalpha()
    word = _before(match) + ("" if is_marked else match[0])
    if is_word(word):  # 'thin' in quotation marks is no "thing"
        is_quoted = _OPENING_QUOTE.search(match.string, max(match.start() - 200, 0), match.start())
        has_lost_g = is_marked and not is_quoted
    else:
        has_lost_g = is_marked or word.islower()
    if not (has_lost_g and is_word(word + "g")):
        return match[0]
    return ("" if is_marked else match[0]) + ("G" if word.isupper() else "g")
