"""Whole jobs, in processes of their own, which these tests kill."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_wsd.jobs.parts import Parts

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

N_RECORDS = 160
TAG = [sys.executable, "-m", "spacy_wsd", "tag", "in.jsonl", "--format", "jsonl"]


@pytest.fixture(autouse=True)
def records(in_a_new_folder):
    words = "bank mouse plant spring bass crane match".split()
    texts = (f"The {words[i % 7]} stood by the {words[i % 5]}." for i in range(N_RECORDS))
    lines = [{"n": i, "text": text + " " * 1900} for i, text in enumerate(texts)]
    Path("in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return lines


@pytest.fixture
def undisturbed(cli):
    return cli(*TAG[3:])[1]


def wait_for_parts(process, folder, n_parts):
    while len(list(Path(folder).glob("*.part"))) < n_parts:
        assert process.poll() is None
        time.sleep(0.002)


def messages_of(process):
    lines = process.stderr.read().decode().splitlines()
    process.wait()
    return [line for line in lines if line.strip() and not line.startswith("Tagging")]


def read_shards(folder):
    return "".join(path.read_text() for path in sorted(Path(folder).iterdir()))


def test_a_job_killed_again_and_again_ends_as_if_undisturbed(cli, undisturbed):
    for n_parts, n_process in ((1, "1"), (4, "2")):
        process = subprocess.Popen([*TAG, "--output", "out", "--n-process", n_process])
        wait_for_parts(process, "out.parts", n_parts)
        workers = psutil.Process(process.pid).children()
        process.kill()
        process.wait()
        assert not Path("out").exists()
        alive = psutil.wait_procs(workers, timeout=3)[1]
        assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
    assert cli(*TAG[3:], "--output", "out")[0] == 0
    assert Path("out").read_text() == undisturbed
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out"]


def test_after_a_full_disk_only_the_same_job_goes_on(cli, undisturbed, monkeypatch):
    save, saved = Parts.save, []

    def fill_up(self, number, task, result):
        saved.append(number)
        if len(saved) == 4:
            raise OSError(28, "No space left on device")
        save(self, number, task, result)

    monkeypatch.setattr(Parts, "save", fill_up)
    Path("out").write_text("old")
    command, original = [*TAG[3:], "--output", "out"], Path("in.jsonl").read_text()
    assert cli(*command)[::2] == (1, "error: [Errno 28] No space left on device\n")
    for changed in (original.replace("bank", "sink", 1), original + '{"text": "more"}\n'):
        Path("in.jsonl").write_text(changed)
        assert "another input" in cli(*command)[2]
    Path("in.jsonl").write_text(original)
    assert Path("out").read_text() == "old"
    assert cli(*command)[0] == 0
    assert Path("out").read_text() == undisturbed
    assert saved[:6] == [0, 1, 2, 3, 3, 4]

    saved.clear()
    assert cli(*command)[0] == 1
    assert "another model" in cli(*command, "--top-k", 1)[2]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_closed_pipe_and_a_full_standard_output_end_cleanly():
    piped = subprocess.Popen([*TAG, "--n-process", "2"], stdout=-1, stderr=-1)
    with Path("/dev/full").open("wb") as full:
        filled = subprocess.Popen(TAG, stdout=full, stderr=-1)
    assert json.loads(piped.stdout.readline())["n"] == 0
    piped.stdout.close()
    assert (messages_of(piped), piped.returncode) == ([], 1)
    assert messages_of(filled) == ["error: [Errno 28] No space left on device"]


@pytest.mark.external
def test_ray_outlives_a_killed_job_and_a_killed_worker(undisturbed):
    with Path("in.jsonl").open("a") as file:
        file.write("not JSON\n")
    command = [*TAG, "--ray", "--output", "out"]
    process = subprocess.Popen(command)
    wait_for_parts(process, "out.parts", 1)
    family = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    alive = psutil.wait_procs(family, timeout=5)[1]
    assert not [p for p in alive if p.status() != "zombie" and "_Actor" in " ".join(p.cmdline())]
    assert not Path("out").exists()

    n_done = len(list(Path("out.parts").glob("*.part")))
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    wait_for_parts(process, "out.parts", n_done + 1)
    family = psutil.Process(process.pid).children(recursive=True)
    os.kill(next(p.pid for p in family if "_Actor" in " ".join(p.cmdline())), signal.SIGKILL)
    assert f"in.jsonl, line {N_RECORDS + 1}: " in process.communicate()[1]
    assert (process.returncode, read_shards("out")) == (3, undisturbed)


@pytest.mark.external
def test_ray_reads_and_writes_parquet(records, undisturbed):
    table = pa.Table.from_pylist(records, pa.schema([("n", pa.int16()), ("text", pa.string())]))
    pq.write_table(table, "in.parquet", 400, compression="none", use_dictionary=False)
    options = ["--format", "parquet", "--ray", "--n-process", "1", "--output", "out"]
    subprocess.run([*TAG[:4], "in.parquet", *options], check=True)
    assert len(list(Path("out").iterdir())) > 3
    assert pq.read_table("out").schema.field("n").type == pa.int16()
    assert pq.read_table("out").to_pylist() == list(map(json.loads, undisturbed.splitlines()))
