"""Rewrite SemEval-2007 task 7, the coarse-grained test set, in the unified format.

A gold line lists the whole right cluster, in WordNet 2.1's keys. Nearly all are also 3.0's.
"""

from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, fromstring, indent

from ..corpora.keys import format_keys
from ..files.staging import staged
from ..files.text import read_lines

POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


def add_words(sentence: Element, text: str | None) -> None:
    for word in (text or "").split():
        SubElement(sentence, "wf").text = word


def main(assets: Path, corpus: Path) -> None:
    root = Element("corpus", lang="en")
    for old_text in fromstring("".join(read_lines(assets / "eng-coarse-all-words.xml"))):
        text = SubElement(root, "text", old_text.attrib)
        for old in old_text:
            sentence = SubElement(text, "sentence", old.attrib)
            add_words(sentence, old.text)
            for instance in old:
                attributes = instance.attrib | {"pos": POS[instance.attrib["pos"]]}
                SubElement(sentence, "instance", attributes).text = instance.text
                add_words(sentence, instance.tail)
    indent(root)
    with staged(corpus / "coarse.data.xml") as partial:
        ElementTree(root).write(partial, encoding="utf-8")
    rows = [line.partition("!!")[0].split() for line in read_lines(assets / "dataset21.test.key")]
    gold = {row[1]: tuple(map(str.lower, row[2:])) for row in rows if row}
    with staged(corpus / "coarse.gold.key.txt") as partial:
        partial.write_text("".join(format_keys(gold)), "utf-8")
