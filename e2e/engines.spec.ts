// The player's way, in the engines of Safari and Firefox. Playwright drives only its own builds of
// those, so the system's are driven by WebDriver.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import type { Readable } from "node:stream";
import { expect, test } from "@playwright/test";
import { Builder, By, Key, type WebDriver, type WebElement } from "selenium-webdriver";
import { start, temporaryFolder } from "./fixtures.ts";
import { webRun } from "./web.ts";

const PATIENCE = 30_000;
const children: ChildProcess[] = [];
test.afterEach(() => {
  for (const child of children.splice(0)) child.kill();
});

async function drive(program: string, capabilities: object, variables = {}): Promise<WebDriver> {
  const spare = createServer().listen(0, "127.0.0.1");
  await once(spare, "listening");
  const { port } = spare.address() as AddressInfo;
  await once(spare.close(), "close");
  const env = { ...process.env, HOME: temporaryFolder(), ...variables };
  children.push(spawn(program, [`--port=${port}`], { env, stdio: "ignore" }));
  const address = `http://127.0.0.1:${port}`;
  await expect
    .poll(() =>
      fetch(`${address}/status`).then(
        (it) => it.ok,
        () => false,
      ),
    )
    .toBe(true);
  return new Builder().usingServer(address).withCapabilities(capabilities).build();
}

const ENGINES: Record<string, () => Promise<WebDriver>> = {
  Firefox: () =>
    drive("geckodriver", {
      browserName: "firefox",
      "moz:firefoxOptions": { args: ["-headless", "--width=500", "--height=740"] },
    }),
  async WebKit() {
    // It has no headless mode.
    const size = ["-screen", "0", "480x800x24"];
    const screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...size], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    children.push(screen);
    const [display] = await once(screen.stdout as Readable, "data");
    const variables = {
      DISPLAY: `:${String(display).trim()}`,
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    };
    // This window manager fits the window to the screen, which the browser will not do when asked.
    const env = { ...process.env, ...variables };
    children.push(
      spawn("matchbox-window-manager", ["-use_titlebar", "no"], { env, stdio: "ignore" }),
    );
    const args = ["--automation"];
    return drive(
      "WebKitWebDriver",
      { browserName: "MiniBrowser", "webkitgtk:browserOptions": { args } },
      variables,
    );
  },
};

for (const [engine, open] of Object.entries(ENGINES)) {
  test(`in ${engine}, a visitor joins, plays, loses the signal, and keeps their story`, async ({
    page: desk,
  }) => {
    test.setTimeout(240_000);
    const run = await webRun(desk);
    const browser = await open();
    const shown = async (path: string): Promise<WebElement | undefined> => {
      const [found] = await browser.findElements(By.xpath(path));
      // The page may have drawn it again meanwhile.
      return (await found?.isDisplayed().catch(() => false)) ? found : undefined;
    };
    const find = async (path: string): Promise<WebElement> =>
      (await browser.wait(() => shown(path), PATIENCE, `Nothing shows at ${path}`)) as WebElement;
    const read = (words: string): Promise<WebElement> =>
      find(`//body//*[not(ancestor-or-self::*[@id="preview"])][text()[contains(., "${words}")]]`);
    const field = (label: string): Promise<WebElement> =>
      find(
        `//input[@aria-label="${label}" or @id=//label[.="${label}"]/@for or parent::label[contains(., "${label}")]]`,
      );
    const tap = async (name: string): Promise<void> => {
      // A second tap on the same spot would be dropped.
      await browser.sleep(600);
      await (await find(`(//button|//a)[normalize-space()="${name}"][not(@hidden)]`)).click();
    };
    const look = async (name: string): Promise<void> => {
      const folder = process.env.FIGURINES_PICTURES;
      if (folder)
        writeFileSync(`${folder}/${engine}-${name}.png`, await browser.takeScreenshot(), "base64");
      expect(
        await browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"),
      ).toBe(true);
    };
    const isInView = (it: WebElement): Promise<boolean> =>
      browser.executeScript(
        `const { x, y, width, height } = arguments[0].getBoundingClientRect();
         return arguments[0].contains(document.elementFromPoint(x + width / 2, y + height - 2));`,
        it,
      );

    try {
      await browser.get(`${run.home}join`);
      await tap("Next");
      await (await field("Name")).sendKeys("Mabel");
      await (await field("You are…")).sendKeys("a lock keeper");
      expect(await (await field("Name")).getCssValue("border-top-color")).toMatch(/133, 123, 104/);
      await look("name");
      expect(await browser.executeScript("return innerWidth")).toBeLessThanOrEqual(500);
      const { width } = await (await find('//aside/*[@class="figurine"]')).getRect();
      expect(Math.round(width)).toBeLessThanOrEqual(90);
      await tap("Next");
      await (await field("I want to play")).click();
      await tap("Sign up");
      await read("Take your figurine to the desk");
      await run.decide("approve");
      await tap("My figurine");
      await read("Welcome to Quickstep, Mabel");

      for (let nth = 1; nth <= 12; nth += 1) await run.write(`Notice ${nth}.`);
      await (await field("Your text")).sendKeys("go mill", Key.ENTER);
      expect(await isInView(await find('//li[contains(., "A sack has split")]/p'))).toBe(true);
      await look("question");
      await tap("A");
      expect(await isInView(await read("You sweep up."))).toBe(true);

      await browser.executeAsyncScript("navigator.serviceWorker.ready.then(() => arguments[0]())");
      await run.stop();
      await browser.executeScript("location.reload()");
      await read("No signal.");
      await read("You sweep up.");
      await (await field("Your text")).sendKeys("go green", Key.ENTER);
      await read("Waiting for a signal");
      await look("offline");
      const server = await start("serve", "--data", run.data, "--listen", new URL(run.home).host);
      await read("You set off for the green");

      await tap("Story");
      await (await field("Search your story")).sendKeys("SWEEP");
      await read("Found: 2");
      await tap("Journey");
      await read("You sweep up.");
      await look("journey");
      await tap("Settings");
      await tap("Leave town…");
      await look("leaving");
      await tap("Leave town");
      await tap("Your keepsake");
      await read("Mabel's day in Quickstep");
      await look("keepsake");
      await server.stop();
    } finally {
      await browser.quit();
    }
  });
}
