// A saved page: each text's cards are packed beside it, and a box filters by word.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function enliven(root) {
  const senses = [], texts = [...root.querySelectorAll(".wsd-text")];
  for (const text of texts) {
    const [shown, scores, steps, lemmas = [], levels, meanings] = await unpack(text.dataset.cards);
    let next = senses.length, at = 0;
    lemmas.forEach((lemma, i) => senses.push({ lemma, name: "", cefr: levels[i], meaning: meanings[i] }));
    const rows = scores.map((own) => own.flatMap((score) => [shown[at++] < 0 ? next++ : shown[at - 1], score]));
    const parts = rows.map(() => []);
    let i = 0;
    [...text.children].forEach((word, mark) => {
      i += steps[mark];
      Object.assign(word, { row: rows[i], parts: parts[i], tabIndex: parts[i].length ? -1 : 0 });
      parts[i].push(word);
      const sense = Object.assign(senses[rows[i][0]], { name: word.title });
      sense.lemma ||= word.title.split(".")[0];
      word.removeAttribute("title");
    });
  }
  attachCard(root, ({ row }) => {
    const best = senses[row[0]], others = [];
    for (let i = 2; i < row.length; i += 2) others.push(otherSense("div", senses[row[i]], row[i + 1] / 100));
    return [...describe(best, `${row[1]}%`), ...others];
  }, { hover: true });

  const found = make("small", { role: "status" });
  const box = make("input", { type: "search", placeholder: "Filter by word", ariaLabel: "Filter by word" });
  box.oninput = () => {
    const wanted = box.value.trim().toLowerCase();
    let count = 0;
    for (const text of texts) {
      const before = count;
      for (const word of text.children) {
        const { lemma, name } = senses[word.row[0]];
        const matches = [lemma, name, word.textContent].some((form) => form.toLowerCase() === wanted);
        word.classList.toggle("wsd-marked", matches);
        count += matches && word === word.parts[0];
      }
      text.hidden = Boolean(wanted) && count === before;
    }
    found.textContent = wanted && ` ${count} found`;
  };
  box.onkeydown = (event) => event.key === "Enter" && root.querySelector(".wsd-marked")?.focus();
  root.prepend(make("div", { className: "wsd-filter" }, box, found));
}

for (const root of document.querySelectorAll(".wsd:not([data-live])")) {
  root.dataset.live = "";
  enliven(root);
}
