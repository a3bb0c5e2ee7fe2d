import { expect, type Locator } from "@playwright/test";
import { expectAccessible, join, received, send, test } from "./fixtures.ts";

/** How many of a canvas's pixels have the colour of a token. */
function pixelsOf(canvas: Locator, token: string): Promise<number> {
  return canvas.evaluate((element: HTMLCanvasElement, token) => {
    const colour = Number.parseInt(getComputedStyle(element).getPropertyValue(token).slice(1), 16);
    const data = element.getContext("2d")?.getImageData(0, 0, element.width, element.height).data;
    let count = 0;
    for (let at = 0; data && at < data.length; at += 4) {
      if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === colour) count += 1;
    }
    return count;
  }, token);
}

test("a newcomer joins, meets someone, arrives, picks something up and sees their arrow", async ({
  page,
  demo,
}) => {
  await page.goto(demo.home);
  await page.getByRole("radio").nth(2).check();
  await join(page, "Newcomer");
  await expect(received(page, "Welcome to Low Marram, Newcomer.")).toBeVisible();
  const board = page.frameLocator("iframe");
  const mine = async () =>
    (await pixelsOf(board.locator("#life"), "--table-yours")) +
    (await pixelsOf(board.locator("#crowds"), "--table-yours"));
  await expect.poll(mine).toBeGreaterThan(0);
  const standing = await mine();

  await send(page, "go to the libary");
  await expect(board.getByText(/^Newcomer: .* to Library$/)).toBeAttached();
  await expect.poll(mine).toBeGreaterThan(4 * standing);
  await expect(received(page, /Text SAY/)).toBeVisible();

  await expect(received(page, /the library on Salt Street/)).toBeVisible({ timeout: 40_000 });
  await send(page, "pick up book");
  await expect(received(page, /You (pick up|take) the (\w+ )?book/)).toBeVisible();
  await expect(board.getByText(/^Newcomer:/)).not.toBeAttached();

  await page.reload();
  await expect(received(page, "Welcome to Low Marram, Newcomer.")).toBeAttached();
});

test("the board draws the town, and bots keep arrows on it", async ({ page, demo }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.goto(demo.board);
  await expect(page.getByRole("heading", { name: "Low Marram" })).toBeVisible();
  await expect.poll(() => pixelsOf(page.locator("#town"), "--table-metal")).toBeGreaterThan(5_000);
  await expect.poll(() => pixelsOf(page.locator("#life"), "--table-arrow")).toBeGreaterThan(100);
  await expectAccessible(page);
});

test("a wrong field says why and keeps the rest, and markup stays text", async ({ page, demo }) => {
  await page.goto(demo.home);
  await page.getByLabel("You are…").fill("a <b>bold</b> {player}");
  await join(page, "A name that goes on far too long");
  await expect(page.getByText("A name can have up to 20 characters.")).toBeVisible();
  await expect(page.getByLabel("Name", { exact: true })).toBeFocused();
  await expect(page.getByLabel("You are…")).toHaveValue("a <b>bold</b> {player}");

  await join(page, "<i>Zoë</i>");
  await expect(received(page, "Welcome to Low Marram, <i>Zoe</i>.")).toBeVisible();
  await send(page, "x".repeat(1601));
  await expect(page.getByText("A text can have up to 1600 characters.")).toBeVisible();
  await expect(page.getByLabel("Your text")).toHaveValue("x".repeat(1601));
});

for (const [colorScheme, width, height] of [
  ["light", 1440, 900],
  ["dark", 360, 640],
] as const) {
  test(`the front page is accessible at ${width} px, in ${colorScheme}`, async ({ page, demo }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height });
    await page.goto(demo.home);
    await expect(page.getByRole("heading", { name: "Who will you be?" })).toBeVisible();
    await expectAccessible(page);
    await join(page, "Newcomer");
    await page.locator(".hints button").last().click();
    await expect(page.locator(".from-you:not(.unsent)")).toBeVisible();
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  });
}
