// Keeps what is typed in any `form[data-api]` until it is saved, for this tab and this reviewer.
// A form with a file, a password or `data-no-draft` keeps none. One with a draft has `data-draft`.
//
// A hidden field names the version that the draft began on, so it is kept too. A conflict moves it
// on, as the reviewer has then been told, unless it is `data-pinned`.

const prefix = `draft ${document.body.dataset.reviewer} `;
const unkept = new Set();

const controlsOf = (form) => [...form.querySelectorAll("input[name], textarea[name], select[name]")];
const isTicked = (control) => ["radio", "checkbox"].includes(control.type);
const slotOf = (control) => (isTicked(control) ? `${control.name}=${control.value}` : control.name);
const propertyOf = (control) => (isTicked(control) ? "checked" : "value");
const pathOf = (api) => api.split(/[ ?]/)[1];
// `data-subject` tells apart two things with one address, as on desks that take turns on a port.
const keyOf = (form) => `${prefix}${pathOf(form.dataset.api)}/ ${form.dataset.subject ?? ""}`;

function keepsDraft(form) {
  const isLeftOut = "noDraft" in form.dataset || form.querySelector("[type=file], [type=password]");
  return form.dataset.api && !isLeftOut && controlsOf(form).some(({ type }) => type !== "hidden");
}

export function contentOf(form, controls = controlsOf(form)) {
  return JSON.stringify(Object.fromEntries(controls.map((c) => [slotOf(c), c[propertyOf(c)]])));
}

export function keepDraft(form, controls) {
  if (!keepsDraft(form)) return;
  form.dataset.draft = "";
  try {
    sessionStorage.setItem(keyOf(form), contentOf(form, controls));
    unkept.delete(keyOf(form));
  } catch {
    unkept.add(keyOf(form));
  }
}

export function dropDraft(form) {
  delete form.dataset.draft;
  sessionStorage.removeItem(keyOf(form));
  unkept.delete(keyOf(form));
}

// What was deleted takes the drafts about it along.
export function dropDraftsUnder(api) {
  if (!/\/\d+$/.test(pathOf(api))) return;
  for (const key of Object.keys(sessionStorage)) {
    if (key.startsWith(`${prefix}${pathOf(api)}/`)) sessionStorage.removeItem(key);
  }
}

// After a save. Whatever was typed since `sent` stays, as a draft on the version in `answer`.
export function settleDraft(form, sent, answer) {
  if (!keepsDraft(form)) return true;
  if (contentOf(form) === sent) {
    dropDraft(form);
    return true;
  }
  for (const control of controlsOf(form)) {
    if (control.type === "hidden") control.value = answer[control.name] ?? control.value;
  }
  keepDraft(form);
  return false;
}

// Before the redraw that follows a conflict, which then brings the form's new version.
export function releaseDraft(form) {
  keepDraft(form, controlsOf(form).filter((c) => c.type !== "hidden" || "pinned" in c.dataset));
  if (!unkept.has(keyOf(form))) delete form.dataset.draft;
}

export function resumeDrafts() {
  for (const form of [...document.querySelectorAll("form:not([data-draft])")].filter(keepsDraft)) {
    const draft = JSON.parse(sessionStorage.getItem(keyOf(form)));
    if (!draft) continue;
    for (const control of controlsOf(form).filter((control) => slotOf(control) in draft)) {
      control[propertyOf(control)] = draft[slotOf(control)];
    }
    keepDraft(form);
  }
}

// A form that serves several things in turn, as a dialog's does, takes up the draft on this one.
export function turnTo(form, subject, { afresh = false } = {}) {
  form.dataset.subject = subject;
  if (afresh) dropDraft(form);
  delete form.dataset.draft;
  resumeDrafts();
}

document.addEventListener("input", ({ target }) => target.form && keepDraft(target.form));
// A text too long for the browser to keep is not left without a question.
addEventListener("beforeunload", (event) => unkept.size && event.preventDefault());
// Or Back would bring the browser's own copy of what has since been saved.
addEventListener("pagehide", () => {
  for (const form of [...document.forms].filter(keepsDraft)) form.autocomplete = "off";
});
