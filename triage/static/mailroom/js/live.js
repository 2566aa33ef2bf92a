// Keeps each [data-live] region up to date, and never replaces one that somebody is working in.
import { isUnsaved, revision } from "./draft.js";

const USUAL_MILLISECONDS = 4000;
const BUSY_MILLISECONDS = 600;
const TICK_MILLISECONDS = 200;

const released = new Set();
const sources = new WeakMap();
let requests = 0;
let generation = 0;
let fetching = false;
let fetchedAt = Date.now();
let reported = "";

export const isPosting = () => requests > 0;

/** What was fetched before or during one of htmx's requests is out of date. */
export function pause(xhr) {
  requests += 1;
  generation += 1;
  xhr.addEventListener("loadend", () => (requests -= 1));
}

/** Let the next refresh replace this region, even if it is in use. */
export function release(id) {
  if (id) released.add(id);
}

export function refresh() {
  fetchedAt = 0;
}

export function showOffline(offline) {
  document.getElementById("offline").hidden = !offline;
}

const isTyping = () => document.activeElement.matches("#reader textarea");
const shownIn = (region) => region.querySelector("#draft [name=shown]")?.value;

function hasChanged(region, fresh) {
  if (!("stamp" in fresh.dataset)) return fresh.innerHTML !== sources.get(region);
  return fresh.dataset.stamp !== region.dataset.stamp || shownIn(fresh) !== shownIn(region);
}

function isInUse(region, fresh) {
  if (region.id === "rows") return region.querySelector(":checked");
  // A draft that could be approved is never swapped for another one unasked.
  if (shownIn(region)) return shownIn(fresh) || isUnsaved() || isTyping();
  return region.querySelector(".menu[open]");
}

function replace(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement;
  const { scrollTop } = region;
  sources.set(fresh, fresh.innerHTML);
  region.replaceWith(fresh);
  fresh.scrollTop = scrollTop;
  htmx.process(fresh);
  if (focused) {
    const twin = [...fresh.querySelectorAll("a, input")].find((other) =>
      focused.id ? other.id === focused.id : other.href && other.href === focused.href,
    );
    (twin ?? document.getElementById("reader")).focus({ preventScroll: true });
  }
  fresh.dispatchEvent(new Event("live:replaced", { bubbles: true }));
}

function update(page, draftUntouched) {
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh || !region.isConnected || (region.id === "card" && !draftUntouched)) continue;
    const wanted = released.has(region.id);
    if (wanted && region.id === "rows") replace(region, fresh);
    else if (!hasChanged(region, fresh)) continue;
    else if (wanted || !isInUse(region, fresh)) replace(region, fresh);
    else region.querySelector("[data-stale]")?.removeAttribute("hidden");
  }
  released.clear();
}

function reportPresence(url) {
  const body = new URLSearchParams({ typing: isTyping() });
  body.set("csrfmiddlewaretoken", document.querySelector("[name=csrfmiddlewaretoken]").value);
  reported = url;
  return fetch(url, { method: "POST", body, redirect: "manual" });
}

async function poll(reader, presence) {
  const source = (reader.offsetParent && reader.dataset.source) || document.getElementById("rows").dataset.source;
  const [started, edits] = [generation, revision()];
  const [response] = await Promise.all([fetch(source), presence && reportPresence(presence)]);
  if (response.redirected && !isTyping()) return location.reload();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  showOffline(response.status >= 500);
  if (started === generation && response.ok) update(page, edits === revision());
}

async function tick() {
  const reader = document.getElementById("reader");
  const presence = reader.offsetParent && document.getElementById("presence")?.dataset.report;
  if (document.hidden || fetching || requests) return;
  const wait = reader.querySelector("[data-busy]") ? BUSY_MILLISECONDS : USUAL_MILLISECONDS;
  fetching = true;
  try {
    if (Date.now() - fetchedAt >= wait) {
      fetchedAt = Date.now();
      await poll(reader, presence);
    } else if (presence && presence !== reported) {
      await reportPresence(presence);
    }
  } catch {
    showOffline(true);
  } finally {
    fetching = false;
  }
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-show-latest]")) return;
  release("card");
  refresh();
});

setInterval(tick, TICK_MILLISECONDS);
