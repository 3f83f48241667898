"""Speed and memory beside en_core_web_sm, Lesk and BERT-base, in one run on ALL's text.

Each measurement gets a new process. Run it on an otherwise idle Linux machine with two cores.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
SENTENCE = "They called the wedding off and sat on the bank of the river."
# How many of ALL's words each system tags; the slow ones would take hours over all of them.
N_WORDS = {
    "onnx": 30_000,
    "pytorch": 30_000,
    "en_core_web_sm": 30_000,
    "lesk": 30_000,
    "bi-encoder": 3_000,
    "cross-encoder": 60,
}
N_SENTENCES = 30

Tag = Callable[[list[str]], Any]


def load(name: str) -> Tag:
    import spacy

    if name in ("onnx", "pytorch"):
        nlp = spacy.blank("en")
        nlp.add_pipe("wsd_tagger", config={"model": {"tok2vec": {"onnx": name == "onnx"}}})
    elif name == "en_core_web_sm":
        nlp = spacy.load(name)
    else:
        import stand_ins

        return stand_ins.SYSTEMS[name]()
    return lambda texts: [len(doc) for doc in nlp.pipe(texts)]


def measure(name: str) -> dict[str, float]:
    """One pass over text that the process has not seen, so that no cache is warm."""
    import spacy  # noqa: F401

    start = time.perf_counter()
    tag = load(name)
    tag([SENTENCE])
    figures = {"first_sentence_s": time.perf_counter() - start}

    from spacy_wsd.corpora.unified import read_unified

    texts, room = [], N_WORDS[name]
    for record in read_unified(HERE.parent / "assets" / "ALL.data.xml"):
        parts = [record.text[a:b] for a, b in pairwise([*record.sentence_starts, None])]
        if kept := [part for part in parts if (room := room - len(part.split())) >= 0]:
            texts.append("".join(kept))
    n_words = sum(len(text.split()) for text in texts)
    wall, cpu = time.perf_counter(), time.process_time()
    tag(texts)
    figures["words_per_s"] = n_words / (time.perf_counter() - wall)
    figures["words_per_cpu_s"] = n_words / (time.process_time() - cpu)
    latencies = []
    for _ in range(min(N_SENTENCES, N_WORDS[name] // 60)):
        start = time.perf_counter()
        tag([SENTENCE])
        latencies.append(1000 * (time.perf_counter() - start))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    return figures | {"sentence_ms": statistics.median(latencies), "peak_mb": peak}


def in_new_process(name: str, n_threads: int) -> dict[str, float]:
    print(name, n_threads, file=sys.stderr)
    variables = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
    env = os.environ | dict.fromkeys(variables, str(n_threads))
    found = json.loads(subprocess.check_output([sys.executable, __file__, name], env=env))
    return {key: round(value, 2) for key, value in found.items()}


def main() -> None:
    report = {}
    for name in N_WORDS:
        report[name] = in_new_process(name, 1)
        report[name]["words_per_s_on_two_cores"] = in_new_process(name, 2)["words_per_s"]
    for figures in report.values():
        ratio = figures["words_per_cpu_s"] / report["en_core_web_sm"]["words_per_cpu_s"]
        figures["ratio"] = float(f"{ratio:.3g}")
    (HERE / "speed.json").write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1]))) if len(sys.argv) > 1 else main()
