// @ts-check
// Answers each request for a rehearsal with `{ findings }` or `{ error }`.

const BUNDLE = "/assets/rehearsal.js";

addEventListener("message", async (/** @type {MessageEvent<object>} */ { data }) => {
  try {
    /** @type {{ default: () => Promise<unknown>, rehearse: (request: string) => string }} */
    const bundle = await import(BUNDLE);
    await bundle.default();
    postMessage({ findings: JSON.parse(bundle.rehearse(JSON.stringify(data))) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
});
