// A mail's original is fetched only when it is unfolded, and its remote images only when asked for.
document.addEventListener(
  "toggle",
  ({ target }) => {
    const frame = target.querySelector(":scope > .mail-frame[hidden]");
    if (!frame) return;
    frame.src = frame.dataset.src;
    frame.hidden = false;
  },
  true,
);

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-show-images]");
  if (!button) return;
  button.closest("details").querySelector(".mail-frame").src = button.dataset.showImages;
  button.hidden = true;
});
