// @ts-check
// Starts the WebAssembly bundle that the page's script tag names, and says so if it cannot.

/** @type {HTMLScriptElement | null} */
const script = document.querySelector("script[data-bundle]");

// Nothing waits for these.
const helpers = ["taps", "upgrade", ...("HTMLDialogElement" in window ? [] : ["dialogs"])];
for (const helper of helpers) import(`/assets/${helper}.js`).catch(() => {});
try {
  /** @type {{ default: () => Promise<unknown> }} */
  const bundle = await import(`/assets/${script?.dataset.bundle}.js`);
  await bundle.default();
} catch (error) {
  const status = document.getElementById("status");
  status?.replaceChildren("This page could not start. Please reload it.");
  throw error;
}
