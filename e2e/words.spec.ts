import { expect } from "@playwright/test";
import { expectAccessible, join, picture, received, send, test } from "./fixtures.ts";

test("an operator teaches the game a word that a player used", async ({ context, demo, page }) => {
  const phone = await context.newPage();
  await phone.goto(demo.home);
  // Longer than any name that a bot makes up, so it is never taken.
  await join(phone, "Wilhelmina");
  await expect(received(phone, "Wilhelmina")).toBeVisible();
  for (const text of ["go to the natatorium", "go natatoriom pls"]) {
    await send(phone, text);
    await expect(phone.getByText(text)).toBeVisible();
  }

  await page.setViewportSize({ width: 1080, height: 810 });
  await page.goto(demo.operate);
  await page.getByRole("link", { name: "Words", exact: true }).click();
  const group = page.getByRole("listitem").filter({ hasText: "go to the natatorium" });
  await expect(group).toContainText("2×");
  await group.getByRole("button", { name: "Teach…" }).click();
  await page.getByLabel("When a player types").fill("natatorium");
  await page.getByRole("button", { name: "Teach it" }).click();
  await expect(page.getByText("Choose what it means.")).toBeVisible();
  await page.getByLabel("They mean").selectOption("Place: Lido");
  await expectAccessible(page);
  await picture(page, "words-teaching");
  await page.getByRole("button", { name: "Teach it" }).dblclick();
  await expect(page.getByText("The game now knows “natatorium”.")).toBeVisible();
  await expect(group).toHaveCount(0);

  await send(phone, "can I go to the natatorium please");
  await expect(received(phone, /the lido/)).toBeVisible();

  await page.reload();
  await expect(page.getByRole("button", { name: "Forget" })).toHaveCount(1);
  await picture(page, "words-taught");
  await page.getByRole("button", { name: "Forget" }).click();
  await expect(group).toBeVisible();
});
