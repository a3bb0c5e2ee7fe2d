import { expect, type Locator } from "@playwright/test";
import { join, look, received, send, tap, test } from "./fixtures.ts";

test.use({ hasTouch: true, viewport: { width: 1024, height: 768 } });

/** The second tap comes once the first has been answered, and so lands on a button that has changed. */
async function tapTwiceSlowly(button: Locator): Promise<void> {
  await button.scrollIntoViewIfNeeded();
  const { x, y } = (await button.boundingBox()) ?? { x: 0, y: 0 };
  await button.page().touchscreen.tap(x + 20, y + 20);
  await button.page().waitForTimeout(200);
  await button.page().touchscreen.tap(x + 22, y + 21);
  await button.page().waitForTimeout(1000);
}

test("a double tap acts once", async ({ page, demo }) => {
  await page.goto(demo.operate);
  await tap(page, "Board");
  await tap(page, "Start an update");
  await page.waitForTimeout(500);
  await tapTwiceSlowly(page.getByRole("button", { name: /^Done: / }).first());
  await expect(page.getByRole("button", { name: /^Undo: / })).toHaveCount(1);
  await tapTwiceSlowly(page.getByRole("button", { name: "This batch is done" }));
  await expect(page.getByRole("heading", { name: /^Batch 2 of/ })).toBeVisible();

  await page.goto(`${demo.home}operate/players/1`);
  await page.getByText("Change something").tap();
  await tapTwiceSlowly(page.getByRole("button", { name: "Mute" }));
  await expect(page.getByRole("button", { name: "Unmute" })).toBeVisible();
  await page.getByLabel("Name", { exact: true }).fill("Renamed");
  await tap(page, "Rename");
  await look(page, "Renamed");

  await page.goto(`${demo.home}operate/waiting/flagged`);
  await look(page, "Waiting: Flagged words");
  await page.goto(`${demo.home}operate/set-up/place`);
  await expect(page.getByLabel("Venue")).toBeDisabled();
  await look(page, "Set-up");
  await tap(page, "Today");
  await tap(page, "Staff");
  await tapTwiceSlowly(page.getByRole("button", { name: "Disable" }).last());
  await expect(page.getByRole("button", { name: "Enable" })).toHaveCount(1);
});

test("a reply outlasts Back and an upgrade, which waits for what it cannot keep", async ({
  context,
  page,
  demo,
}) => {
  const phone = await context.newPage();
  await phone.goto(demo.home);
  await join(phone, "Lost");
  await expect(received(phone, "Welcome")).toBeVisible();
  await send(phone, "report no idea");
  await expect(received(phone, "Staff have your report")).toBeVisible();
  // The fake clock is put in every open tab, where it cannot cancel the real timers.
  await phone.close();
  await page.clock.install();
  await page.goto(demo.operate);
  await tap(page, /Report.*Lost/);
  await page.getByLabel("Your reply").fill("By the sea.");
  await page.goBack();
  await tap(page, /Report.*Lost/);
  await expect(page.getByLabel("Your reply")).toHaveValue("By the sea.");

  let loads = 0;
  page.on("load", () => loads++);
  const upgrade = async (build: string): Promise<void> => {
    await page.route("**/assets/build.txt", (route) => route.fulfill({ body: build }));
    const asked = page.waitForResponse("**/assets/build.txt");
    await page.evaluate(() => dispatchEvent(new Event("figurines:connected")));
    await (await asked).finished();
    await page.waitForTimeout(200);
    await page.clock.fastForward(12_000);
  };
  await page.getByLabel("Your reply").fill("By the old pier.");
  await upgrade("second");
  await expect.poll(() => loads).toBe(1);
  await expect(page.getByLabel("Your reply")).toHaveValue("By the old pier.");

  await tap(page, "Pacing");
  await page.getByLabel("Soonest", { exact: true }).fill("1h");
  await upgrade("third");
  await tap(page, "Save");
  await expect(page.getByText("The soonest reply cannot come after the latest.")).toBeVisible();
  expect(loads).toBe(1);
  await page.getByLabel("Soonest", { exact: true }).fill("100ms");
  await tap(page, "Save");
  await expect(page.getByText("Saved.")).toBeVisible();
  await page.clock.fastForward(12_000);
  await expect.poll(() => loads).toBe(2);
});
