import csv
from pathlib import Path

import documents
import pytest
from helpers import gold_keys

from spacy_wsd.corpora.formats import read_corpus

pytestmark = pytest.mark.external
TEXT = "=1 \U0001f600 <img src=x onerror=alert(1)> We sat on the bank of the turbid river. Yes."


@pytest.fixture
def page(browser, address):
    page, problems = browser.new_page(viewport={"width": 390, "height": 700}), []
    page.on("pageerror", problems.append)
    page.on(
        "request", lambda r: r.url.startswith((address, "blob:", "data:")) or problems.append(r.url)
    )
    page.goto(address)
    yield page
    assert not problems


def read(page, text):
    page.evaluate("text => document.getElementById('text').value = text", text)
    page.click("#read")
    page.wait_for_selector(".wsd-text i")


def downloaded(page, button, path):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(path)
    return Path(path)


def test_reading_correcting_and_saving(page, tmp_path):
    read(page, TEXT)
    assert page.inner_text(".wsd-text") == TEXT and not page.locator("img").count()
    assert "spacy-wsd wordnet install" in page.inner_text("#hint")
    page.locator(".wsd-text span", has_text="the").first.click()
    page.wait_for_selector(".wsd-card:has-text('No sense')")
    page.keyboard.press("ArrowRight")
    page.wait_for_selector(".wsd-card p:has-text('under slope.n.01')")
    page.locator("button.wsd-other", has_text="depository financial institution").click()
    page.wait_for_selector(".wsd-card:has-text('your choice')")
    page.keyboard.press("Escape")
    (record,) = read_corpus(downloaded(page, "#corrections", tmp_path / "a.jsonl"))
    assert gold_keys(record) == [("bank", "bank%1:14:00::")]

    page.select_option("#level", "A1")
    page.check("#unrated")
    n_marked = page.locator(".wsd-marked").count()
    rows = list(
        csv.DictReader(
            downloaded(page, "#spreadsheet", tmp_path / "a.csv").open(encoding="utf-8-sig")
        )
    )
    assert len(rows) == n_marked > 0
    assert rows[0]["sentence"] == "'" + TEXT.removesuffix(" Yes.")
    assert (
        len(downloaded(page, "#flashcards", tmp_path / "a.txt").read_text("utf-8").splitlines())
        == 2 + n_marked
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_document_and_a_modern_word(page, tmp_path):
    (tmp_path / "a.docx").write_bytes(
        documents.word(["She posted a selfie from the beach.", "A cat."])
    )
    page.set_input_files("#file", tmp_path / "a.docx")
    page.locator(".wsd-text > :is(i, u)", has_text="selfie").click()
    page.wait_for_selector(".wsd-card p:has-text('photo')")
    (tmp_path / "b.pdf").write_bytes(b"%PDF")
    page.set_input_files("#file", tmp_path / "b.pdf")
    page.wait_for_selector("#status:has-text('b.pdf: is damaged')")


def test_of_a_novel_only_what_is_near_the_screen_is_tagged(page):
    read(page, "The dog slept by the fire all night.\n\n" * 25_000 + "A walrus.")
    for _ in range(5):  # a block takes its true height when it comes into view
        page.evaluate("scrollTo(0, 1e9)")
        page.wait_for_timeout(200)
    page.wait_for_selector(".wsd-text i:has-text('walrus')", state="attached")
    assert page.locator(".wsd-text:has(i)").count() < 20 < page.locator(".wsd-text").count()
