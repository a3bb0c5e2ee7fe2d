import { type Browser, expect, type Page } from "@playwright/test";
import {
  answers,
  expectAccessible,
  look,
  pause,
  picture,
  serve,
  temporaryFolder,
  test,
} from "./fixtures.ts";

async function open(browser: Browser, url: string, width: number, height: number): Promise<Page> {
  const page = await (await browser.newContext({ viewport: { width, height } })).newPage();
  await page.goto(url);
  return page;
}

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name });

async function order(host: Page, name: string): Promise<void> {
  await pause(host);
  await button(host, name).click();
}

async function skipUntil(host: Page, isThere: () => Promise<boolean>): Promise<void> {
  await expect(async () => {
    if (await isThere()) return;
    await button(host, "Skip ahead").click({ timeout: 2_000 });
    await pause(host);
    expect(await isThere()).toBe(true);
  }).toPass({ intervals: [100], timeout: 120_000 });
}

function skipAll(host: Page): Promise<void> {
  const skip = host.getByRole("button", { name: "Skip ahead", disabled: false });
  return skipUntil(host, async () => (await skip.count()) === 0);
}

test.describe("the crowd", () => {
  test.use({ town: "crowd", viewport: { width: 1600, height: 900 } });

  test("is joined with one tap, and plays to its end", async ({ browser, demo, page }) => {
    test.setTimeout(300_000);
    await page.goto(demo.spectate);
    await expect(page.getByRole("heading", { name: /Scan the code/ })).toBeVisible();
    const host = await open(browser, demo.operate, 1024, 768);
    await look(host, "Ready");
    await picture(page, "crowd-waiting");

    const phone = await open(browser, demo.play, 390, 800);
    await look(phone, "Birds of a Feather");
    await button(phone, "March").dblclick();
    await look(phone, "Blue");
    await order(host, "Start");
    await skipUntil(host, () => button(phone, /Go in/).isVisible());
    await look(phone, /A door in your street/);
    await button(phone, /Go in/).click();
    await look(phone, "Red");
    await phone.reload();
    await expect(phone.getByText("Go in. You are Red.")).toBeVisible();
    await expect(phone.getByRole("button")).toHaveCount(0);
    await expect.poll(() => answers(page)).toBeGreaterThan(10);
    await expectAccessible(page);

    await order(host, "Pause");
    await look(host, "Paused");
    await picture(page, "crowd-paused");
    const latecomer = await open(browser, demo.play, 390, 800);
    await button(latecomer, "May").click();
    await expect(latecomer.getByRole("heading", { name: "Gold" })).toBeVisible();
    await order(host, "Resume");
    await button(latecomer, /Ask who lives there/).click();
    await expect(latecomer.getByRole("heading", { name: "Blue" })).toBeVisible();

    await skipUntil(host, () => button(phone, /Call others/).isVisible());
    await button(phone, /Call others/).click();
    await expect(phone.getByText("You call for Red.")).toBeVisible();
    await skipAll(host);
    await look(host, "Over");
    await expect(page.getByRole("heading", { name: /what the colours meant/ })).toBeVisible();
    await expect(page.getByText("wants company")).toBeVisible();
    await expect(page.getByRole("img", { name: /grew and shrank/ })).toBeVisible();
    await expect(phone.getByText(/There are no colours now/)).toBeVisible();
    await look(phone, "Birds of a Feather");
    await expectAccessible(page);
    await picture(page, "crowd-over");
  });
});

test.describe("the crew", () => {
  test.use({ town: "crew", viewport: { width: 1600, height: 900 } });

  test("lights the ship room by room, and plays to its end", async ({ browser, demo, page }) => {
    test.setTimeout(480_000);
    await page.goto(demo.spectate);
    const board = await open(browser, demo.board, 1400, 1000);
    const host = await open(browser, demo.operate, 1024, 768);
    const phone = await open(browser, demo.play, 390, 800);
    const rooms = async () => {
      const town = await (await host.request.get(`${demo.home}api/v1/town`)).json();
      return town.map.footprint.length;
    };
    await look(phone, "The Long Patience");
    await button(phone, "Switch me on").click();
    await expect(phone.getByText(/Your battery is charging/)).toBeVisible();
    expect(await rooms()).toBe(1);
    await picture(page, "crew-waiting");
    await order(host, "Start");
    await expect(phone.getByText(/GO to a dark room/)).toBeVisible();

    // The first suggestion is always a step towards saving somebody.
    const saved = phone.getByText(
      /Your ward has|Traits: |steadier|drawer closes|It hatches|Out it goes/,
    );
    await expect(async () => {
      await button(phone, /^(GO|PICK UP|DROP|USE)/)
        .first()
        .click({ timeout: 5_000 });
      await expect(saved.first()).toBeVisible({ timeout: 1_500 });
    }).toPass({ intervals: [100], timeout: 150_000 });
    expect(await rooms()).toBeGreaterThan(2);
    await expect(page.getByRole("heading", { name: /^Traits [1-9]\d? \/ 13/ })).toBeVisible();
    await expectAccessible(page);
    await picture(phone, "crew-phone");
    await picture(board, "crew-board");

    // With every door open, and energy to spare, the bots fetch what is missing.
    await skipAll(host);
    await expect(host.getByRole("heading", { name: "Over" })).toBeVisible({ timeout: 240_000 });
    await expect(page.getByRole("heading", { name: /lights go out|All thirteen/ })).toBeVisible();
    await expect(phone.getByText(/Goodbye, /).first()).toBeVisible();
    await picture(page, "crew-over");
  });
});

for (const title of ["Birds of a Feather", "The Long Patience"]) {
  test(`${title} is chosen at set-up, and opens in the studio`, async ({ page }) => {
    const server = await serve(page, temporaryFolder());
    await button(page, `Stage ${title}`).click();
    await expect(button(page, "Stage Low Marram")).toBeVisible();
    await picture(page, `set-up-${title}`);
    await page.goto(`${server.home}author`);
    await expect(page.getByText(title).first()).toBeVisible();
    await expect(button(page, "No problems")).toBeVisible();
    await picture(page, `studio-${title}`);
    await page.getByRole("radio", { name: "Content", exact: true }).check();
    await page.getByText("Joining", { exact: true }).click();
    await expect(page.getByLabel("Call", { exact: true })).toHaveValue(/^Scan the code/);
    await button(page, "Do without…").click();
    await button(page, "Take it out").click();
    await expect(page.getByLabel("Call", { exact: true })).toHaveValue("");
    await server.stop();
  });
}

test("a card has three traits and the rules, and the desk has spares", async ({ demo, page }) => {
  await page.goto(demo.operate);
  await page.goto(`${demo.home}cards?player=1`);
  await expect(page.locator(".traits li")).toHaveCount(3);
  await expect(page.getByRole("heading", { name: /Small World/ })).toBeVisible();
  const overflows = () =>
    page
      .locator(".card")
      .evaluateAll((all) => all.filter((it) => it.scrollHeight > it.clientHeight + 1).length);
  expect(await overflows()).toBe(0);
  await page.goto(`${demo.home}cards?spares=true`);
  await expect(page.locator(".card")).toHaveCount(100);
  expect(await overflows()).toBe(0);
  await picture(page, "spares");
});
