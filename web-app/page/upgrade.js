// @ts-check
// After an upgrade, the page reloads itself at the first moment at which that costs nobody anything.

const IDLE_MILLIS = 10_000;
const LOOK_EVERY_MILLIS = 300_000;
const isStudio = document.querySelector("script[data-bundle=studio]") !== null;

/** @returns {Promise<string | undefined>} */
async function build() {
  const response = await fetch("/assets/build.txt").catch(() => undefined);
  return response?.ok ? response.text() : undefined;
}

let own =
  document.querySelector("meta[name=figurines-build]")?.getAttribute("content") ?? (await build());
let isOutdated = false;
let touched = performance.now();
/** @type {Set<HTMLInputElement>} */
const edited = new Set();
/** @type {EventTarget | null} */
let submitted = null;

/** @returns {Promise<void>} */
async function look() {
  const latest = await build();
  own ??= latest;
  isOutdated = latest === undefined ? isOutdated : latest !== own;
}

/**
 * @param {HTMLInputElement} field
 * @returns {boolean}
 */
function wouldBeLost(field) {
  const isKept = Object.values(sessionStorage).some((it) =>
    it.includes(JSON.stringify(field.value)),
  );
  return field.isConnected && field.value !== "" && !isKept;
}

/** @returns {void} */
function reloadIfIdle() {
  if (!isOutdated || performance.now() - touched < IDLE_MILLIS) return;
  const isBusy = document.querySelector("dialog[open], [aria-busy=true], [data-unfinished]");
  if (!isBusy && ![...edited].some(wouldBeLost)) location.reload();
}

for (const kind of ["pointerdown", "keydown", "wheel"]) {
  addEventListener(kind, () => (touched = performance.now()), { capture: true, passive: true });
}
addEventListener("input", ({ target }) => {
  // The studio keeps its own edits, and a tick outside a form acts at once.
  if (
    target instanceof Element &&
    target.matches("form *, textarea, [type=text], [type=date]") &&
    !isStudio
  ) {
    edited.add(/** @type {HTMLInputElement} */ (target));
  }
});
addEventListener("submit", ({ target }) => (submitted = target), true);
addEventListener("figurines:saved", () => {
  for (const field of edited)
    if (!field.isConnected || field.form === submitted) edited.delete(field);
  submitted = null;
});
addEventListener("figurines:connected", look);
document.addEventListener("visibilitychange", look);
setInterval(look, LOOK_EVERY_MILLIS);
setInterval(reloadIfIdle, 1000);
