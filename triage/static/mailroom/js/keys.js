// Keyboard shortcuts. Most are declared in the templates, with data-key.
import { move, tickCurrent } from "./list.js";
import { isPosting } from "./live.js";
import { selectGap } from "./writing.js";

const TEXT_FIELD = "textarea, select, input:not([type=checkbox], [type=radio])";

const showHelp = () => document.getElementById("keys").showModal();
const ACTIONS = { j: () => move(1), k: () => move(-1), x: tickCurrent, "?": showHelp };

function activate(control) {
  if (control.matches("textarea")) {
    control.focus({ preventScroll: true });
    control.form.scrollIntoView({ block: "nearest" });
    selectGap(control);
  } else if (control.matches("input")) {
    control.focus();
    control.select();
  } else if (control.matches("summary")) {
    control.parentElement.open = true;
    activate(control.parentElement.querySelector("textarea"));
  } else {
    control.click();
  }
}

function send(from) {
  // Someone who is in another field, or has a reply open, does not mean to approve the draft.
  const form = from.closest("form:has([data-send])") ?? document.querySelector(".composer[open] form");
  if (from.form?.id === "draft" || !(form || from.matches(TEXT_FIELD))) {
    document.querySelector("[data-approve]")?.click();
  } else if (form?.contains(from)) {
    form.querySelector("[data-send]").click();
  }
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    if (!event.repeat && !isPosting()) send(target);
  } else if (target.matches(TEXT_FIELD)) {
    if (key === "Escape") document.getElementById("reader").focus({ preventScroll: true });
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey) {
    const name = key.toLowerCase();
    const control = [...document.querySelectorAll("[data-key]")].findLast((one) => one.dataset.key === name);
    if (!ACTIONS[name] && !control) return;
    event.preventDefault();
    if (ACTIONS[name]) ACTIONS[name]();
    else if (!event.repeat) activate(control);
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-help]")) showHelp();
});
