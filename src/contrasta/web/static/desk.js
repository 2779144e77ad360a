// Sends each `form[data-api]` to the JSON API, and then redraws the page's `[data-live]` regions.
// A form hears `saved` before that, or `conflict` after it. A `[data-draft]` region is never redrawn.

const BUSY_INTERVAL = 1000;
const WATCH_INTERVAL = 20000;

const toast = document.getElementById("toast");
const upload = document.getElementById("upload");
// The revision that the reviewer has seen. Redrawing in the background never moves it on.
let revision = shownRevision();
let redraws = 0;
let drawn = 0;
let timer;

function shownRevision() {
  return document.getElementById("item")?.dataset.revision;
}

function say(message, problem = false) {
  const note = Object.assign(document.createElement("span"), { textContent: message });
  note.classList.toggle("problem", problem);
  toast.replaceChildren(note);
  setTimeout(() => note.remove(), problem ? 12000 : 4000);
}

export function fieldsOf(form) {
  const fields = JSON.parse(form.dataset.fields ?? "{}");
  for (const [name, value] of new FormData(form)) {
    const control = form.elements[name];
    if (control.type === "checkbox") fields[name] = true;
    else if (value !== "") fields[name] = control.dataset?.number === "" ? Number(value) : value;
  }
  return fields;
}

function* bodiesOf(form, method) {
  if (method === "DELETE") return yield null;
  if (form !== upload) return yield JSON.stringify(fieldsOf(form));
  for (const file of [...form.elements.file.files]) {
    const body = new FormData(form);
    body.set("file", file);
    yield body;
  }
}

export async function call(form, method, path, body) {
  const url = revision && path.startsWith("/api/items/") ? `${path}?revision=${revision}` : path;
  // Tabs share one cookie, so the server is told whose name this one shows.
  const headers = { "Contrasta-Reviewer": encodeURIComponent(document.body.dataset.reviewer) };
  const response = await fetch(url, { method, body, headers }).catch(() => {
    throw new Error(document.body.dataset.offline);
  });
  const answer = await response.json().catch(() => ({}));
  if (response.status === 409) {
    await redraw();
    revision = shownRevision();
    form.dispatchEvent(new Event("conflict", { bubbles: true }));
  }
  if (!response.ok) throw new Error(answer.error ?? response.statusText);
  if (revision) revision = answer.revision ?? revision;
  return answer;
}

async function submit(form, api) {
  const [method, path] = api.split(" ");
  const { confirm, done, go } = form.dataset;
  if (form.ariaBusy || (confirm && !window.confirm(confirm))) return;
  form.ariaBusy = "true";
  form.querySelector(".error")?.replaceChildren();
  try {
    let answer;
    for (const body of bodiesOf(form, method)) answer = await call(form, method, path, body);
    form.dispatchEvent(new CustomEvent("saved", { bubbles: true, detail: answer }));
    if ("leaves" in form.dataset) form.remove();
    if ("clears" in form.dataset) form.reset();
    if (go) return location.assign(go.replace("{id}", answer.id));
    form.closest("dialog")?.close();
    form.closest(".menu")?.removeAttribute("open");
    await redraw();
    if (done) say(done);
  } catch (error) {
    const shown = form.id ? document.getElementById(form.id) : form;
    const place = shown?.querySelector(".error");
    if (place) place.textContent = error.message;
    else say(error.message, true);
  } finally {
    form.ariaBusy = null;
    if (form === upload) form.elements.file.value = "";
  }
}

function isInUse(region) {
  const changed = (input) => input.value !== input.defaultValue || input.matches(":focus");
  return (
    region.closest("dialog[open]") ||
    region.querySelector("select:focus, textarea:focus, [aria-busy]") ||
    [...region.querySelectorAll("input")].some(changed) ||
    (!getSelection().isCollapsed && getSelection().containsNode(region, true))
  );
}

export async function redraw({ inBackground = false } = {}) {
  const turn = ++redraws;
  try {
    const html = await (await fetch(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html");
    if (turn !== redraws && (inBackground || turn < drawn)) return;
    drawn = turn;
    const focused = document.activeElement.id;
    localiseTimes(fresh);
    for (const { id } of document.querySelectorAll("details[id][open]")) {
      fresh.getElementById(id)?.setAttribute("open", "");
    }
    for (const region of document.querySelectorAll("[data-live]")) {
      const replacement = fresh.getElementById(region.id);
      if (!replacement || "draft" in region.dataset || (inBackground && isInUse(region))) continue;
      if (!replacement.isEqualNode(region)) region.replaceWith(replacement);
    }
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  } catch {
    // The page stays as it is until the server answers again.
  } finally {
    keepWatch();
  }
}

function keepWatch() {
  clearTimeout(timer);
  const busy = document.querySelector("[data-busy]");
  if (!busy && !document.querySelector("[data-watch]")) return;
  timer = setTimeout(() => redraw({ inBackground: true }), busy ? BUSY_INTERVAL : WATCH_INTERVAL);
}

function localiseTimes(page) {
  const style = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  for (const time of page.querySelectorAll("time")) {
    const moment = new Date(time.dateTime);
    const year = moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    time.textContent = moment.toLocaleString(document.documentElement.lang, { ...style, year });
  }
}

document.addEventListener("submit", (event) => {
  const api = event.submitter?.dataset.api ?? event.target.dataset.api;
  if (!api) return;
  event.preventDefault();
  submit(event.target, api);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  if (event.key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
});

document.addEventListener("click", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && !menu.contains(event.target)) menu.open = false;
});

if (upload) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  upload.elements.file.addEventListener("change", () => upload.requestSubmit());
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    upload.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => upload.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    upload.classList.remove("dragging");
    upload.elements.file.files = event.dataTransfer.files;
    upload.requestSubmit();
  });
}

localiseTimes(document);
keepWatch();
