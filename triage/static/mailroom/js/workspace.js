// The inbox, and the admin's approval card: ties htmx to the other modules.
import { flush, isUnsaved } from "./draft.js";
import "./keys.js";
import { markCurrent } from "./list.js";
import { pause, refresh, release, showOffline } from "./live.js";
import "./mail.js";
import { forget, restore } from "./writing.js";

// The second half of a double click must not approve the card that has just arrived.
const SETTLING_MILLISECONDS = 500;

const reader = () => document.getElementById("reader");

function arrived() {
  const { source } = reader().dataset;
  const previewed = reader().classList.contains("is-preview") && reader().offsetParent;
  if (previewed && source) history.replaceState(history.state, "", source);
  markCurrent();
  restore();
  const latest = reader().querySelector(".approval") ?? reader().querySelector(".thread > :last-child");
  if (latest?.getBoundingClientRect().top > innerHeight * 0.6) latest.scrollIntoView({ block: "start" });
}

function holdApproval() {
  const button = document.querySelector("[data-approve]");
  if (!button) return;
  button.disabled = true;
  setTimeout(() => (button.disabled = false), SETTLING_MILLISECONDS);
}

document.addEventListener("htmx:confirm", (event) => {
  if (!isUnsaved()) return;
  event.preventDefault();
  flush().then(() => event.detail.issueRequest());
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => pause(detail.xhr));

document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (detail.xhr.status === 200 && detail.xhr.getResponseHeader("HX-Trigger") !== "refused") forget(target);
  // An offer to undo is good once. htmx still needs the form until it has swapped the answer in.
  const toast = target.closest(".toast");
  if (toast) queueMicrotask(() => toast.remove());
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // The login has ended, and the answer is the login page.
  const address = new URL(detail.xhr.responseURL);
  if (!address.pathname.startsWith("/accounts/")) return;
  detail.shouldSwap = false;
  location.reload();
});

document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (target !== reader() || detail.xhr.getResponseHeader("HX-Reswap")) return;
  holdApproval();
  arrived();
  if (document.activeElement === document.body) reader().focus({ preventScroll: true });
});

document.addEventListener("done", ({ target }) => {
  target.closest(".menu, [data-keep-answer]")?.removeAttribute("open");
  release(target.closest("[data-acts-on]")?.dataset.actsOn);
  release(target.closest("[data-live]:not(#card)")?.id);
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  showOffline(!detail.successful);
  if (detail.xhr.getResponseHeader("HX-Trigger")) refresh();
});

document.addEventListener("live:replaced", ({ target }) => {
  if (target.id === "card") holdApproval();
  if (target.id === "rows") markCurrent();
});

arrived();
