// Sends each `form[data-api]` to the JSON API, and then redraws the page's `[data-live]` regions.
// A form hears `saved` before that, or `conflict` after it. A failure is shown in the form's
// `.error`, or else in the toast. `drafts.js` keeps what is typed until it is saved.

import * as drafts from "./drafts.js";
import { focusOn, holdFocus } from "./focus.js";

const BUSY_INTERVAL = 1000;
const WATCH_INTERVAL = 20000;

const words = document.body.dataset;
const toast = document.getElementById("toast");
const upload = document.getElementById("upload");
// The revision that the reviewer has seen. Redrawing in the background never moves it on.
let revision = shownRevision();
let redraws = 0;
let drawn = 0;
let timer;
const waiting = [];

function shownRevision() {
  return document.getElementById("item")?.dataset.revision;
}

function say(message, problem = false) {
  const note = Object.assign(document.createElement("span"), { textContent: message });
  note.classList.toggle("problem", problem);
  toast.replaceChildren(note);
  if (!problem) setTimeout(() => note.remove(), 4000);
  return note;
}

// The form as it is on the page now, since a redraw may have replaced it.
function shown(form) {
  if (form.isConnected) return form;
  const isSame = ({ id, dataset }) => id === form.id && dataset.api === form.dataset.api;
  return [...document.forms].find(isSame) ?? form;
}

export function report(form, { message, status }) {
  const own = shown(form).checkVisibility() && shown(form).querySelector(".error");
  const place = own || say("", true);
  place.textContent = message;
  if (status === 401 && !form.querySelector("[type=password]")) {
    const href = `/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`;
    place.append(" ", Object.assign(document.createElement("a"), { href, textContent: words.signIn }));
  }
  place.scrollIntoView({ block: "nearest" });
}

// Tabs share their cookies, so the server is told the name and the language that this one shows.
export function request(address, options) {
  const url = new URL(address, location);
  url.searchParams.set("language", document.documentElement.lang);
  const headers = { "Contrasta-Reviewer": encodeURIComponent(words.reviewer) };
  return fetch(url, { headers, ...options }).catch(() => {
    throw new Error(words.offline);
  });
}

export function fieldsOf(form) {
  const fields = JSON.parse(form.dataset.fields ?? "{}");
  for (const [name, value] of new FormData(form)) {
    const control = form.elements[name];
    if ("list" in (control[0] ?? control).dataset) (fields[name] ??= []).push(Number(value));
    else if (control.type === "checkbox") fields[name] = true;
    else if (value !== "") fields[name] = control.dataset?.number === "" ? Number(value) : value;
  }
  return fields;
}

export async function call(form, method, path, body) {
  const url = new URL(path, location);
  if (revision && path.startsWith("/api/items/")) url.searchParams.set("revision", revision);
  const response = await request(url, { method, body });
  const { status } = response;
  // What is not JSON comes from a proxy, whatever its status: nothing says that it was saved.
  const answer = status === 204 ? {} : await response.json().catch(() => null);
  if (status === 409) {
    drafts.releaseDraft(shown(form));
    await redraw();
    revision = shownRevision();
    shown(form).dispatchEvent(new Event("conflict", { bubbles: true }));
  }
  if (!response.ok || !answer) {
    const message = answer?.error || words.failed.replace("[status]", status);
    throw Object.assign(new Error(message), { status });
  }
  if (revision && path.startsWith("/api/items/")) revision = answer.revision ?? revision;
  return answer;
}

// One file's failure stops no other. Files that are dropped meanwhile join those that wait.
async function sendFiles(method, path) {
  const failures = [];
  let received = false;
  while (waiting.length) {
    const file = waiting.shift();
    const body = new FormData(upload);
    body.set("file", file);
    try {
      await call(upload, method, path, body).catch((error) => {
        if (error.status !== 409 || !confirm(`${error.message} ${upload.dataset.again}`)) throw error;
        body.set("again", true);
        return call(upload, method, path, body);
      });
      received = true;
    } catch ({ message, status }) {
      failures.push({ message: status === 409 ? message : `${file.name}: ${message}`, status });
    }
  }
  if (!failures.length) return {};
  if (received) redraw();
  const message = failures.map((failure) => failure.message).join("\n");
  throw Object.assign(new Error(message), { status: failures.at(-1).status });
}

function send(form, api) {
  const [method, path] = api.split(" ");
  if (form === upload) return sendFiles(method, path);
  return call(form, method, path, method === "DELETE" ? null : JSON.stringify(fieldsOf(form)));
}

function putAway(form) {
  form.closest("dialog")?.close();
  const menu = form.closest(".menu[open]");
  menu?.querySelector("summary").focus();
  menu?.removeAttribute("open");
  if (!("leaves" in form.dataset)) return;
  focusOn(form.nextElementSibling ?? form.parentElement);
  form.remove();
}

async function submit(form, api) {
  const { confirm, done, go } = form.dataset;
  if (form.ariaBusy || (confirm && !window.confirm(confirm))) return;
  form.ariaBusy = "true";
  form.querySelector(".error")?.replaceChildren();
  toast.replaceChildren();
  drafts.keepDraft(form);
  const sent = drafts.contentOf(form);
  try {
    const answer = await send(form, api);
    if (drafts.settleDraft(shown(form), sent, answer) && "clears" in form.dataset) form.reset();
    if (api.startsWith("DELETE")) drafts.dropDraftsUnder(api);
    shown(form).dispatchEvent(new CustomEvent("saved", { bubbles: true, detail: answer }));
    // It stays busy until the next page comes, so that it is not sent twice.
    if (go) return location.assign(go.replace("{id}", answer.id));
    putAway(form);
    await redraw();
    if (done) say(done);
  } catch (error) {
    report(form, error);
  }
  form.ariaBusy = null;
  if (form === upload && waiting.length) form.requestSubmit();
}

function isInUse(region) {
  const changed = (input) => input.value !== input.defaultValue || input.checked !== input.defaultChecked || input.matches(":focus");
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
    const html = await (await request(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html");
    if (turn !== redraws && (inBackground || turn < drawn)) return;
    drawn = turn;
    localiseTimes(fresh);
    for (const { id } of document.querySelectorAll("details[id][open]")) {
      fresh.getElementById(id)?.setAttribute("open", "");
    }
    for (const region of document.querySelectorAll("[data-live]")) {
      const replacement = fresh.getElementById(region.id);
      if (!replacement || "draft" in region.dataset || (inBackground && isInUse(region))) continue;
      if (replacement.isEqualNode(region)) continue;
      const restoreFocus = holdFocus(region);
      region.replaceWith(replacement);
      drafts.resumeDrafts();
      restoreFocus(replacement);
    }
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

// The clipboard's own interface is not there on a desk that is reached over plain HTTP.
function copy(element, done) {
  getSelection().selectAllChildren(element);
  if (!document.execCommand("copy")) return;
  getSelection().removeAllRanges();
  say(done);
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

// The browser would say this in its own language.
document.addEventListener("invalid", (event) => {
  const { form, validity, validationMessage } = event.target;
  event.preventDefault();
  if (event.target !== form.querySelector(":is(input, select, textarea):invalid")) return;
  const fault = validity.valueMissing ? words.missing : validity.typeMismatch ? words.notALink : words.invalid;
  report(form, { message: validity.customError ? validationMessage : fault });
  event.target.focus();
}, true);

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  if (event.key !== "Escape") return;
  document.querySelector(".menu[open]")?.removeAttribute("open");
  toast.replaceChildren();
});

document.addEventListener("click", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && !menu.contains(event.target)) menu.open = false;
  const { copies, done } = event.target.dataset;
  if (copies) copy(document.getElementById(copies), done);
  if (event.target.matches("#toast span")) toast.replaceChildren();
  // By the second click of two, another row's button may lie under the pointer.
  if (event.detail > 1 && event.target.closest("form[data-api] button")) event.preventDefault();
});

if (upload) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const take = (files) => {
    waiting.push(...files);
    upload.elements.file.value = "";
    if (waiting.length) upload.requestSubmit();
  };
  upload.elements.file.addEventListener("change", ({ target }) => take(target.files));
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
    take(event.dataTransfer.files);
  });
}

document.getElementById("language")?.addEventListener("click", ({ target }) => {
  document.cookie = `${target.dataset.cookie}=${target.lang}; path=/; max-age=31536000; samesite=lax`;
  const url = new URL(location);
  url.searchParams.delete("language");
  history.replaceState(null, "", url);
  location.reload();
});

// A page that the browser kept whole is out of date, and its form may still be busy.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

drafts.resumeDrafts();
localiseTimes(document);
keepWatch();
