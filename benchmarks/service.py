"""`spacy-wsd serve` beside `nlp`, on ALL's sentences, with one thread each. Writes service.json."""

import http.client
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any

import common
import spacy
import torch

N_CLIENTS, N_ALONE, N_ROUNDS = 32, 200, 3


def client(port: int) -> Callable[[str], bytes]:
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def post(text: str) -> bytes:
        connection.request("POST", "/tag", json.dumps({"text": text}).encode())
        return connection.getresponse().read()

    return post


def timed(function: Callable[..., Any], *args: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*args)
    return time.perf_counter() - start, result


def measure(port: int) -> dict[str, Any]:
    records = common.read_all()
    texts = [r.text[a:b] for r in records for a, b in pairwise([*r.sentence_starts, None])]
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd_tagger")

    def work(number: int) -> list[bytes]:
        return list(map(client(port), texts[number::N_CLIENTS]))

    def crowd() -> list[list[bytes]]:
        with ThreadPoolExecutor(N_CLIENTS) as pool:
            return list(pool.map(work, range(N_CLIENTS)))

    shares = []
    for _ in range(N_ROUNDS):
        (own, docs), (served, replies) = timed(list, nlp.pipe(texts)), timed(crowd)
        shares.append(own / served)
    pairs = [
        (doc, json.loads(replies[i % N_CLIENTS][i // N_CLIENTS])) for i, doc in enumerate(docs)
    ]
    post = client(port)
    alone = [(timed(nlp, text)[0], timed(post, text)[0]) for text in texts[:N_ALONE]]
    return {
        "hardware": common.hardware(),
        "nlp_ms": 1000 * statistics.median(own for own, _ in alone),
        "added_ms": 1000 * statistics.median(served - own for own, served in alone),
        "share_of_pipe_by_round": shares,
        "replies": len(pairs),
        "wrong_replies": sum(
            (doc.text, [s.key for s in doc._.senses])
            != (r["text"], [s["key"] for s in r["senses"]])
            for doc, r in pairs
        ),
    }


if __name__ == "__main__":
    os.environ |= common.ONE_THREAD
    torch.set_num_threads(1)
    command = [sys.executable, "-m", "spacy_wsd", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            (port,) = re.findall(r":(\d+)/", server.stderr.readline())
            common.write_json(Path(__file__).with_suffix(".json"), measure(int(port)))
        finally:
            server.terminate()
