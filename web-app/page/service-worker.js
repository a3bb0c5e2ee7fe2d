// @ts-check
// Opens the player's page with no signal, and shows their texts as notifications. It keeps nothing
// of any player's: the page has its own copy of the story.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const CACHE = `figurines-${worker.location.search}`;
const SHELL = `/play/shell${worker.location.search}`;
const PAGES = ["/play", "/play/journey", "/play/settings"];
/** A signal can be too weak to carry anything, and too strong to fail. */
const PATIENCE_MILLIS = 4000;

/** Whether the last page was the kept one, whose files must then be the kept ones too. */
let isCutOff = false;

/**
 * The page's script names its files, as they differ from build to build.
 * @returns {Promise<void>}
 */
async function keepShell() {
  const cache = await caches.open(CACHE);
  await cache.add(SHELL);
  const page = (await (await cache.match(SHELL))?.text()) ?? "";
  const named = page.match(/\/assets\/[\w-]+\.(css|js)/g) ?? [];
  await cache.addAll([...named, "/assets/taps.js", "/assets/play.js"]);
  // The demo has every page in one bundle.
  const bundle = (await (await cache.match("/assets/play.js"))?.text()) ?? "";
  const rest = bundle.includes("./all.js") ? ["all.js", "all_bg.wasm"] : ["play_bg.wasm"];
  await cache.addAll(rest.map((name) => `/assets/${name}`));
}

/** @returns {Promise<void>} */
async function takeOver() {
  for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function page({ url }) {
  const fresh = fetch(url, { headers: { accept: "text/html", "figurines-visit": "later" } });
  /** @type {Promise<undefined>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLIS));
  const inTime = await Promise.race([fresh.catch(() => undefined), late]);
  const shell =
    inTime && inTime.status < 500 ? undefined : await caches.match(SHELL, { ignoreVary: true });
  isCutOff = shell !== undefined;
  return shell ?? fresh;
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function file(request) {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

/**
 * Safari takes a subscription away unless every push shows something, so even one that cannot be read does.
 * @param {PushMessageData | null} data
 * @returns {Promise<void>}
 */
async function notify(data) {
  /** @type {{ title?: string, body?: string, line?: number } | null} */
  const text = await new Response(data?.text()).json().catch(() => null);
  const address = text?.line ? `/play#story-${text.line}` : "/play#story";
  await worker.registration.showNotification(text?.title ?? worker.location.host, {
    body: text?.body,
    tag: address,
    data: address,
    icon: "/assets/icon-192.png",
  });
}

/**
 * @param {string} address
 * @returns {Promise<void>}
 */
async function open(address) {
  const windows = await worker.clients.matchAll({ type: "window" });
  const own = windows.find((it) => PAGES.includes(new URL(it.url).pathname));
  own?.postMessage(address);
  await (own?.focus() ?? worker.clients.openWindow(address));
}

/**
 * A browser may replace a subscription of its own accord.
 * @param {PushSubscriptionChangeEvent} event
 * @returns {Promise<void>}
 */
async function subscribeAgain({ oldSubscription, newSubscription }) {
  const subscription =
    newSubscription ?? (await worker.registration.pushManager.subscribe(oldSubscription?.options));
  await fetch("/api/v1/play/subscription", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ subscription }),
  });
}

worker.addEventListener("install", (event) =>
  event.waitUntil(keepShell().then(() => worker.skipWaiting())),
);
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("push", (event) => event.waitUntil(notify(event.data)));
worker.addEventListener("pushsubscriptionchange", (event) =>
  event.waitUntil(subscribeAgain(event)),
);
worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
worker.addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  if (event.request.mode === "navigate" && PAGES.includes(pathname)) {
    event.respondWith(page(event.request));
  } else if (isCutOff && pathname.startsWith("/assets/")) {
    event.respondWith(file(event.request));
  }
});
