// @ts-check
// A page that hangs in the venue: full screen, awake, and with no cursor unless the mouse moves.

const CURSOR_MILLIS = 2500;

/** @returns {void} */
function stayAwake() {
  // Browsers grant this only over HTTPS, and take it back whenever the page is hidden.
  navigator.wakeLock?.request().catch(() => {});
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let hiding;

if (window.top === window) {
  stayAwake();
  document.addEventListener("visibilitychange", stayAwake);
  // Full screen has to be asked for by a person.
  addEventListener("click", () => {
    if (!document.fullscreenElement) document.documentElement.requestFullscreen().catch(() => {});
  });
  document.body.classList.add("unattended");
  addEventListener("pointermove", () => {
    document.body.classList.remove("unattended");
    clearTimeout(hiding);
    hiding = setTimeout(() => document.body.classList.add("unattended"), CURSOR_MILLIS);
  });
}
