// Shows, in the rating form, which messages the claim would flag, and again as it is reworded.

import { request } from "./desk.js";

const PAUSE = 600;

const byId = (id) => document.getElementById(id);
let shown = {};
let timer;

async function preview() {
  const claim = byId("rating-claim").value;
  if (claim !== shown.claim) {
    const asked = (shown = { claim });
    const options = { method: "POST", body: JSON.stringify({ claim }) };
    const view = document.createElement("div");
    try {
      const response = await request(byId("catch").dataset.address, options);
      const text = await response.text();
      if (response.ok) view.append(...new DOMParser().parseFromString(text, "text/html").body.children);
      else view.textContent = JSON.parse(text).error;
    } catch {
      view.textContent = document.body.dataset.offline;
    }
    asked.view = view;
  }
  if (shown.view && !shown.view.isConnected) byId("catch").replaceChildren(shown.view);
}

function previewSoon() {
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE);
}

document.addEventListener("input", ({ target }) => target.id === "rating-claim" && previewSoon());
// A redraw replaces the form.
new MutationObserver(preview).observe(byId("rating").parentElement, { childList: true });
preview();
