"use strict";
// The card that shows a word's sense. Text reaches the page only through `make`, as text nodes.

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const percent = (score) => `${Math.round(100 * score)}%`;

function describe(sense, sureness) {
  return [
    make("header", {}, make("b", {}, sense.lemma),
      make("small", {}, sense.pos?.toLowerCase() ?? sense.name),
      sense.cefr && make("span", { className: "wsd-level", title: "CEFR level" }, sense.cefr),
      make("span", { className: "wsd-score" }, sureness)),
    make("p", {}, sense.meaning),
  ];
}

function otherSense(tag, sense, score, properties = {}) {
  return make(tag, { className: "wsd-other", ...properties },
    make("span", {}, make("b", {}, sense.lemma), " ",
      make("small", {}, sense.pos?.toLowerCase() ?? sense.name), " ", sense.meaning),
    score >= 0.005 && make("span", { className: "wsd-score" }, percent(score)));
}

// `contents(word)` gives a card's elements, or a promise of them. `word.parts` lists a phrase's marks.
function attachCard(root, contents, { hover = false } = {}) {
  const card = make("div", { className: "wsd-card", hidden: true, tabIndex: -1, role: "dialog",
    ariaLabel: "Meaning", ariaLive: "polite" });
  root.append(card);
  root.style.position = "relative";
  let open = null;
  const wordAt = (event) => event.target.closest?.(".wsd-text > *");
  const light = (on) => (open?.parts ?? [open]).forEach((part) => part?.classList.toggle("wsd-open", on));

  function close() {
    light(false);
    open = null;
    card.hidden = true;
  }

  async function show(word) {
    light(false);
    open = word;
    light(true);
    const elements = await contents(word);
    if (open !== word) return;
    card.replaceChildren(...elements.filter(Boolean));
    card.hidden = false;
    card.scrollTop = 0;
    const place = word.getBoundingClientRect(), frame = root.getBoundingClientRect();
    const fits = place.bottom + card.offsetHeight + 8 < innerHeight || place.top < card.offsetHeight;
    card.style.top = `${(fits ? place.bottom + 6 : place.top - card.offsetHeight - 6) - frame.top}px`;
    card.style.left = `${Math.max(0, Math.min(place.left - frame.left, frame.width - card.offsetWidth))}px`;
    const covered = place.bottom + 12 - card.getBoundingClientRect().top;
    if (getComputedStyle(card).position === "fixed" && covered > 0) scrollBy(0, covered);
  }

  function neighbour(word, side) {
    let next = word[`${side}ElementSibling`];
    for (let text = word.parentElement; !next && (text = text[`${side}ElementSibling`]); ) {
      if (text.matches(".wsd-text")) next = side === "next" ? text.firstElementChild : text.lastElementChild;
    }
    return next;
  }

  root.addEventListener("focusin", (event) => wordAt(event) && show(wordAt(event)));
  document.addEventListener("click", (event) => {
    const word = root.contains(event.target) && wordAt(event);
    if (word && word !== open) show(word);
    else if (!word && !event.composedPath().includes(card)) close();
  });
  if (hover) root.addEventListener("mouseover", (event) => wordAt(event) && show(wordAt(event)));
  root.addEventListener("keydown", (event) => {
    const word = wordAt(event), side = { ArrowRight: "next", ArrowLeft: "previous" }[event.key];
    if (event.key === "Escape") {
      open?.focus();
      close();
    } else if (word && side) neighbour(word, side)?.focus();
    else if (word && event.key === "Enter") show(word).then(() => card.focus());
    else return;
    event.preventDefault();
  });
  return { show, close };
}
