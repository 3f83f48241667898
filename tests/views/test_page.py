import shutil

import pytest
import spacy
from helpers import toy_parser

import spacy_wsd
from spacy_wsd.targets.tree import STRUCTURE_KEY

TEXT = "They called the wedding off and sat on the bank of the river."
MARKUP = "<script>document.title='run'</script><img src=x> a dog &amp; </style>"
QUIET = "quic background-networking component-update sync gpu".split()


def test_text_stays_text(bundled):
    doc = toy_parser(bundled(MARKUP))
    doc.user_data[STRUCTURE_KEY] = "tree"
    page = spacy_wsd.render([doc])
    assert "<svg" in page
    assert "<script" not in page and "<img" not in page
    assert page.count("spacy-wsd wordnet install") == 1


def test_jupyter_displays_it(bundled, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    monkeypatch.setattr("spacy_wsd.views.page.is_in_jupyter", lambda: True)
    assert spacy_wsd.render(bundled(TEXT)) is None
    assert "cancel.v.01" in shown[0].data


def test_rules_match_senses(bundled):
    doc = bundled("The dog chased a sparrow along the bank of the river.")
    matcher = spacy.matcher.Matcher(bundled.vocab)
    matcher.add("animal", [[{"_": {"sense_kinds": {"INTERSECTS": ["animal.n.01"]}}}]])
    matcher.add("shore", [[{"_": {"sense_synset": "09213565-n"}}]])
    matcher.add("motion", [[{"_": {"sense_supersense": "verb.motion"}}]])
    found = [(span.text, span.label_) for span in matcher(doc, as_spans=True)]
    assert sorted(found) == [
        ("bank", "shore"),
        ("chased", "motion"),
        ("dog", "animal"),
        ("sparrow", "animal"),
    ]
    dog = doc[1]._.sense
    assert dog.is_a("animal.n.01") and dog.is_a(dog.synset) and not dog.is_a("plant.n.02")
    with pytest.raises(spacy_wsd.WsdError, match="no synset 'animal'"):
        dog.is_a("animal")


@pytest.mark.external
def test_in_a_browser(bundled, tmp_path):
    from playwright.sync_api import sync_playwright

    docs = [bundled(TEXT), bundled(MARKUP)]
    (tmp_path / "page.html").write_text(spacy_wsd.render(docs), "utf-8")
    with sync_playwright() as playwright:
        flags = [f"--disable-{name}" for name in QUIET]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 400, "height": 600})
        page.goto((tmp_path / "page.html").as_uri())
        assert page.locator(".wsd-text").all_inner_texts() == [TEXT, MARKUP]
        card, words = page.locator(".wsd-card:visible"), page.locator(".wsd-word")
        assert card.count() == 0
        page.keyboard.press("Tab")
        assert "cancel.v.01" in card.inner_text()
        outlines = [word.evaluate("e => getComputedStyle(e).outlineStyle") for word in words.all()]
        assert outlines[:4] == ["solid", "none", "solid", "none"]
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        assert "sit.v.01" in card.inner_text()
        page.locator(".wsd-key").first.click()
        for word in words.all():
            word.hover()
            box = card.bounding_box()
            assert box["x"] >= 0 and box["x"] + box["width"] <= 400
        n_doubtful = sum(len(s.ranges) for doc in docs for s in doc._.senses if s.score < 0.6)
        assert page.locator(".wsd-word.wsd-doubt").count() == n_doubtful
