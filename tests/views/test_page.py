import pytest
import spacy
from helpers import toy_parser

import spacy_wsd
from spacy_wsd.targets.tree import STRUCTURE_KEY

TEXT = "They called the wedding off and sat on the bank of the river."
MARKUP = "<script>document.title='run'</script><img src=x> a dog barked &amp; </style>"


def test_text_stays_text(bundled):
    doc = toy_parser(bundled(MARKUP))
    doc.user_data[STRUCTURE_KEY] = "tree"
    page = spacy_wsd.render([doc])
    assert "<svg" in page
    assert page.count("<script") == 1 and "<img" not in page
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
def test_in_a_browser(browser, bundled, tmp_path):
    docs = [bundled(TEXT), bundled(MARKUP)]
    (tmp_path / "page.html").write_text(spacy_wsd.render(docs), "utf-8")
    plain, page = (
        browser.new_page(viewport={"width": 700, "height": 600}, java_script_enabled=on)
        for on in (False, True)
    )
    for tab in (plain, page):
        tab.goto((tmp_path / "page.html").as_uri())
        assert tab.locator(".wsd-text").all_inner_texts() == [TEXT, MARKUP]
        assert tab.locator("nav a").count() == 2
    assert plain.locator(".wsd-text > *").first.get_attribute("title") == "cancel.v.01"

    page.wait_for_selector(".wsd-filter")
    card, words = page.locator(".wsd-card:visible"), page.locator(".wsd-text > *")
    assert card.count() == 0
    words.first.focus()
    assert "cancel.v.01" in card.inner_text()
    assert page.locator(".wsd-open").all_inner_texts() == ["called", "off"]
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.wait_for_selector(".wsd-card:has-text('sit.v.01')")
    for word in words.all():
        word.focus()
        box = card.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 700
    n_doubtful = sum(len(s.ranges) for doc in docs for s in doc._.senses if s.score < 0.6)
    assert page.locator(".wsd-text u").count() == n_doubtful
    page.fill("input", "Sit")
    assert page.locator(".wsd-marked").all_inner_texts() == ["sat"]
    assert page.locator(".wsd-text:visible").count() == 1
