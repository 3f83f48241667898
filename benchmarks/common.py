"""What the benchmarks share: paths, stored answers, measured training runs and tables."""

import gzip
import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language

from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import Keys, format_keys
from spacy_wsd.corpora.records import Record
from spacy_wsd.evaluation.answers import Answers, collect_answers
from spacy_wsd.files.staging import staged

ROOT = Path(__file__).parent.parent
ASSETS, CORPUS, ANSWERS = ROOT / "assets", ROOT / "corpus", ROOT / "benchmarks" / "answers"
SETS = ("semeval2007", "senseval2", "senseval3", "semeval2013", "semeval2015")
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with staged(path) as partial:
        partial.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


def write_json(path: Path, figures: Any) -> None:
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 3))
    with staged(path) as partial:
        partial.write_text(json.dumps(rounded, indent=2) + "\n")


def answer(nlp: Language, records: Iterable[Record], path: Path) -> Answers:
    """Tag the records' instances, given their lemmas, and store the keys."""
    answers = collect_answers(nlp, nlp.pipeline[-1][1].finder, records, raw_text=False)
    write_lines(path, format_keys(answers.model))
    return answers


def read_all() -> list[Record]:
    return list(read_corpus(ASSETS / "ALL.data.xml"))


def gold_of(records: Iterable[Record]) -> Keys:
    return {item.id: item.keys for record in records for item in record.instances}


def subset(keys: Keys, names: Iterable[str]) -> Keys:
    return {name: keys[name] for name in names}


def hardware(gpu_id: int = -1) -> str:
    if gpu_id >= 0:
        return torch.cuda.get_device_name(gpu_id)
    return torch.cpu.get_capabilities().get("cpu_name") or platform.machine()


def train(config: str, overrides: dict[str, Any], folder: Path, gpu_id: int) -> dict[str, Any]:
    """Train in a process with one thread. Return what it cost, unless it went on from earlier."""
    is_new = not (folder / "run.json").exists()
    command = [sys.executable, "-m", "spacy_wsd", "train", str(ROOT / "configs" / config)]
    command += ["--output", str(folder), "--gpu-id", str(gpu_id)]
    for name, value in overrides.items():
        command += [f"--{name}", str(value) if isinstance(value, Path) else json.dumps(value)]
    process = subprocess.Popen(command, env=os.environ | ONE_THREAD)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"error: training {folder} failed.")
    progress = json.loads((folder / "run.json").read_text())
    cost = {
        "minutes": (usage.ru_utime + usage.ru_stime) / 60,
        "peak_gb": usage.ru_maxrss * 1024 / 1e9,
    }
    run = {"hardware": hardware(gpu_id), "steps": progress["step"], "dev": progress["best_score"]}
    return run | (cost if is_new else {})


def words_per_cpu_second(nlp: Language, texts: Sequence[str]) -> float:
    nlp("A first sentence loads the weights.")
    start = time.process_time()
    for _ in nlp.pipe(texts):
        pass
    return sum(len(text.split()) for text in texts) / (time.process_time() - start)


def load(model: Path | str, gpu_id: int = -1) -> Language:
    torch.set_num_threads(1)
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    return spacy.load(model)


def print_table(title: str, rows: Sequence[Sequence[Any]]) -> None:
    """As Markdown, with floats to one decimal. The first row is the header."""
    cells = [[f"{x:.1f}" if isinstance(x, float) else str(x) for x in row] for row in rows]
    lines = ["| " + " | ".join(row) + " |" for row in cells]
    print(title, "", lines[0], "|---" * len(rows[0]) + "|", *lines[1:], "", sep="\n")


def format_p(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
