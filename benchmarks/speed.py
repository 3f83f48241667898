"""Speed and memory of the bundled model beside en_core_web_sm, on ALL's text and one thread.

Each measurement gets a new process. Run it on an otherwise idle Linux machine.
"""

import json
import os
import platform
import resource
import statistics
import subprocess
import sys
import time
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language

    from spacy_wsd.corpora.records import Record

CORPUS = Path(__file__).parent.parent / "assets" / "ALL.data.xml"
PIPELINES = ("wsd_tagger", "en_core_web_sm")
SENTENCE = "They called the wedding off and sat on the bank of the river."
N_ROUNDS = 3


def load(name: str) -> "Language":
    import spacy

    if name == "wsd_tagger":
        nlp = spacy.blank("en")
        nlp.add_pipe(name)
    else:
        nlp = spacy.load(name)
    nlp(SENTENCE)
    return nlp


def records() -> list["Record"]:
    from spacy_wsd.corpora.unified import read_unified

    return list(read_unified(CORPUS))


def start_up(name: str) -> dict[str, float]:
    start = time.perf_counter()
    import spacy  # noqa: F401

    imported = time.perf_counter()
    load(name)
    return {"import_spacy_s": imported - start, "first_sentence_s": time.perf_counter() - imported}


def throughput(name: str, unit: str) -> dict[str, float]:
    """One pass over text that the process has not seen, so that no cache is warm."""
    nlp = load(name)
    texts = [
        record.text[start:end]
        for record in records()
        for start, end in pairwise(
            [*(record.sentence_starts if unit == "sentences" else [0]), None]
        )
    ]
    start_time = time.process_time()
    for _ in nlp.pipe(texts):
        pass
    seconds = time.process_time() - start_time
    return {"words_per_cpu_s": sum(len(text.split()) for text in texts) / seconds}


def long_document(n_words: str) -> dict[str, float]:
    nlp = load("wsd_tagger")
    words = [word for record in records() for word in record.text.split()]
    text = " ".join(islice(cycle(words), int(n_words)))
    start = time.process_time()
    last = nlp(text)._.senses[-1]
    return {
        "cpu_s": time.process_time() - start,
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6,
        "characters_after_last_sense": len(text) - last.ranges[-1][1],
    }


def measure(*task: str) -> dict[str, float]:
    print(*task, file=sys.stderr)
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    command = [sys.executable, __file__, *task]
    return json.loads(subprocess.check_output(command, env=os.environ | one_thread))


def compare(task: str, *args: str) -> dict[str, dict[str, float]]:
    """Medians of some rounds, in each of which the pipelines take turns."""
    rounds = [{name: measure(task, name, *args) for name in PIPELINES} for _ in range(N_ROUNDS)]
    return {
        name: {key: statistics.median(r[name][key] for r in rounds) for key in rounds[0][name]}
        for name in PIPELINES
    }


def main() -> None:
    report: dict[str, Any] = {"machine": f"{platform.machine()}, {os.cpu_count()} cores"}
    for unit in ("documents", "sentences"):
        result = compare("throughput", unit)
        ours, theirs = (result[name]["words_per_cpu_s"] for name in PIPELINES)
        report[unit] = result | {"ratio": ours / theirs}
    report["start_up"] = compare("start_up")
    sizes = {n_words: measure("long_document", n_words) for n_words in ("10000", "100000")}
    report["long_document"] = sizes | {"ratio": sizes["100000"]["cpu_s"] / sizes["10000"]["cpu_s"]}
    rounded = json.loads(json.dumps(report), parse_float=lambda text: round(float(text), 2))
    print(json.dumps(rounded, indent=2))


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        tasks: dict[str, Any] = {f.__name__: f for f in (start_up, throughput, long_document)}
        print(json.dumps(tasks[sys.argv[1]](*sys.argv[2:])))
