import { expect, type Page } from "@playwright/test";
import { answers, join, picture, received, send, test } from "./fixtures.ts";

test("the README's pictures show a town in play", async ({ demo, page }) => {
  await page.goto(demo.home);
  await join(page, "Marguerite");
  await expect(received(page, /./)).toBeVisible();
  await send(page, "go to the pier");
  await expect(received(page, /pier/i)).toBeVisible();
  await page.getByLabel("Your text").scrollIntoViewIfNeeded();
  await picture(page, "phone");

  await page.goto(demo.operate);
  await expect(page.getByRole("heading", { name: "Needs a person" })).toBeVisible();
  await picture(page, "console");

  await page.goto(demo.author);
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
  await page.getByRole("radio", { name: "Moment", exact: true }).check();
  await page.getByLabel("The description of").selectOption("Library");
  // The story's first hour, and not that of a draft that had yet to load.
  await expect(page.getByRole("complementary").getByText(/faintly, of shrimps/)).toBeVisible();
  await picture(page, "timeline");

  await page.goto(demo.board);
  await expect(page.getByText(/on their way/)).toBeVisible();
  await picture(page, "board");

  await page.goto(demo.operate);
  await page.goto(`${demo.home}cards?player=1`);
  await page.setViewportSize({ width: 816, height: 510 });
  await page.locator(".sheet").evaluate((it) => it.scrollIntoView({ block: "center" }));
  await picture(page, "card");
});

async function begin(page: Page, operate: string, spectate: string): Promise<void> {
  await page.goto(operate);
  await page.getByRole("button", { name: "Start" }).click();
  await expect(page.getByRole("heading", { name: "Running" })).toBeVisible();
  await page.goto(spectate);
}

test.describe(() => {
  test.use({ town: "crowd" });
  test("and a crowd that has a question", async ({ demo, page }) => {
    await begin(page, demo.operate, demo.spectate);
    await expect.poll(() => answers(page), { timeout: 60_000 }).toBeGreaterThan(70);
    await picture(page, "crowd");
  });
});

test.describe(() => {
  test.use({ town: "crew" });
  test("and a ship that is partly lit", async ({ demo, page }) => {
    await begin(page, demo.operate, demo.spectate);
    await expect(page.locator(".collection .had").nth(2)).toBeVisible({ timeout: 100_000 });
    await picture(page, "crew");
  });
});
