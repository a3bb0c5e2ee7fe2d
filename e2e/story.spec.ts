import { expect, type Locator, type Page } from "@playwright/test";
import { expectAccessible, join, picture, received, send, test } from "./fixtures.ts";
import { add, field, list, openStarter, press, publish, side, turnTo } from "./studio.ts";

const within = (part: Locator, label: string): Locator => part.getByLabel(label, { exact: true });

async function addCharacter(page: Page): Promise<void> {
  await add(page, "Character", "Mr Wick");
  await press(page, "Add: Where and when");
  await field(page, "Place").selectOption("Green");
  await field(page, "Look").fill("A tall man with a taller pole.");
  await field(page, "Greeting").fill("Mr Wick lowers his pole.");
  await field(page, "When they do not know").fill("'I am in the dark there.'");
  await press(page, "Add: Topics");
  const topic = side(page).locator(".step").first();
  await within(topic, "Name").fill("the lamps");
  for (const text of ["'They were lit at five.'", "'There. That makes {quality.lanterns}.'"]) {
    await press(page, "Add: Replies");
    await within(topic, "Text").last().fill(text);
  }
  const reply = topic.locator(".step").last();
  await within(reply, "More fields").selectOption("Adds to");
  await within(reply, "Add a quality: Adds to").selectOption("lanterns");
  await press(page, "Move up: Replies 2");
  await expect(within(topic, "Text").first()).toHaveValue(/That makes/);
}

test("a story is written in forms, tried, played, and steered from the console", async ({
  context,
  page,
}) => {
  test.slow();
  const server = await openStarter(page);

  await test.step("a quality, and a character who changes it", async () => {
    await add(page, "Qualities", "lanterns");
    await field(page, "Belongs to").selectOption("The town");
    await field(page, "At most").fill("99");
    await field(page, "Label").fill("Lanterns lit");
    await expect(side(page).getByText(/nothing sets `lanterns`/)).toBeVisible();
    await addCharacter(page);
    await expectAccessible(page);
    await picture(page, "story-character");
  });

  await test.step("a turning point and an ending that read it", async () => {
    await add(page, "Turning point", "lit");
    await field(page, "Only if").fill("lantern >= 5");
    await expect(side(page).getByText(/`lanterns`/)).toBeVisible();
    await field(page, "Only if").fill("lanterns >= 5");
    await field(page, "Text").fill("The whole village is lit, in broad daylight.");

    await add(page, "Ending", "Ablaze");
    await field(page, "Only if").focus();
    await field(page, "Add a test: Only if").selectOption("happened(lit)");
    await field(page, "Text").fill("Noon, and nobody can tell.");
    await field(page, "Rank").selectOption("1 of 3");
    await expect(page.getByRole("main").getByRole("listitem")).toHaveText([
      /^Ablaze/,
      /^Home by noon/,
      /^Fog until spring/,
    ]);
    await picture(page, "story-ending");
  });

  await test.step("a code word, and a vote", async () => {
    await add(page, "Code word", "tallow");
    await field(page, "Text").fill("You find a stub of candle in your pocket.");

    await add(page, "Qualities", "fuel");
    await field(page, "Belongs to").selectOption("The town");
    await field(page, "Its words, one to a line").fill("none\noil\ngas");
    await add(page, "Vote", "Oil or gas?");
    await field(page, "From").fill("06:00");
    await field(page, "Until").fill("10:00");
    await field(page, "Text").first().fill("The lamps: text A for oil, or B for gas.");
    await field(page, "Quality").selectOption("fuel");
    for (const [answer, word] of [
      ["Answer A", "oil"],
      ["Answer B", "gas"],
    ]) {
      const option = side(page).getByRole("group", { name: answer });
      await within(option, "Label").fill(`Burn ${word}`);
      await within(option, "Means").selectOption(word);
    }
    await field(page, "With a tie").selectOption("oil");
    await field(page, "With no votes").selectOption("oil");
    await expect(page.getByRole("button", { name: /\d errors?$/ })).toHaveCount(0);
    await expectAccessible(page);
    await picture(page, "story-vote");
  });

  await test.step("the town is seen and played under qualities that are supposed", async () => {
    await turnTo(page, "Moment");
    await field(page, "The description of").selectOption("Wash house");
    await expect(side(page).getByText(/A low stone shed/)).toBeVisible();
    await side(page).getByText("Suppose other qualities").click();
    await field(page, "unlatched").check();
    await expect(side(page).getByText(/A copper, a mangle/)).toBeVisible();
    await field(page, "lanterns").fill("4");
    await picture(page, "story-moment");

    await turnTo(page, "Test phone");
    await field(page, "Text the town").fill("ask wick about lamps");
    await press(page, "Send");
    await expect(side(page).getByRole("log")).toContainText("That makes 5.");
    await expect(side(page).getByRole("log")).toContainText("in broad daylight");
    await picture(page, "story-phone");
  });

  const phone = await context.newPage();
  const screen = await context.newPage();
  await test.step("a player changes the town, in public", async () => {
    await publish(page);
    await screen.goto(`${server.home}spectate`);
    await phone.goto(server.home);
    await join(phone, "Ada");
    await expect(received(phone, "A for oil")).toBeVisible();
    await send(phone, "vote b");
    await expect(screen.getByRole("figure")).toContainText(/Burn oil.*0.*Burn gas.*1/);
    await send(phone, "Tallow!");
    await expect(received(phone, "a stub of candle")).toBeVisible();
    await send(phone, "ask wick about the moon");
    await expect(received(phone, "in the dark there")).toBeVisible();
    await send(phone, "ask about the lamps");
    await expect(screen.getByText("Lanterns lit 1")).toBeVisible();
    await screen.emulateMedia({ reducedMotion: "reduce" });
    await expectAccessible(screen);
    await picture(screen, "story-screen");
  });

  await test.step("an operator sets off the turning point, and the audit log says so", async () => {
    const tablet = await context.newPage();
    await tablet.goto(`${server.home}operate/story`);
    const row = tablet.getByRole("listitem").filter({ hasText: "Lanterns lit" });
    await expect(row).toBeVisible();
    await expectAccessible(tablet);
    await row.getByRole("button", { name: "Change…" }).click();
    await tablet.getByLabel(/^lanterns/).fill("7");
    await press(tablet, "Change it");
    await expect(received(phone, "in broad daylight")).toBeVisible();
    await expect(screen.getByText("Lanterns lit 7")).toBeVisible();
    const audit = await tablet.request.get(`${server.home}api/v1/audit`);
    expect(await audit.text()).toMatch(/lanterns[^"]*7/);
  });

  await test.step("the author hears what was asked, and what a change would lose", async () => {
    await list(page, "Unanswered questions");
    await expect(page.getByRole("main").getByRole("listitem")).toContainText(/Mr Wick.*moon/);
    await picture(page, "story-unanswered");
    await list(page, "Qualities");
    await page.getByRole("button", { name: /^lanterns/ }).click();
    await field(page, "At most").fill("6");
    await turnTo(page, "Publish");
    // The dialog that asks whether to publish has it too.
    await expect(page.getByText("`lanterns`, now 7, will become 6.").last()).toBeVisible();
    await expect(page.locator(".changes summary")).toHaveText([/lanterns/]);
    await picture(page, "story-losses");
    await publish(page);
    await expect(screen.getByText("Lanterns lit 6")).toBeVisible();
  });
  await server.stop();
});
