// The list of conversations: which row is open, and which are ticked.
const boxes = () => [...document.querySelectorAll(".row-check input")];
const currentRow = () => document.querySelector(".row-item:has([aria-current])");

function makeCurrent(link) {
  document.querySelector(".row-link[aria-current]")?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "true");
}

export function markCurrent() {
  makeCurrent(document.getElementById(`open-${document.getElementById("reader").dataset.conversation}`));
}

export function move(step) {
  const rows = [...document.querySelectorAll(".row-item")];
  const position = rows.indexOf(currentRow());
  const link = rows[position < 0 ? 0 : position + step]?.querySelector(".row-link");
  if (!link) return;
  makeCurrent(link);
  link.focus();
  link.click();
}

export function tickCurrent() {
  currentRow()?.querySelector(".row-check input")?.click();
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".row-check input, [data-select-all]")) return;
  const all = document.querySelector("[data-select-all]");
  if (target === all) for (const box of boxes()) box.checked = all.checked;
  const ticked = boxes().filter((box) => box.checked).length;
  all.checked = ticked === boxes().length;
  all.indeterminate = ticked > 0 && !all.checked;
  document.querySelector("[data-selected]").textContent = ticked;
});
