// Saves edits to a draft as they are typed, one request at a time.
const PAUSE_MILLISECONDS = 500;

let edited = null;
let timer;
let saving = Promise.resolve();
let saves = 0;
let changes = 0;

export const isUnsaved = () => Boolean(edited?.isConnected) || saves > 0;

/** Differs between two calls if the draft was typed in or saved between them. */
export const revision = () => (saves ? NaN : changes);

export function flush() {
  clearTimeout(timer);
  const form = edited;
  edited = null;
  if (form) {
    saves += 1;
    saving = saving.then(() => save(form)).finally(() => (saves -= 1));
  }
  return saving;
}

async function save(form) {
  const status = form.parentElement.querySelector("#save-status");
  let answer = { status: status.dataset.unreachable };
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(form.dataset.save, { method: "POST", body, signal: AbortSignal.timeout(15000) });
    answer = await response.json();
  } catch {
    edited ??= form;
    timer = setTimeout(flush, PAUSE_MILLISECONDS * 6);
  }
  changes += 1;
  if (answer.shown) form.elements.shown.value = answer.shown;
  status.textContent = answer.status;
  status.classList.toggle("is-refused", !answer.shown);
}

document.addEventListener("input", ({ target }) => {
  if (!target.form?.dataset.save) return;
  edited = target.form;
  changes += 1;
  document.getElementById("save-status").textContent = "";
  clearTimeout(timer);
  timer = setTimeout(flush, PAUSE_MILLISECONDS);
});

document.addEventListener("focusout", ({ target }) => {
  if (edited?.contains(target)) flush();
});

// Enter in the Cc field would otherwise approve the draft.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches(".header-field input")) event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  if (isUnsaved()) event.preventDefault();
});

// What the approver added to the draft is most likely their answer to the gap.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.matches("[data-keep-answer][open]")) return;
    const { value, dataset } = document.querySelector("#draft textarea");
    const drafted = new Set(dataset.drafted.split("\n"));
    const added = value.split("\n").filter((line) => !drafted.has(line));
    target.querySelector("[name=answer]").value ||= added.join("\n");
  },
  true,
);
