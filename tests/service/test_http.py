import json
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import documents
import httpx
import pytest

from spacy_wsd.service import guard
from spacy_wsd.service.lanes import Lane

TEXT = "They called the wedding off and sat on the bank of the river."


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        yield client


def senses(client, **request):
    return client.post("/tag", json=request).raise_for_status().json()["senses"]


def test_a_reply_is_a_jsonl_record_with_definitions(client, bundled):
    found = senses(client, text=TEXT)
    for sense in found:
        assert all(s.pop("definition") is None for s in (sense, *sense["alternatives"]))
    assert found == [sense.to_dict() for sense in bundled(TEXT)._.senses]
    records = client.post("/tag", json={"texts": ["A dog.", "", TEXT]}).json()["records"]
    assert [(r["text"], len(r["senses"])) for r in records] == [
        ("A dog.", 1),
        ("", 0),
        (TEXT, len(found)),
    ]


def test_settings_hold_for_their_own_request_alone(client):
    def ask(i):
        word = ["bank", "spring", "crane"][i % 3]
        (sense,) = senses(
            client,
            text=f"{'so ' * i}{word}",
            top_k=1 + i % 4,
            targets=[{"start": 3 * i, "end": 3 * i + 4}],
        )
        return sense["lemma"].lower() == word, len(sense["alternatives"])

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, range(48))) == [(True, i % 4) for i in range(48)]
    assert [s["text"] for s in senses(client, text=TEXT, threshold=0.995)] == ["river"]
    coarse, fine = (
        senses(client, text="She ran the firm.", level=level)[0] for level in ("meaning", "sense")
    )
    assert coarse["score"] >= fine["score"]


def test_offsets_as_javascript_counts_them(client):
    body = json.dumps(
        {
            "text": "\U0001f600\ud83d dog \U0001f600 cat",
            "offsets": "utf-16",
            "targets": [{"start": 11, "end": 14}],
        }
    )
    reply = client.post("/tag", content=body).json()
    assert reply["text"] == json.loads(body)["text"]
    assert [(s["text"], s["ranges"]) for s in reply["senses"]] == [("cat", [[11, 14]])]


def test_lookup_schema_and_documents(client):
    assert client.get("/lookup?word=geese").json()["senses"][0]["key"] == "goose%1:05:00::"
    schema = client.get("/openapi.json").json()
    assert "threshold" in json.dumps(schema["paths"]["/tag"]) and "$defs" not in json.dumps(schema)
    reply = client.post("/read?name=../My book.EPUB", content=documents.epub(["A dog.", "A cat."]))
    assert reply.json() == {"texts": ["A dog.", "A cat."], "problems": []}
    assert (
        client.post("/read?name=b.docx", content=b"x")
        .json()["detail"]
        .startswith("b.docx: is damaged")
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b'{"text": "caf\xe9"}', "not JSON"),
        (b"[]", "dictionary"),
        (b"{}", 'either "text" or "texts"'),
        (b'{"text": 5}', "text: "),
        (b'{"text": "a", "treshold": 1}', "treshold"),
        (b'{"text": "a", "threshold": NaN}', "threshold"),
        (b'{"text": "a", "level": "coarse"}', "level"),
        (b'{"text": "a", "targets": [{"start": 0, "end": 9}]}', "mark no word"),
        (
            b'{"text": "a dog", "targets": [{"start": 2, "end": 5}, {"start": 2, "end": 4}]}',
            "share",
        ),
    ],
    ids=range(11),
)
def test_a_bad_request_names_its_cause(client, body, cause):
    reply = client.post("/tag", content=body)
    assert reply.is_client_error and cause in reply.json()["detail"]


def test_hosts_and_origins(client):
    assert client.get("/health", headers={"Host": "other.example"}).status_code == 400
    assert client.get("/health", headers={"Host": "localhost:1"}).status_code == 200
    assert (
        client.post(
            "/tag", json={"text": ""}, headers={"Origin": "https://other.example"}
        ).status_code
        == 403
    )
    reply = client.post("/tag", json={"text": ""}, headers={"Origin": "https://reader.example"})
    assert reply.headers["access-control-allow-origin"] == "https://reader.example"


def test_a_large_body_is_refused_before_it_is_read(client):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as raw:
        raw.sendall(b"POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000001\r\n\r\n")
        assert raw.recv(99).startswith(b"HTTP/1.1 413")
    assert client.post("/tag", content=iter([b" " * 600_000] * 2)).status_code == 413


def test_long_texts_hold_up_nothing_and_overload_passes(client, monkeypatch):
    started, release, tag = threading.Event(), threading.Event(), Lane._tag

    def stall_on_long(self, jobs):
        if len(jobs[0].echoes[0]) > guard.SHORT_BODY:
            started.set()
            release.wait(60)
        return tag(self, jobs)

    monkeypatch.setattr(Lane, "_tag", stall_on_long)
    monkeypatch.setitem(guard.MOST_IN_HAND, "long", 1)
    long = {"text": "dog" + " " * guard.SHORT_BODY}
    with ThreadPoolExecutor(1) as pool:
        stalled = pool.submit(senses, client, **long)
        assert started.wait(60)
        try:
            assert client.post("/tag", json=long).status_code == 503
            assert client.get("/health").status_code == 200
            assert len(senses(client, text="A dog.")) == 1
            assert not stalled.done()
        finally:
            release.set()
    assert stalled.result() == senses(client, **long)


def test_sigterm_finishes_the_request_in_hand_and_no_text_is_logged():
    process = subprocess.Popen(
        [sys.executable, "-m", "spacy_wsd", "serve", "--port", "0"], stderr=-1, text=True
    )
    try:
        url = httpx.URL(process.stderr.readline().split()[-1])
        assert url.host == "127.0.0.1"
        body = b'{"text": "A walrus."}'
        with socket.create_connection((url.host, url.port)) as raw:
            raw.sendall(
                b"POST /tag?walrus HTTP/1.1\r\nHost: localhost\r\n"
                b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body)
            )
            assert raw.recv(99).startswith(b"HTTP/1.1 100")
            process.send_signal(signal.SIGTERM)
            raw.sendall(body)
            assert b"walrus%1:05:00::" in raw.makefile("rb").read()
        assert (process.communicate(timeout=30)[1], process.returncode) == ("", 0)
    finally:
        process.kill()
