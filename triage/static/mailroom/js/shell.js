// What every page has: menus, the phone's drawer and toasts.
const drawer = document.querySelector(".shell-sidebar");
const drawerButton = document.querySelector("[data-drawer]");

function showDrawer(open) {
  drawer?.classList.toggle("is-open", open);
  drawerButton?.setAttribute("aria-expanded", open);
}

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
  if (target.closest("[data-drawer]")) showDrawer(!drawer.classList.contains("is-open"));
  else if (!drawer?.contains(target)) showDrawer(false);
  target.closest("[data-dismiss]")?.closest(".toast").remove();
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  showDrawer(false);
  for (const menu of document.querySelectorAll(".menu[open]")) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

function expireToasts() {
  for (const toast of document.querySelectorAll(".toast[data-seconds]")) {
    setTimeout(() => toast.remove(), toast.dataset.seconds * 1000);
    delete toast.dataset.seconds;
  }
}

expireToasts();
document.addEventListener("htmx:afterSettle", expireToasts);
document.querySelector(".sidebar-link[aria-current]")?.scrollIntoView({ block: "nearest" });
