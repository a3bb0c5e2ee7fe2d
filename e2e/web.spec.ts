import { readFileSync } from "node:fs";
import {
  type Browser,
  type BrowserContextOptions,
  expect,
  type Locator,
  type Page,
  test,
} from "@playwright/test";
import { look, pause, picture, send, start, tap } from "./fixtures.ts";
import { type PushService, pushService, webRun } from "./web.ts";

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };

const phone = async (browser: Browser, more: BrowserContextOptions = {}): Promise<Page> =>
  (await browser.newContext({ ...PHONE, ...more })).newPage();

const line = (page: Page, words: string | RegExp): Locator =>
  page.locator(".talk li").filter({ hasText: words });

/** Chromium can subscribe only with its maker's service, so that one call is stood in for. */
async function subscribeWith(page: Page, service: PushService): Promise<void> {
  await page.context().grantPermissions(["notifications"]);
  await page.addInitScript((subscription) => {
    PushManager.prototype.subscribe = async (options) => {
      if (!options?.userVisibleOnly || String(options.applicationServerKey).length !== 87)
        throw new Error();
      return subscription as unknown as PushSubscription;
    };
  }, service.subscription);
}

test("a player turns notifications on, and one opens their story at its line", async ({
  browser,
  page: desk,
}) => {
  const service = await pushService();
  const run = await webRun(desk, `push.services = ["${service.url}"]`);
  const page = await phone(browser);
  await subscribeWith(page, service);
  await page.goto(await run.admit());
  await look(page, "Your latest texts");
  const tools = await page.context().newCDPSession(page);
  const { manifest, errors } = await tools.send("Page.getAppManifest");
  expect([errors, manifest.name, manifest.display]).toEqual([[], "Quickstep", "kStandalone"]);
  await tap(page, "Tell me when something happens");
  await tap(page, "Turn notifications on");
  await expect(page.getByText("Notifications are on.")).toBeVisible();
  await look(page, "Notifications");

  await run.write("The miller wants a word.");
  await expect.poll(() => service.received.length).toBe(1);
  for (let nth = 1; nth <= 40; nth += 1) await run.write(`Notice ${nth}.`);
  const registration = new Promise<string>((resolve) =>
    tools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [only] }) => {
      if (only) resolve(only.registrationId);
    }),
  );
  await tools.send("ServiceWorker.enable");
  const [worker] = page.context().serviceWorkers();
  const shown = async (): Promise<string[] | undefined> =>
    worker?.evaluate(
      "registration.getNotifications().then((all) => all.map((it) => it.title + ': ' + it.body))",
    );
  // Chromium forgets a notification that is asked after while it is still being shown.
  await worker?.evaluate(`{
    const show = registration.showNotification.bind(registration);
    registration.showNotification = (...how) => show(...how).then(() => (self.isShown = true));
  }`);
  const deliver = async (data: string): Promise<void> => {
    await worker?.evaluate("self.isShown = false");
    const registrationId = await registration;
    await tools.send("ServiceWorker.deliverPushMessage", {
      origin: run.home,
      registrationId,
      data,
    });
    await expect.poll(() => worker?.evaluate("self.isShown")).toBe(true);
  };
  await deliver(service.received[0] ?? "");
  await expect.poll(shown).toEqual(["Quickstep: The miller wants a word."]);
  await worker?.evaluate(`registration.getNotifications().then(([notification]) => {
    const event = new NotificationEvent("notificationclick", { notification });
    dispatchEvent(Object.assign(event, { waitUntil: (work) => work.catch(() => {}) }));
  })`);
  await expect(page.locator(".marked")).toContainText("The miller wants a word.");
  await expect(page.locator(".marked")).toBeInViewport({ ratio: 1 });
  await picture(page, "web-marked");
  await deliver("not JSON");

  await tap(page, "Settings");
  await tap(page, "Turn notifications off");
  await expect(page.getByRole("button", { name: "Turn notifications on" })).toBeVisible();
  await page.context().close();
  await run.stop();
  service.close();
});

test("on an iPhone, the app on the Home Screen opens signed in", async ({
  browser,
  page: desk,
}) => {
  const service = await pushService();
  const run = await webRun(desk, `push.services = ["${service.url}"]`);
  const safari = await phone(browser);
  await safari.addInitScript(() => {
    Object.defineProperty(navigator, "standalone", { value: false });
    Reflect.deleteProperty(window, "PushManager");
  });
  await safari.goto(await run.admit());
  await tap(safari, "Tell me when something happens");
  await tap(safari, "Show me how");
  await expect(safari.getByText("Open Quickstep from your Home Screen")).toBeVisible();
  await look(safari, "Notifications");
  await picture(safari, "web-iphone");
  const address = (await safari.locator("link[rel=manifest]").getAttribute("href")) ?? "";

  const app = await phone(browser);
  await subscribeWith(app, service);
  const { start_url } = await (await app.request.get(new URL(address, run.home).href)).json();
  await app.goto(new URL(start_url, run.home).href);
  await tap(app, "Turn notifications on");
  await expect(app.getByText("Notifications are on.")).toBeVisible();
  await app.goto(new URL(start_url, run.home).href);
  await expect(line(app, "Welcome")).toBeVisible();

  await test.step("and one that was added without the guide takes a code", async () => {
    const other = await phone(browser);
    await other.goto(new URL(start_url, run.home).href);
    await other.getByText("Signed in somewhere else?").tap();
    await look(other, "Sign in");
    await safari.goto(`${run.home}play/settings`);
    await tap(safari, "Sign in on another device");
    await other
      .getByLabel("The code from there")
      .fill(await safari.locator(".handover").innerText());
    await tap(other, "Next");
    await expect(other.getByRole("heading", { name: "Ada" })).toBeVisible();
    await other.context().close();
  });
  for (const page of [safari, app]) await page.context().close();
  await run.stop();
  service.close();
});

test("with no signal the story can be read, and a command is sent once or is too late", async ({
  browser,
  page: desk,
}) => {
  const run = await webRun(desk);
  const page = await phone(browser);
  const card = await run.admit();
  for (let nth = 1; nth <= 40; nth += 1) await run.write(`Notice ${nth}.`);
  await page.goto(card);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await page.waitForFunction(() => localStorage.getItem("figurines.story")?.includes("Welcome"));
  await run.stop();

  await page.goto("about:blank");
  await page.goto(`${run.home}play#story`);
  await expect(page.getByText("No signal.")).toBeVisible();
  await page.getByLabel("Search your story").fill("WELCOME");
  await expect(line(page, "Welcome to Quickstep")).toBeVisible();
  await tap(page, "Now");
  await send(page, "go mill");
  await page.reload();
  await expect(line(page, "go mill")).toContainText("Waiting for a signal");
  await look(page, "Your latest texts");
  await picture(page, "web-offline");
  const second = await page.context().newPage();
  await second.goto(`${run.home}play`);
  await expect(line(second, "go mill")).toContainText("Waiting for a signal");

  const server = await start("serve", "--data", run.data, "--listen", new URL(run.home).host);
  await expect(line(page, "A sack has split")).toBeVisible();
  await second.close();
  await expect(line(page, "go mill")).toHaveCount(1);
  await expect(line(page, "You set off")).toHaveCount(1);
  await expect(page.getByText("No signal.")).toBeHidden();

  await test.step("an answer whose question has gone, and more than a page of missed lines", async () => {
    await page.context().setOffline(true);
    await expect(page.getByText("No signal.")).toBeVisible();
    await tap(page, "A");
    const elsewhere = await phone(browser);
    await elsewhere.goto(card);
    await tap(elsewhere, "B");
    await expect(line(elsewhere, "You leave it.")).toBeVisible();
    await elsewhere.context().close();
    for (let nth = 1; nth <= 45; nth += 1) await run.write(`Missed ${nth}.`);
    await page.context().setOffline(false);
    await expect(page.getByText("Too late. This was not sent.")).toBeInViewport();
    await picture(page, "web-too-late");
    await expect(line(page, /Missed \d+\./)).toHaveCount(45);
    await tap(page, "Discard");
    await expect(line(page, "You sweep up.")).toHaveCount(0);
    await expect(page.getByText("Too late.")).toBeHidden();
  });

  await tap(page, "Settings");
  await tap(page, "Sign out");
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual([]);
  await page.context().close();
  await server.stop();
});

test("the story is there before the WebAssembly, and nothing typed or new is lost from sight", async ({
  browser,
  page: desk,
}) => {
  const run = await webRun(desk, 'region = "GB"\ngateway.kind = "simulator"');
  const card = await run.admit();
  for (let nth = 1; nth <= 12; nth += 1)
    await run.write(`Notice ${nth}, which takes up a line or two of a phone.`);
  const page = await phone(browser, { serviceWorkers: "block" });
  const { promise: released, resolve: release } = gate();
  await page.route("**/*.wasm", (route) => released.then(() => route.continue()));
  await page.goto(card, { waitUntil: "commit" });
  await expect(page.getByText("Notice 12,")).toBeInViewport({ ratio: 1 });
  await picture(page, "web-preview");
  release();

  const text = page.getByLabel("Your text");
  await page.route("**/play/deeds", (route) =>
    page.waitForTimeout(700).then(() => route.continue()),
  );
  await send(page, "go mill");
  await text.pressSequentially("hello there", { delay: 100 });
  await expect(line(page, "A sack has split")).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("button", { name: "B", exact: true })).toBeInViewport({ ratio: 1 });
  await picture(page, "web-dilemma");
  await tap(page, "A");
  await expect(line(page, "You sweep up.")).toBeInViewport({ ratio: 1 });
  await page.reload();
  await expect(text).toHaveValue("hello there");

  await tap(page, "Story");
  await expect(page.getByLabel("Search your story")).toBeVisible();
  await page.locator("#scroller").evaluate((it) => it.scrollTo(0, -400));
  await pause(page);
  await run.write("While you were reading.");
  await tap(page, "New below");
  await expect(line(page, "While you were reading.")).toBeInViewport({ ratio: 1 });

  await test.step("a change of channel that fails does not look saved", async () => {
    await tap(page, "Settings");
    await page.route("**/play/deeds", (route) => route.abort());
    await page.getByLabel("Only here").tap();
    await expect(page.getByText("The server cannot be reached.")).toBeVisible();
    await expect(page.getByLabel("By text")).toBeChecked();
    await page.unroute("**/play/deeds");
    await page.getByLabel("Only here").tap();
    await expect(page.getByText("Saved.")).toBeVisible();
  });

  await test.step("a second code is not said to be on its way", async () => {
    await tap(page, "Sign out");
    await page.getByLabel("Mobile number").fill("07400 123451");
    await tap(page, "Text me a code");
    await expect(page.getByLabel("The code", { exact: true })).toBeVisible();
    await tap(page, "Text me a code");
    await expect(page.getByText("No new code was sent.")).toBeVisible();
  });
  await page.context().close();
  await run.stop();
});

function gate(): { promise: Promise<void>; resolve: () => void } {
  let resolve = (): void => {};
  const promise = new Promise<void>((open) => {
    resolve = open;
  });
  return { promise, resolve };
}

test("a sign-up outlasts Back, a reload, a closed tab and being declined", async ({
  browser,
  page: desk,
}) => {
  const run = await webRun(desk);
  let page = await phone(browser);
  await page.goto(`${run.home}join`);
  await tap(page, "Next");
  const name = page.getByLabel("Name", { exact: true });
  await name.fill("Mabel");
  await page.getByLabel("You are…").fill("a lock keeper");
  await tap(page, "Next");
  await page.getByLabel("I want to play").check();
  await page.goBack();
  await expect(name).toHaveValue("Mabel");
  await page.reload();
  await expect(name).toHaveValue("Mabel");
  await page.goForward();
  await expect(page.getByLabel("I want to play")).toBeChecked();
  await tap(page, "Sign up");
  await look(page, "Take your figurine to the desk");
  await run.decide("decline");
  await look(page, "This sign-up was not accepted");
  await tap(page, "Try again");
  await tap(page, "Sign up");
  await expect(page.getByRole("heading", { name: "Take your figurine to the desk" })).toBeVisible();

  const context = page.context();
  await page.close();
  await run.decide("approve");
  page = await context.newPage();
  await page.goto(run.home);
  await tap(page, "My figurine");
  await tap(page, "Back to your sign-up");
  await tap(page, "My figurine");
  await expect(line(page, "Welcome to Quickstep, Mabel")).toBeVisible();
  await context.close();
  await run.stop();
});

test("a player's pages need nothing that Safari 15.0 lacks", async ({ browser, page: desk }) => {
  const later =
    /light-dark\(|:has\(|color-mix\(|oklch\(|\d[dsl]vh|@container|@layer|subgrid|^\s*&|\(width [<>]/m;
  for (const sheet of [
    "tokens",
    "base",
    "forms",
    "map",
    "story",
    "charts",
    "play",
    "desk",
    "home",
    "handset",
    "keepsake",
    "prose",
  ]) {
    const css = readFileSync(`../style/${sheet}.css`, "utf8");
    expect(
      css.replace(/\/\*.*?\*\/|^@supports.*?^}/gms, "").match(later)?.[0],
      sheet,
    ).toBeUndefined();
  }
  const run = await webRun(desk);
  const page = await phone(browser, {
    userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 15_0) Version/15.0",
  });
  await page.addInitScript(() => {
    const dialogs = HTMLDialogElement.prototype;
    for (const name of ["showModal", "close"]) Reflect.deleteProperty(dialogs, name);
    Object.setPrototypeOf(dialogs, HTMLUnknownElement.prototype);
    Reflect.deleteProperty(window, "HTMLDialogElement");
  });
  await page.goto(await run.admit());
  await tap(page, "Settings");
  await tap(page, "Leave town…");
  await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
  await picture(page, "web-old-dialog");
  await tap(page, "Leave town");
  await expect(page.getByRole("link", { name: "Your keepsake" })).toBeVisible();
  await page.context().close();
  await run.stop();
});
