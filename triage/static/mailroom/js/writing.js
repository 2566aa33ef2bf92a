// Replies, new mail and notes. What is typed is kept for this tab until it has been sent.
const fieldsOf = (form) => form.querySelectorAll("textarea, .header-field input");
const keyOf = (form) => `writing:${form.getAttribute("action")}`;

export function selectGap(area) {
  const gap = /\[\[.*?\]\]/s.exec(area.value);
  if (gap) area.setSelectionRange(gap.index, gap.index + gap[0].length);
}

export function restore() {
  for (const form of document.querySelectorAll("[data-writing]")) {
    const kept = JSON.parse(sessionStorage.getItem(keyOf(form)));
    if (!kept) continue;
    for (const field of fieldsOf(form)) field.value = kept[field.name];
    form.closest("details")?.setAttribute("open", "");
  }
}

export function forget(form) {
  if (!form.matches("[data-writing]")) return;
  sessionStorage.removeItem(keyOf(form));
  form.reset();
  form.closest("details")?.removeAttribute("open");
}

function keep(form) {
  const typed = Object.fromEntries([...fieldsOf(form)].map((field) => [field.name, field.value]));
  if (form.querySelector("textarea").value) sessionStorage.setItem(keyOf(form), JSON.stringify(typed));
  else sessionStorage.removeItem(keyOf(form));
}

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches("[data-writing]")) return;
  keep(target.form);
  if (target.files) target.form.querySelector("output").value = [...target.files].map((file) => file.name).join(", ");
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-insert]");
  if (!button) return;
  const area = button.form.querySelector("textarea");
  area.setRangeText(button.dataset.insert, area.selectionStart, area.selectionEnd, "end");
  button.closest(".menu").open = false;
  area.focus();
  selectGap(area);
  keep(button.form);
});
