// @ts-check
// Gives the player's site its service worker. Each build has its own, which keeps that build's files.

/** @returns {Promise<void>} */
async function install() {
  // Only the story's page knows its player's language.
  const isStory = document.querySelector("script[data-bundle=play]") !== null;
  if (!isStory && (await navigator.serviceWorker.getRegistration("/play"))) return;
  const query = new URLSearchParams({
    build: document.querySelector("meta[name=figurines-build]")?.getAttribute("content") ?? "",
    language: document.documentElement.lang,
  });
  const address = `/assets/service-worker.js?${query}`;
  await navigator.serviceWorker.register(address, { scope: "/play" });
}

/**
 * Whoever is looking at their story has no more use for its notifications.
 * @returns {Promise<void>}
 */
async function clearNotifications() {
  const worker = await navigator.serviceWorker.ready;
  if (!document.hidden)
    for (const shown of (await worker.getNotifications?.()) ?? []) shown.close();
}

// Only a page that has HTTPS, or is on this machine, can have one.
if ("serviceWorker" in navigator) {
  // With no signal, the one from before goes on serving.
  install().catch(() => {});
  clearNotifications().catch(() => {});
  document.addEventListener("visibilitychange", () => clearNotifications().catch(() => {}));
  navigator.serviceWorker.addEventListener("message", ({ data }) => location.assign(data));
}
