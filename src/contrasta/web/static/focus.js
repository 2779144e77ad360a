// The keyboard: its place outlasts a redraw, and one key presses any control that has `data-key`.

const CONTROLS = "a[href], button, input:not([type=hidden]), select, textarea, summary, [tabindex='0']";
const TYPED_IN = "textarea, select, input:not([type=radio], [type=checkbox])";

export function focusOn(element) {
  if (!element.matches(CONTROLS)) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

// Call it before `region` is replaced, and call what it gives with the replacement.
export function holdFocus(region) {
  const old = document.activeElement;
  if (!region.contains(old)) return () => {};
  const place = [...region.querySelectorAll(CONTROLS)].indexOf(old);
  const { selectionStart, selectionEnd } = old;
  return (fresh) => {
    const controls = [...fresh.querySelectorAll(CONTROLS)];
    const near = controls[Math.min(place, controls.length - 1)];
    // A second Enter must not press the button of another row that has moved up.
    const isHarmless = !near?.form?.dataset.api || near.form.dataset.api === old.form?.dataset.api;
    const same = old.id && document.getElementById(old.id);
    const heir = same || (isHarmless && near) || fresh;
    focusOn(heir.checkVisibility() ? heir : document.getElementById("content"));
    if (selectionStart != null && heir.name === old.name) {
      heir.setSelectionRange(selectionStart, selectionEnd);
    }
  };
}

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button")) event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches(TYPED_IN) || document.querySelector("dialog[open]")) return;
  const control = [...document.querySelectorAll("[data-key]")].find((c) => c.dataset.key === event.key);
  if (!control) return;
  event.preventDefault();
  control.click();
});
