// The reading page. A text is cut into blocks, and each is tagged when it comes near the screen.

const BLOCK = 1500; // characters
const $ = (id) => document.getElementById(id);
const main = document.querySelector("main");
const tell = (message) => ($("status").textContent = message);
const lookups = new Map();
const corrections = new Map(); // by sentence, then by ranges; they outlast the text
let blocks = [], language = "en", isSaved = true;

async function ask(path, body) {
  for (let wait = 250; ; wait *= 2) {
    const reply = await fetch(path, body === undefined ? {} : { method: "POST", body });
    if (reply.ok) return reply.json();
    if (reply.status !== 503 || wait > 8000) throw new Error((await reply.json()).detail);
    await new Promise((resume) => setTimeout(resume, wait));
  }
}

const reporting = (action) => async (...args) => {
  try {
    return await action(...args);
  } catch (error) {
    tell(error instanceof TypeError ? "The service can't be reached. Is it running?" : error.message);
    return [];
  }
};

function lookUp(word) {
  const query = new URLSearchParams({ word, modern: true });
  if ($("language").value) query.set("translate", $("language").value);
  const path = `lookup?${query}`;
  if (!lookups.has(path)) lookups.set(path, ask(path).then((reply) => reply.senses));
  return lookups.get(path).catch((error) => (lookups.delete(path), Promise.reject(error)));
}

// Blocks end at a paragraph, or failing that at a sentence or a word.
function* cut(text) {
  for (let start = 0; start < text.length; ) {
    const rest = text.slice(start + BLOCK, start + 3 * BLOCK);
    const gap = /\n\s*\n/.exec(rest) ?? /[.!?]["'\u201d)]?\s+/.exec(rest) ?? /\s+/.exec(rest);
    const end = start + BLOCK + (gap ? gap.index + gap[0].length : rest.length);
    yield text.slice(start, end);
    start = end;
  }
}

function tag(block) {
  const body = JSON.stringify({ text: block.text, offsets: "utf-16", modern: true });
  block.tagged ??= ask("tag", body).then(
    (reply) => (block.senses = reply.senses),
    (error) => ((block.tagged = null), Promise.reject(error)),
  );
  return block.tagged;
}

const isAbove = (sense) =>
  Boolean($("level").value && sense.key) && (sense.cefr ? sense.cefr > $("level").value : $("unrated").checked);

function draw(block) {
  const places = block.senses.flatMap((sense) => sense.ranges.map((range) => [...range, sense]));
  const children = [], parts = new Map();
  let done = 0;
  function add(start, end, sense) {
    const kind = !sense.key ? "span" : sense.score < 0.6 ? "u" : "i";
    if (!parts.has(sense)) parts.set(sense, []);
    const word = make(kind, { sense, block, parts: parts.get(sense), role: "button",
      tabIndex: sense.key && !parts.get(sense).length ? 0 : -1 }, block.text.slice(start, end));
    word.classList.toggle("wsd-marked", isAbove(sense));
    word.classList.toggle("corrected", Boolean(sense.isCorrected));
    word.parts.push(word);
    children.push(block.text.slice(done, start), word);
    done = end;
  }
  for (const [start, end, sense] of [...places.sort((a, b) => a[0] - b[0]), [block.text.length]]) {
    const from = done;
    for (const match of block.text.slice(from, start).matchAll(/\p{L}[\p{L}\p{M}]*/gu)) {
      const range = [from + match.index, from + match.index + match[0].length];
      add(...range, { key: null, text: match[0], ranges: [range], alternatives: [] });
    }
    if (sense) add(start, end, sense);
  }
  block.element.replaceChildren(...children, block.text.slice(done));
  block.isDrawn = true;
}

const nearby = new IntersectionObserver((entries) => {
  for (const { target: { block }, isIntersecting } of entries) {
    block.isNear = isIntersecting;
    if (!isIntersecting || block.isDrawn) continue;
    // A block that is only scrolled past is not worth tagging.
    setTimeout(reporting(async () => {
      if (block.isNear) await tag(block);
      if (block.senses && !block.isDrawn) draw(block);
      if ($("status").textContent === "Reading\u2026") tell("");
    }), 60);
  }
}, { rootMargin: "800px" });

function read(text, problems = []) {
  if (!text.trim()) return tell("There is no text to read.");
  nearby.disconnect();
  card.close();
  blocks = Array.from(cut(text), (part) => ({ text: part }));
  const elements = document.createDocumentFragment();
  for (const block of blocks) {
    block.element = make("div", { className: "wsd-text", dir: "auto", lang: language, block }, block.text);
    nearby.observe(elements.appendChild(block.element));
  }
  main.replaceChildren(elements);
  $("input").hidden = true;
  $("tools").hidden = false;
  tell(problems.slice(0, 3).join(" ") || "Reading\u2026");
}

const open = reporting(async (file) => {
  tell(`Opening ${file.name}\u2026`);
  if (file.size > 50e6) throw new Error(`${file.name} is over the limit of 50 MB.`);
  const { texts, problems } = await ask(`read?${new URLSearchParams({ name: file.name })}`, file);
  read(texts.join("\n\n"), problems);
});

function sentenceOf({ text }, { ranges }) {
  // A line break within a paragraph ends no sentence.
  const flowed = text.replace(/(?<!\s)\r?\n(?!\s*\n)/g, (end) => " ".repeat(end.length));
  const sentences = new Intl.Segmenter(language, { granularity: "sentence" }).segment(flowed);
  const start = sentences.containing(ranges[0][0]).index, last = sentences.containing(ranges.at(-1)[1] - 1);
  const sentence = flowed.slice(start, last.index + last.segment.length).trimEnd();
  const inCodePoints = (offset) => [...sentence.slice(0, offset - start)].length;
  return { sentence, ranges: ranges.map((range) => range.map(inCodePoints)) };
}

function correct({ block, sense }, chosen) {
  const { sentence, ranges } = sentenceOf(block, sense);
  if (!corrections.has(sentence)) corrections.set(sentence, new Map());
  corrections.get(sentence).set(String(ranges), { ranges, key: chosen.key });
  Object.assign(sense, chosen, { score: 1, isCorrected: true });
  if (!block.senses.includes(sense)) block.senses.push(sense);
  $("corrections").disabled = isSaved = false;
  draw(block);
  [...block.element.children].find((word) => word.sense === sense).focus();
}

async function cardOf(word) {
  const { sense } = word, forms = new Set([sense.lemma, sense.text].filter(Boolean));
  const found = (await Promise.all([...forms].map((form) => lookUp(form.slice(0, 200))))).flat();
  const all = new Map(found.map((other) => [other.key, other])), own = all.get(sense.key);
  const scores = new Map(sense.alternatives.map((other) => [other.key, other.score]));
  const others = [...all.values()].filter((other) => other !== own)
    .sort((a, b) => (scores.get(b.key) ?? 0) - (scores.get(a.key) ?? 0));
  const pick = (chosen) => ({ onclick: () => correct(word, chosen) });
  const heading = own
    ? describe(own, sense.isCorrected ? "your choice" : `${percent(sense.score)} sure`)
    : describe({ lemma: sense.text, meaning: "No sense in the dictionary fits this word here." }, "");
  return [
    ...heading,
    own?.examples[0] && make("p", { className: "example" }, `\u201c${own.examples[0]}\u201d`),
    own?.translations?.length && make("p", { lang: $("language").value }, `\u2192 ${own.translations.join(", ")}`),
    others.length && make("p", {}, make("small", {}, "Other meanings. Pick one if it fits better.")),
    ...others.map((other) => otherSense("button", other, scores.get(other.key), pick(other))),
    own && make("button", { className: "wsd-other", ...pick({ key: null }) }, "None of these fits"),
  ];
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// Each highlighted sense once, with the first sentence that has it.
async function highlighted() {
  const rows = new Map(), all = blocks;
  for (const [i, block] of all.entries()) {
    tell(`Gathering words\u2026 ${percent(i / all.length)}`);
    for (const sense of await tag(block)) {
      if (!isAbove(sense) || rows.has(sense.key)) continue;
      const needsMore = $("language").value || !sense.definition;
      const own = needsMore && (await lookUp(sense.lemma)).find((other) => other.key === sense.key);
      rows.set(sense.key, [sense.lemma, sense.definition ?? own.meaning, sentenceOf(block, sense).sentence,
        own?.translations?.join(", ") ?? "", sense.cefr ?? "", sense.key]);
    }
  }
  tell(`${rows.size} words saved.`);
  return [...rows.values()];
}

// An apostrophe keeps a spreadsheet from running text as a formula.
const cell = (text) => `"${text.replace(/\s+/g, " ").trim().replace(/^[=+@-]/, "'$&").replaceAll('"', '""')}"`;
const table = (rows, between) => rows.map((row) => row.map(cell).join(between) + "\r\n").join("");

const card = attachCard(document.querySelector(".wsd"), reporting(cardOf));
$("read").onclick = () => read($("text").value);
$("file").onchange = ({ target }) => target.files[0] && open(target.files[0]).then(() => (target.value = ""));
$("another").onclick = () => (($("input").hidden = false), $("text").select());
$("level").onchange = $("unrated").onchange = () => {
  $("flashcards").disabled = $("spreadsheet").disabled = !$("level").value;
  for (const word of main.querySelectorAll(".wsd-text > *")) word.classList.toggle("wsd-marked", isAbove(word.sense));
};
$("flashcards").onclick = reporting(async () => {
  const cards = (await highlighted()).map(([word, meaning, sentence, translation]) =>
    [`${word}: ${sentence}`, translation ? `${meaning} (${translation})` : meaning]);
  download("flashcards.txt", `#separator:tab\n#html:false\n${table(cards, "\t")}`);
});
$("spreadsheet").onclick = reporting(async () => {
  const header = ["word", "meaning", "sentence", "translation", "level", "key"];
  download("words.csv", `\ufeff${table([header, ...(await highlighted())], ",")}`);
});
$("corrections").onclick = () => {
  const lines = [...corrections].map(([text, senses]) => JSON.stringify({ text, senses: [...senses.values()] }));
  download("corrections.jsonl", lines.join("\n") + "\n");
  isSaved = true;
};
addEventListener("beforeunload", (event) => isSaved || event.preventDefault());
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  open(event.dataTransfer.files[0]);
});

reporting(async () => {
  const about = await ask("about"), names = new Intl.DisplayNames("en", { type: "language" });
  language = about.language;
  $("language").append(...about.translations.map((value) => make("option", { value }, names.of(value))));
  $("translating").hidden = !about.translations.length;
  $("hint").append(...about.hint.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part)));
  $("hint").hidden = !about.hint;
  await lookUp("word"); // loads the modern glossary while the reader pastes
})();
