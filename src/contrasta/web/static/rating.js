// Keeps the rating that is being written, and has its reviewer choose if another was saved first.
// The draft holds the `review_revision` that it began on. Only saving or choosing moves that on.

import { fieldsOf, redraw } from "./desk.js";

const byId = (id) => document.getElementById(id);
const form = () => byId("rating");
const key = `rating ${form()?.dataset.item} ${document.body.dataset.reviewer}`;
let sent;

function keepDraft() {
  form().dataset.draft = "";
  sessionStorage.setItem(key, JSON.stringify(fieldsOf(form())));
}

function dropDraft() {
  delete form().dataset.draft;
  sessionStorage.removeItem(key);
}

function resumeDraft(draft) {
  for (const control of form().querySelectorAll("[name]")) {
    if (control.type === "checkbox") control.checked = control.name in draft;
    else if (control.type === "radio") control.checked = control.value === draft[control.name];
    else control.value = draft[control.name] ?? "";
  }
  keepDraft();
}

function moveOn(revision) {
  form().elements.review_revision.value = revision;
  keepDraft();
}

function offerChoice() {
  const mine = fieldsOf(form());
  if (mine.review_revision === Number(byId("theirs").dataset.revision)) return;
  for (const place of byId("mine").querySelectorAll("[data-shows]")) {
    place.textContent = mine[place.dataset.shows] ?? "";
  }
  byId("choice").showModal();
}

function onForm(type, listener) {
  document.addEventListener(type, (event) => event.target.closest("#rating") && listener(event), true);
}

onForm("input", keepDraft);
onForm("conflict", offerChoice);
onForm("submit", () => {
  if (!form().ariaBusy) sent = JSON.stringify(fieldsOf(form()));
  keepDraft();
});
onForm("saved", ({ detail }) => {
  if (sent === JSON.stringify(fieldsOf(form()))) dropDraft();
  else moveOn(detail.review_revision);
});

document.addEventListener("saved", ({ target }) => {
  if (/^DELETE \/api\/items\/\d+$/.test(target.dataset.api)) sessionStorage.removeItem(key);
});

byId("choice")?.addEventListener("click", ({ target }) => {
  if (!target.matches("#keep-mine, #keep-theirs")) return;
  byId("choice").close();
  if (target.id === "keep-mine") {
    moveOn(byId("theirs").dataset.revision);
    form().requestSubmit();
  } else {
    dropDraft();
    redraw();
  }
});

if (form() && key in sessionStorage) resumeDraft(JSON.parse(sessionStorage[key]));
