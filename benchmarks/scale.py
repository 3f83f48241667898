"""How `spacy-wsd tag` scales, with one thread a process. Run it on two idle Linux cores."""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import common

N_WORDS = 100_000
RECORD_WORDS = 250


def tag(path: Path, *options: str) -> dict[str, float]:
    """Time the command from its first finished part, which leaves start-up aside."""
    output = Path(tempfile.mkdtemp(dir=path.parent)) / "out"
    command = [sys.executable, "-m", "spacy_wsd", "tag", str(path), "--format", "jsonl", *options]
    process = subprocess.Popen(
        [*command, "--output", str(output)], env=os.environ | common.ONE_THREAD
    )
    arrivals: list[float] = []
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        n_parts = len(list(output.with_name("out.parts").glob("*.part")))
        arrivals += [time.perf_counter()] * (n_parts - len(arrivals))
        time.sleep(0.05)
    if ended[1]:
        sys.exit(f"error: {' '.join(command)} failed.")
    # Parts are of like size. Each worker's first one includes its start-up.
    skipped = int(options[-1]) if options else 1
    seconds = (arrivals[-1] - arrivals[skipped - 1]) * len(arrivals) / (len(arrivals) - skipped)
    return {"seconds": seconds, "peak_mb": ended[2].ru_maxrss * 1024 / 1e6}


def main() -> None:
    words = " ".join(record.text for record in common.read_all()).split()
    with tempfile.TemporaryDirectory() as folder:
        small, large, records = (Path(folder, name) for name in ("a.txt", "b.txt", "c.jsonl"))
        small.write_text(" ".join(islice(cycle(words), N_WORDS)))
        large.write_text(" ".join(islice(cycle(words), 10 * N_WORDS)))
        stream = cycle(words)
        texts = [" ".join(islice(stream, RECORD_WORDS)) for _ in range(2 * N_WORDS // RECORD_WORDS)]
        records.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        runs = {
            "one file of 100,000 words": (N_WORDS, tag(small)),
            "one file of 1,000,000 words": (10 * N_WORDS, tag(large)),
            "records, two processes": (2 * N_WORDS, tag(records, "--n-process", "2")),
            "records, two Ray workers": (2 * N_WORDS, tag(records, "--ray", "--n-process", "2")),
            "records, one process": (2 * N_WORDS, tag(records)),
        }
    report = {
        name: {"words_per_s": n_words / run["seconds"], "peak_mb": run["peak_mb"]}
        for name, (n_words, run) in runs.items()
    }
    nlp = common.load("blank:en")
    nlp.add_pipe("wsd_tagger")
    report["records, nlp.pipe"] = {"words_per_s": common.words_per_cpu_second(nlp, texts)}
    common.write_json(Path(__file__).with_name("scale.json"), report)


if __name__ == "__main__":
    main()
