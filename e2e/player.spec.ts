import { writeFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { expectAccessible, pause, picture, serve, temporaryFolder, test } from "./fixtures.ts";

test.use({ viewport: { width: 360, height: 640 }, hasTouch: true });

const tap = (page: Page, name: string): Promise<void> =>
  page
    .getByRole("button", { name, exact: true })
    .or(page.getByRole("link", { name, exact: true }))
    .last()
    .tap();

async function look(page: Page, name: string): Promise<void> {
  await expect(page.getByText("Loading…")).toHaveCount(0);
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await picture(page, `play-${name}`);
}

test("a player signs in, catches up, plays, keeps their story and is erased", async ({
  browser,
  page,
  demo,
}) => {
  test.slow();
  const staff = (await browser.newContext()).request;
  await staff.get(demo.operate);
  const post = async (path: string, data: object) =>
    (await staff.post(`${demo.home}api/v1/${path}`, { data })).json();
  const get = async (path: string) => (await staff.get(`${demo.home}api/v1/${path}`)).json();
  const text = (text: string) =>
    post("simulator", { id: crypto.randomUUID(), number: "07700 900123", text });
  // The demo names its bots at random, but none at such length.
  const registration = {
    nickname: "Wilhelmina",
    description: "a beekeeper",
    consent: { play: true },
  };
  await text(
    (
      await post("sign-ups", {
        key: crypto.randomUUID(),
        number: "07700 900123",
        entry: { registration },
      })
    ).unproved.code,
  );
  await post("sign-ups/approve", {
    id: (await get("today")).needs.find((it: { sign_up: string }) => it.sign_up).sign_up,
    registration,
  });

  await test.step("sign in", async () => {
    await page.goto(`${demo.home}play`);
    await page.getByLabel("Mobile number").fill("07700 900123");
    await tap(page, "Text me a code");
    const code = async () =>
      /(\d{6}) is your code/.exec(JSON.stringify(await get("traffic")))?.[1] ?? "";
    await expect.poll(code).not.toBe("");
    const sent = await code();
    await page.getByLabel("The code", { exact: true }).fill("000000");
    await tap(page, "Sign in");
    await expect(page.getByText("That code is wrong")).toBeVisible();
    await look(page, "sign-in");
    await page.getByLabel("The code", { exact: true }).fill(sent);
    const visit = page.waitForResponse("**/play/visit");
    await tap(page, "Sign in");
    await visit;
    await expect(page.getByText("Welcome to Low Marram, Wilhelmina.")).toBeAttached();
  });

  await test.step("catch up, and play", async () => {
    await page.goto("about:blank");
    for (const words of ["go library", "go library"]) await text(words);
    await page.goto(`${demo.home}play`);
    await expect(page.getByRole("heading", { name: "Since you were last here" })).toBeVisible();
    await expect(page.getByRole("heading", { name: "Library" })).toBeVisible();
    await expect(page.getByLabel("Your text")).toBeInViewport({ ratio: 1 });
    await look(page, "now");
    await page.getByLabel("Your text").fill("pick up book");
    await tap(page, "Send");
    await expect(page.getByRole("definition").filter({ hasText: "book" })).toBeVisible();
    await expect(page.getByText("pick up book")).toBeInViewport();
    await look(page, "replied");
    // The library has a dilemma for whoever comes.
    await tap(page, "A");
    await page.getByRole("button", { name: /^GO / }).first().tap();
    await expect(page.getByRole("heading", { name: /^On the way/ })).toBeVisible();
    await look(page, "playing");
    await tap(page, "Story");
    await page.getByLabel("Search your story").fill("BOOK");
    await expect(page.getByText("Welcome to Low Marram")).toHaveCount(0);
    await expect(page.getByText("pick up book")).toBeVisible();
    await page.getByLabel("Search your story").fill("");
    await text("say hello from my phone");
    await expect(page.getByText("say hello from my phone")).toBeVisible();
    await look(page, "story");
    await tap(page, "Journey");
    await page.getByLabel("The time of day").fill("0");
    await expect(page.getByRole("heading", { name: /\d (Station|Bus Shelter)/ })).toBeVisible();
  });

  await test.step("play times", async () => {
    await tap(page, "Settings");
    await page.getByLabel("Between certain hours").tap();
    await page.getByLabel("Until").selectOption("15:30");
    await tap(page, "Save");
    await expect(page.getByText("It counts from tomorrow.")).toBeVisible();
    await page.reload();
    await expect(page.getByLabel("Until").locator("option:checked")).toHaveText("15:30");
    await look(page, "settings");
  });

  await test.step("the keepsake", async () => {
    await tap(page, "Leave town…");
    await tap(page, "Leave town");
    await tap(page, "Make a link to share");
    const link = await page.getByRole("link", { name: /\/keepsake\// }).innerText();
    await page.reload();
    await expect(page.getByRole("link", { name: link })).toBeVisible();
    await tap(page, "Your keepsake");
    await expect(
      page.getByRole("heading", { name: "Wilhelmina's day in Low Marram" }),
    ).toBeVisible();
    await look(page, "keepsake");
    expect((await staff.get(link)).status()).toBe(200);
    await page.goBack();
    await tap(page, "Withdraw the link");
    await expect.poll(async () => (await staff.get(link)).status()).toBe(404);
  });

  await test.step("erasure", async () => {
    await tap(page, "Erase me…");
    await look(page, "erase");
    await tap(page, "Erase me");
    await expect(page.getByRole("heading", { name: "You have been erased." })).toBeVisible();
    await page.reload();
    await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  });

  await test.step("a longer story, from the demo's own link", async () => {
    await page.emulateMedia({ colorScheme: "dark" });
    await page.goto(demo.play);
    await tap(page, "Journey");
    await look(page, "journey");
    await post("orders", { id: crypto.randomUUID(), deed: "end" });
    await page.goto(`${demo.home}play/keepsake`);
    const folder = process.env.FIGURINES_PICTURES;
    if (folder) await page.pdf({ path: `${folder}/keepsake.pdf`, format: "A4" });
  });
});

test("with no gateway, a visitor goes from the form to their own page, whose clock runs", async ({
  browser,
  page: desk,
}) => {
  const data = temporaryFolder();
  writeFileSync(`${data}/figurines.toml`, 'schedule = "demo"');
  const server = await serve(desk, data);
  const page = await (await browser.newContext()).newPage();
  await page.goto(`${server.home}play`);
  await expect(page.getByRole("main")).toContainText("Scan the code on your card");
  await look(page, "by-card");
  await page.goto(`${server.home}join`);
  const next = page.getByRole("button", { name: "Next" });
  await next.click();
  await page.getByLabel("Name", { exact: true }).fill("Mabel");
  await next.click();
  await expect(page.getByRole("heading", { name: "A few questions" })).toBeVisible();
  await pause(page);
  await next.click();
  await expect(page.getByRole("heading", { name: "About you" })).toBeVisible();
  await expect(page.getByText("When may the town text you?")).toBeHidden();
  await page.getByLabel("I want to play").check();
  await page.getByRole("button", { name: "Sign up" }).click();
  await desk.getByRole("link", { name: /Mabel/ }).click();
  await desk.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByRole("heading", { name: "Welcome, Mabel" })).toBeVisible();
  await look(page, "welcome");
  await page.getByRole("link", { name: "My figurine" }).click();
  await expect(page.getByLabel("Your text")).toBeVisible();
  await expect(page.getByText("Welcome to Low Marram, Mabel.")).toBeVisible();
  const clock = page.locator("header b");
  await expect(clock).not.toHaveText(await clock.innerText());

  await desk.request.post(`${server.home}api/v1/orders`, {
    data: { id: crypto.randomUUID(), deed: "end" },
  });
  await desk.goto(`${server.home}join`);
  await expect(desk.getByText("nobody else can join")).toBeVisible();
  await desk.goto(`${server.home}report`);
  await expect(desk.getByRole("main")).toContainText("None went by SMS, so there is no bill.");
  await page.context().close();
  await server.stop();
});

test("the front page of a real run can be read with no script", async ({ browser, page }) => {
  const data = temporaryFolder();
  writeFileSync(`${data}/figurines.toml`, 'venue = "The Corn Hall"');
  const server = await serve(page, data);
  await page.goto(server.home);
  await look(page, "home");
  const plain = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  await plain.goto(server.home);
  await expect(plain.getByRole("main")).toContainText(
    /where the tide table stops.*PICK UP.*open from 10:00 to 20:00.*The Corn Hall/,
  );
  await plain.context().close();
  await server.stop();
});
