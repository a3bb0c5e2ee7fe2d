// @ts-check
// Hands each errand, in order, to the engine. The engine posts its own reports.

const BUNDLE = "/assets/workshop.js";

/** @typedef {{ run: (errand: string) => void }} Workshop */
/** @type {Promise<Workshop>} */
const workshop = import(BUNDLE).then(async (bundle) => {
  await bundle.default();
  return new bundle.Workshop();
});

addEventListener("message", (/** @type {MessageEvent<string>} */ { data }) => {
  workshop
    .then((it) => it.run(data))
    .catch((error) => postMessage(JSON.stringify({ failed: String(error.message) })));
});
