// The Archive: its results follow what is typed, and a file is previewed before it is imported.

import { call, redraw, report, request } from "./desk.js";

const TYPING_PAUSE = 150;

const lookup = document.getElementById("lookup");
const importing = document.getElementById("import");
let timer;
let searches = 0;
let previews = 0;

async function search() {
  clearTimeout(timer);
  const turn = ++searches;
  const query = new URLSearchParams([...new FormData(lookup)].filter(([, value]) => value));
  const response = await request(`/archive/results?${query}`).catch(() => null);
  const html = (await response?.text().catch(() => "")) ?? "";
  if (turn !== searches) return;
  if (response?.redirected) return location.assign(`/archive?${query}`);
  const page = new DOMParser().parseFromString(html, "text/html");
  const results = page.getElementById("results");
  const problem = page.getElementById("problem")?.textContent ?? document.body.dataset.offline;
  lookup.querySelector(".error").textContent = results ? "" : problem;
  if (!results) return;
  document.getElementById("results").replaceWith(results);
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
}

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

function sampleOf(check) {
  const rating = check.rating || importing.dataset[check.veracity];
  const words = element("p", ` ${check.hoax || check.claim}`);
  words.prepend(element("span", rating, `badge ruling-${check.veracity}`));
  const details = [check.publisher, check.date].filter(Boolean).join(" · ");
  const row = document.createElement("li");
  row.append(words, element("p", details, "muted"));
  return row;
}

function show(answer, template = "") {
  const count = (_, name) => answer[name].toLocaleString(document.documentElement.lang);
  const isPreview = "fact_checks" in answer;
  importing.querySelector("[role=status]").textContent = template.replace(/\[(\w+)\]/g, count);
  importing.querySelector(".sample").replaceChildren(...(answer.fact_checks ?? []).map(sampleOf));
  importing.querySelector(".notes").replaceChildren(...answer.notes.map((n) => element("li", n)));
  document.getElementById("preview").hidden = importing.querySelector("button").hidden = !isPreview;
}

async function send(step) {
  const turn = ++previews;
  importing.querySelector(".error").replaceChildren();
  importing.ariaBusy = "true";
  try {
    const answer = await call(importing, "POST", `/api/facts/${step}`, new FormData(importing));
    if (turn !== previews) return;
    if (step === "preview") return show(answer, importing.dataset[answer.has_more ? "more" : "read"]);
    importing.reset();
    show(answer, importing.dataset.imported);
    await redraw();
  } catch (failure) {
    if (turn !== previews) return;
    importing.reset();
    show({ notes: [] });
    report(importing, failure);
  } finally {
    if (turn === previews) importing.ariaBusy = null;
  }
}

function preview() {
  const [file] = importing.elements.file.files;
  if (!file) return show({ notes: [] });
  document.getElementById("chosen").textContent = file.name;
  send("preview");
}

lookup.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, TYPING_PAUSE);
});
lookup.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});

importing.addEventListener("change", preview);
importing.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!importing.ariaBusy && importing.elements.file.files.length) send("import");
});
importing.addEventListener("dragover", (event) => event.preventDefault());
importing.addEventListener("drop", (event) => {
  event.preventDefault();
  importing.elements.file.files = event.dataTransfer.files;
  preview();
});

const names = new Intl.DisplayNames(document.documentElement.lang, { type: "language" });
for (const option of lookup.elements.written_in.options) {
  if (/^[a-z]{2,3}$/.test(option.value)) option.textContent = names.of(option.value);
}
