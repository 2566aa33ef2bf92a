// Not a module, so that it runs before the first paint. The key and its format are Unfold's,
// which is how the inbox and the admin share one choice.
(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const chosen = () => JSON.parse(localStorage.getItem("adminTheme")) ?? "auto";

  function apply() {
    const theme = chosen();
    if (root.hasAttribute("x-data")) {
      if (window.Alpine) Alpine.$data(root).adminTheme = theme;
    } else {
      root.classList.toggle("dark", theme === "dark" || (theme === "auto" && system.matches));
    }
    for (const button of document.querySelectorAll("[data-theme]")) {
      button.setAttribute("aria-pressed", button.dataset.theme === theme);
    }
  }

  apply();
  system.addEventListener("change", apply);
  document.addEventListener("DOMContentLoaded", apply);
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-theme]");
    if (!button) return;
    localStorage.setItem("adminTheme", JSON.stringify(button.dataset.theme));
    apply();
  });
})();
