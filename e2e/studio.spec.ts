import { expect, type Page } from "@playwright/test";
import { expectAccessible, join, picture, received, send, test } from "./fixtures.ts";
import { add, field, openStarter, press, publish, side, turnTo } from "./studio.ts";

test("an author grows a new town, tries it, publishes it to a live player, and goes back", async ({
  context,
  page,
}) => {
  test.slow();
  const server = await openStarter(page);

  await test.step("a destination", async () => {
    await add(page, "Destination", "the well");
    await press(page, "1 error");
    await side(page)
      .getByRole("button", { name: /`outside` is empty/ })
      .click();
    await expect(field(page, "Outside")).toBeFocused();
    await page.keyboard.type("The well in {town} is dry.");
    await expect(side(page).getByText(/^The well in \w.* is dry\.$/)).toBeVisible();
    await expect(side(page).getByText(/of 160, 1 segment/)).toBeVisible();
    await turnTo(page, "Map");
    await page.getByRole("button", { name: "Move the well" }).press("Shift+ArrowRight");
    await expectAccessible(page);
  });

  await test.step("an event, by dragging, and a dilemma, by the keyboard", async () => {
    await turnTo(page, "Timeline");
    const canvas = page.getByRole("application");
    await canvas.dragTo(canvas, {
      sourcePosition: { x: 140, y: 128 },
      targetPosition: { x: 900, y: 128 },
    });
    await field(page, "Text").fill("A bucket rolls past you, uphill.");
    await expect(field(page, "Place")).toHaveValue(/\d/);
    await field(page, "From").fill("06:00");
    await canvas.press("Shift+ArrowDown");
    await expect(page.locator(".told")).not.toContainText("On the way");
    await press(page, "Undo");
    await expect(field(page, "Place").locator("option:checked")).toHaveText("On the way");
    await field(page, "Place").selectOption("the well");

    await page.getByLabel("Dragging makes").selectOption("A dilemma");
    await canvas.press("ArrowUp");
    await canvas.press("n");
    const texts = field(page, "Text");
    for (const [nth, text] of [
      "A frog asks for a lift. A: yes. B: no.",
      "It is heavy.",
      "It sulks.",
      "It hops off.",
    ].entries())
      await texts.nth(nth).fill(text);
  });

  await test.step("a mission of two steps", async () => {
    await add(page, "Mission", "feed the well");
    await field(page, "Text").fill("The well is hungry. Bring it a bun.");
    await field(page, "Reminder").fill("Bring the well a bun.");
    for (const [when, which, text] of [
      ["Picks up", "bun", "That is the bun."],
      ["Arrives", "the well", "The well gulps."],
    ]) {
      await press(page, "Add: Steps");
      const step = side(page).locator(".step").last();
      await step.getByLabel("When", { exact: true }).selectOption(when);
      await step.getByLabel("Which").selectOption(which);
      await step.getByLabel("Text", { exact: true }).fill(text);
    }
    await field(page, "Ends").last().selectOption("Success");
    await expect(
      side(page).getByText("When the player arrives at the well, then the mission is won."),
    ).toBeVisible();
    await expectAccessible(page);
    await picture(page, "studio-mission");
  });

  await test.step("the test phone", async () => {
    await turnTo(page, "Test phone");
    await side(page).getByText("Where it starts").click();
    await field(page, "Start at").selectOption("Bakery");
    const [texts, give] = [side(page).getByRole("log"), field(page, "Give this player")];
    const text = async (words: string, reply: string) => {
      await field(page, "Text the town").fill(words);
      await press(page, "Send");
      await expect(texts).toContainText(reply);
    };
    await give.selectOption("dilemma: hub 0600");
    await text("b", "It sulks.");
    await give.selectOption("mission: feed the well");
    await text("take bun", "That is the bun.");
    await text("go well", "Off you tramp to the well");
    await text("go well", "The well gulps.");
    await expect(texts).toContainText("A bucket rolls past you");
    await picture(page, "studio-phone");

    await turnTo(page, "Edit");
    await side(page).getByText("When the player arrives at the well").click();
    await field(page, "Text").last().fill("The well says thank you.");
    await turnTo(page, "Test phone");
    await expect(texts).toContainText("The well says thank you.");
  });

  const phone = await context.newPage();
  await test.step("a live player gets the event", async () => {
    await phone.goto(server.home);
    await join(phone, "Ada");
    await expect(received(phone, "Welcome")).toBeVisible();
    await publish(page);
    await send(phone, "go well");
    await send(phone, "go well");
    await expect(received(phone, "A bucket rolls past you")).toBeVisible();
  });

  await test.step("the earlier release comes back once nobody is at the well", async () => {
    await page.getByLabel("Compare with").selectOption({ index: 2 });
    await expect(page.locator(".changes").last()).toContainText("feed the well");
    await press(page, "Restore release 1…");
    await press(page, "Restore");
    await expect(
      page.getByRole("button", { name: "Keep destination.the-well, and retire it" }),
    ).toBeVisible();
    await expectAccessible(page);
    await picture(page, "studio-publish");
    await send(phone, "go bakery");
    await expect(phone.frameLocator("iframe").getByText(/^Ada: .* to Bakery$/)).toBeAttached();
    await page.reload();
    await publish(page);
    await page.getByLabel("Compare with").selectOption({ index: 3 });
    await expect(page.getByText("There is no difference.")).toHaveCount(2);
  });
  await server.stop();
});

test("two authors lose no edit, even offline", async ({ browser, page: one, demo }) => {
  const other = await (await browser.newContext()).newPage();
  const open = async (page: Page, name: string) => {
    await turnTo(page, "Content");
    await page
      .getByRole("main")
      .getByRole("button", { name: new RegExp(`^${name} `) })
      .click();
  };
  for (const [page, name] of [
    [one, "Library"],
    [other, "Pier"],
  ] as const) {
    await page.goto(demo.author);
    await open(page, name);
  }
  await Promise.all(
    [one, other].map((page) => field(page, "Long name").pressSequentially("big ", { delay: 150 })),
  );
  await open(other, "Library");
  await expect(field(other, "Long name")).toHaveValue(await field(one, "Long name").inputValue());

  await other.route("**/api/v1/draft", (route) => route.abort());
  await field(other, "Long name").fill("the offline library");
  await expect(other.getByText("Offline. 1 edit kept here")).toBeVisible();
  await field(one, "Long name").fill("the online library");
  await expect(one.getByText("Saved", { exact: true })).toBeVisible();
  await other.reload();
  await other.unroute("**/api/v1/draft");
  await expect(side(other).getByRole("alert")).toContainText(
    /the online library.*the offline library/,
  );
  await press(other, "Keep mine");
  await expect(field(one, "Long name")).toHaveValue("the offline library");
  await open(one, "Pier");
  await expect(field(one, "Long name")).toHaveValue(/big /);
  await other.context().close();

  await turnTo(one, "Files");
  const sheet = (text: string) => ({
    name: "sheet.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(text),
  });
  await one.getByLabel("Choose files…").setInputFiles(sheet("id;at;text\nfog;peir;Fog."));
  await expect(
    one.getByRole("main").getByText(/Row 2: there is no destination `peir`/),
  ).toBeVisible();
  await one.getByLabel("Choose files…").setInputFiles(sheet("id;at;text\nfog;pier;Fog."));
  await expectAccessible(one);
  await press(one, "Import");
  await turnTo(one, "Publish");
  await expect(one.locator(".changes summary")).toHaveText([/Library/, /Pier/, /fog/]);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the whole town can be read and rehearsed, in ${colorScheme}`, async ({ page, demo }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(demo.author);
    await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
    await page.getByLabel("The time cursor").fill("1110");
    await expectAccessible(page);
    await picture(page, `studio-${colorScheme}`);
    await page.getByLabel("Players").selectOption("40");
    await press(page, "Rehearse");
    await expect(page.getByText(/^40 players met .* The bill would be \d/)).toBeVisible({
      timeout: 60_000,
    });
    for (const key of ["ArrowDown", "+", "+", "+", "Enter"])
      await page.getByRole("application").press(key);
    await expect(page.locator(".told")).toContainText(/Allotments, \d\d:\d\d to/);
    await expectAccessible(page);
    await picture(page, `studio-zoomed-${colorScheme}`);

    await page.getByLabel("As", { exact: true }).selectOption("A list");
    await page.getByRole("main").getByLabel("Place", { exact: true }).selectOption("Pier");
    const listed = page.getByRole("region", { name: "The timeline, as a list" });
    await expect(listed.getByRole("heading")).toHaveText(["Pier"]);
    await expect(listed.getByRole("button", { name: /, met by / }).first()).toBeVisible();
    await expectAccessible(page);
    await picture(page, `studio-list-${colorScheme}`);
    await turnTo(page, "Story");
    await expectAccessible(page);
    await picture(page, `studio-story-${colorScheme}`);
  });
}

test("a bar too thin to aim at moves only once it has been selected", async ({ page, demo }) => {
  await page.goto(demo.author);
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
  await page.getByLabel("As", { exact: true }).selectOption("All rows at once");
  const canvas = page.getByRole("application");
  const told = page.locator(".told");
  const box = (await canvas.boundingBox()) ?? { x: 0, y: 0 };
  const x = box.x + 400;
  let y = box.y + 300;
  // Down the canvas, until a click meets something other than the ground.
  await expect(async () => {
    await page.mouse.click(x, ++y);
    expect(await told.innerText()).toMatch(/^(event|dilemma|mission) /i);
  }).toPass({ intervals: [0] });
  const before = await told.innerText();
  await canvas.press("Escape");
  await page.mouse.move(x, y);
  await expect(canvas).toHaveCSS("cursor", "crosshair");
  await page.mouse.click(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 40, y, { steps: 4 });
  await page.mouse.up();
  await expect(told).toContainText(before.split(",")[0] ?? before);
  await expect(told).not.toHaveText(before);
});
