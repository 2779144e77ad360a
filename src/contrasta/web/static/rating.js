// Leads to the rating form, and has its reviewer choose if another rating was saved first.
// The draft holds the `review_revision` that it began on. Only saving or choosing moves that on.

import { fieldsOf, redraw } from "./desk.js";
import { dropDraft } from "./drafts.js";

const byId = (id) => document.getElementById(id);
const form = () => byId("rating");

function goToForm() {
  form().scrollIntoView();
  const { rating } = form().elements;
  ([...rating].find(({ checked }) => checked) ?? rating[0]).focus({ preventScroll: true });
}

function offerChoice() {
  const mine = fieldsOf(form());
  if (mine.review_revision === Number(byId("theirs").dataset.revision)) return;
  mine.rating = form().querySelector("[name=rating]:checked")?.labels[0].textContent.trim();
  for (const place of byId("mine").querySelectorAll("[data-shows]")) {
    place.textContent = mine[place.dataset.shows] ?? "";
  }
  byId("choice").showModal();
}

document.addEventListener("conflict", ({ target }) => target === form() && byId("choice") && offerChoice());

byId("choice")?.addEventListener("click", ({ target }) => {
  if (!target.matches("#keep-mine, #keep-theirs")) return;
  byId("choice").close();
  if (target.id === "keep-mine") {
    form().elements.review_revision.value = byId("theirs").dataset.revision;
    form().requestSubmit();
  } else {
    dropDraft(form());
    redraw();
  }
});

if (form()) {
  byId("to-rating").addEventListener("click", (event) => {
    event.preventDefault();
    goToForm();
  });
  if (location.hash === "#rating") addEventListener("load", () => setTimeout(goToForm));
}
