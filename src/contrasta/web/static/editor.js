// Fills the dialogs that correct spans and parts. Offsets count code points, as in the report.
// Each span's dialog has a draft of its own, which Escape keeps and Cancel discards.

import { dropDraft, turnTo } from "./drafts.js";

const data = JSON.parse(document.getElementById("text")?.textContent ?? '{"text": ""}');
const characters = [...data.text];
const starts = data.sentences?.length ? data.sentences : [0];
const sentence = document.getElementById("span-sentence");
const words = document.getElementById("span-words");
// The span being changed, or the text that was selected to make a new one.
let current = {};

const slice = (start, end) => characters.slice(start, end).join("");
const lengthOf = (text) => [...text].length;
const sentenceAt = (offset) => starts.findLast((start) => start <= offset) ?? starts[0];

function offerSentences(select, chosen) {
  const offsets = chosen === undefined ? starts : [...new Set([...starts, chosen])];
  const options = offsets.toSorted((a, b) => a - b).map((start, index, all) => {
    const end = Math.min(all[index + 1] ?? characters.length, start + 90);
    return new Option(`${index + 1}. ${slice(start, end)}`, start, false, start === chosen);
  });
  select.replaceChildren(...select.querySelectorAll('option[value=""]'), ...options);
}

// Each run of the text has its offset in its id.
function selectedPassage() {
  const selection = getSelection();
  if (selection.isCollapsed) return {};
  const range = selection.getRangeAt(0);
  const runs = [...document.querySelectorAll('.prose [id^="at-"]')].filter(
    (run) => run.firstChild && range.intersectsNode(run.firstChild),
  );
  if (!runs.length) return {};
  const offset = (run, container, index, otherwise) => {
    const before = run.textContent.slice(0, container === run.firstChild ? index : otherwise);
    return Number(run.id.slice("at-".length)) + lengthOf(before);
  };
  return {
    start: offset(runs[0], range.startContainer, range.startOffset, 0),
    end: offset(runs.at(-1), range.endContainer, range.endOffset, Infinity),
  };
}

// The occurrence of the words, in the chosen sentence, that is nearest to where the span was.
function locateWords() {
  const from = Number(sentence.value);
  const to = starts.find((start) => start > from) ?? characters.length;
  const typed = words.value.normalize().trim();
  const pattern = typed.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const text = slice(from, to + 2 * typed.length);
  const distance = ({ start }) => Math.abs(start - (current.start ?? from));
  const [found] = [...(typed ? text.matchAll(new RegExp(pattern, "giu")) : [])]
    .map((match) => {
      const start = from + lengthOf(text.slice(0, match.index));
      return { start, end: start + lengthOf(match[0]) };
    })
    .filter(({ start }) => start < to)
    .sort((a, b) => distance(a) - distance(b));
  words.setCustomValidity(found || !typed ? "" : words.dataset.missing);
  const replaces = current.label ? current.start : null;
  words.form.dataset.fields = JSON.stringify({ ...found, replaces });
}

function fillSpanEditor(opener) {
  const { form } = words;
  current = opener.dataset.span ? JSON.parse(opener.dataset.span) : selectedPassage();
  form.reset();
  offerSentences(sentence, sentenceAt(current.start ?? 0));
  words.value = slice(current.start ?? 0, current.end ?? 0).trim();
  for (const name of ["label", "wording", "veracity"]) {
    if (current[name]) form.elements[name].value = current[name];
  }
  const remove = document.getElementById("span-delete");
  remove.hidden = !current.label;
  remove.dataset.api = remove.dataset.base + current.start;
  const isSelection = !current.label && "start" in current;
  turnTo(form, `${data.added} ${current.label ? current.start : "new"}`, { afresh: isSelection });
  locateWords();
}

function fillPartsEditor(opener) {
  for (const select of document.querySelectorAll("#parts select")) {
    const start = opener.dataset[select.name.toLowerCase()];
    offerSentences(select, start && Number(start));
    select.value = start ?? "";
  }
  turnTo(document.getElementById("parts"), data.added);
}

function open(opener) {
  const dialog = document.getElementById(opener.dataset.opens);
  (dialog.id === "span-editor" ? fillSpanEditor : fillPartsEditor)(opener);
  dialog.querySelector(".error").replaceChildren();
  dialog.showModal();
  // A conflict redraws the opener while its dialog is open.
  dialog.onclose = () => document.activeElement === document.body && document.getElementById(opener.id)?.focus();
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  const isSelecting = opener?.dataset.span && !getSelection().isCollapsed;
  if (opener && !isSelecting) open(opener);
  if (target.matches("[data-discards]")) dropDraft(target.form);
  if (target.closest("[data-closes]")) target.closest("dialog").close();
});

document.addEventListener("keydown", (event) => {
  if (!event.target.dataset.span || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  open(event.target);
});

words?.addEventListener("input", locateWords);
sentence?.addEventListener("change", locateWords);
