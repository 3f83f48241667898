"""The tree CRF's tagging time beside its parser's, and by sentence length, on one thread."""

import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import common
import typer
from spacy.tokens import Doc

LENGTHS = (20, 200, 2000)


def cpu_seconds(pipe: Any, docs: list[Any]) -> tuple[float, list[Doc]]:
    start = time.process_time()
    done = list(pipe.pipe(docs, batch_size=8))
    return time.process_time() - start, done


def main(model: Path = common.ROOT / "training/hatori/adam.brown1/model-best") -> None:
    texts = [record.text for record in common.read_all()]
    nlp, parser = common.load(model), common.load("en_core_web_sm")
    crf, _ = nlp.get_pipe("wsd_tree_crf"), nlp("A first sentence loads the weights.")
    parsing, docs = cpu_seconds(parser, texts)
    report = {"crf_s": cpu_seconds(crf, docs)[0], "en_core_web_sm_s": parsing}
    tokens = [token for doc in docs for token in doc if token.is_alpha]
    for length in LENGTHS:
        # Each word hangs from the one before it, which makes the deepest tree there is.
        stream, sentences = cycle(tokens), []
        for _ in range(10_000 // length):
            words, tags, pos, lemmas = zip(
                *((t.text, t.tag_, t.pos_, t.lemma_) for t in islice(stream, length)), strict=True
            )
            parse = {"heads": [0, *range(length - 1)], "deps": ["ROOT", *["dep"] * (length - 1)]}
            sentences.append(
                Doc(nlp.vocab, list(words), tags=tags, pos=pos, lemmas=lemmas, **parse)
            )
        seconds, done = cpu_seconds(crf, sentences)
        assert all(0 <= sense.score <= 1 for doc in done for sense in doc._.senses)
        report[f"10,000 words in sentences of {length}"] = seconds
    common.write_json(Path(__file__).with_name("crf_speed.json"), report)


if __name__ == "__main__":
    typer.run(main)
