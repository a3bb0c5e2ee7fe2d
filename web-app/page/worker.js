// @ts-check
// Hands each job, in order, to the engine. The engine posts its own reports.

const BUNDLE = "/assets/jobs.js";

/** @typedef {{ run: (job: string) => void }} Jobs */
/** @type {Promise<Jobs>} */
const jobs = import(BUNDLE).then(async (bundle) => {
  await bundle.default();
  return new bundle.Jobs();
});

addEventListener("message", (/** @type {MessageEvent<string>} */ { data }) => {
  jobs
    .then((it) => it.run(data))
    .catch((error) => postMessage(JSON.stringify({ failed: String(error.message) })));
});
