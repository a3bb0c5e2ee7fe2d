import { expect, type Page, test } from "@playwright/test";
import { look, picture, serve, tap, temporaryFolder } from "./fixtures.ts";
import { ACCOUNT, mockTwilio, type Twilio } from "./twilio.ts";

const ADA = "+447400123451";
const PRODUCER = "+447400123459";

test.use({ hasTouch: true, viewport: { width: 1024, height: 768 }, timezoneId: "Europe/London" });

function inDays(days: number): string {
  return new Date(Date.now() + days * 86_400_000).toLocaleDateString("sv", {
    timeZone: "Europe/London",
  });
}

/** Up to the point at which the visitor has texted their code. */
async function signUp(phone: Page, home: string, twilio: Twilio, name: string): Promise<void> {
  await phone.goto(home);
  await phone.evaluate(() => sessionStorage.clear());
  await tap(phone, "Sign up");
  await tap(phone, "Next");
  await phone.getByLabel("Name", { exact: true }).fill(name);
  await tap(phone, "Next");
  await tap(phone, "Next");
  await phone.getByLabel("Mobile number").fill("07400 123451");
  await tap(phone, "What we keep about you");
  await expect(phone.frameLocator("iframe").getByText(/run by Harbour Arts/)).toBeVisible();
  await expect(phone.frameLocator("iframe").getByText(/pass through Twilio/)).toBeVisible();
  await picture(phone, "notice");
  await phone.getByRole("dialog").getByRole("button", { name: "Back" }).tap();
  await phone.getByLabel("I want to play").tap();
  await tap(phone, "Sign up");
  await twilio.textFrom(ADA, await phone.getByText(/^\d{5}$/).innerText());
}

async function approve(page: Page, name: string): Promise<void> {
  await tap(page, "Today");
  await tap(page, new RegExp(`Sign-up.*${name}`));
  await tap(page, "Approve");
  await tap(page, "Done");
}

test("a producer goes from an empty folder to a second run", async ({ browser, page }) => {
  test.setTimeout(300_000);
  const server = await serve(page, temporaryFolder());
  const site = server.home.replace(/\/$/, "");
  const twilio = await mockTwilio(site);
  const phone = await (
    await browser.newContext({ viewport: { width: 390, height: 800 } })
  ).newPage();

  await test.step("the town, the place and the dates", async () => {
    await look(page, "Which town are you staging?");
    await tap(page, "Stage Fell End");
    await expect(page.getByRole("button", { name: "Stage Low Marram" })).toBeVisible();
    await tap(page, "Next");
    await expect(page.getByLabel("Time zone").locator(":checked")).toHaveText("Europe/London");
    await page.getByLabel("Venue").fill("The Corn Hall");
    await page.reload();
    await expect(page.getByLabel("Venue")).toHaveValue("The Corn Hall");
    await page.getByLabel("Country").selectOption("United Kingdom");
    await look(page, "Where is it?");
    await tap(page, "Save and go on");
    await page.getByLabel("First day").fill(inDays(30));
    await page.getByLabel("Open days").fill("3");
    await look(page, "When is it open?");
    await tap(page, "Show what moves");
    await expect(page.getByRole("dialog")).toContainText("3 open days");
    await tap(page, "Change it");
  });

  await test.step("the organiser, the gateway and the budget", async () => {
    await page.getByLabel("Organiser").fill("Harbour Arts");
    await page.getByLabel("How to reach you").fill("town@example.org");
    await page.getByLabel("Public address").fill(`${site}/town`);
    await tap(page, "Save and go on");
    await expect(page.getByText("with no path")).toBeVisible();
    await look(page, "Who runs it, and at what address?");
    await page.getByLabel("Public address").fill(site);
    await tap(page, "Save and go on");
    await page.getByLabel("Gateway", { exact: true }).selectOption("Twilio");
    await page.getByLabel("The number that players text").fill(ACCOUNT.from);
    await page.getByLabel("Account SID").fill(ACCOUNT.sid);
    await page.getByLabel("Auth token").fill(ACCOUNT.token);
    await page.getByText("More", { exact: true }).tap();
    await page.getByLabel("The gateway's address").fill(twilio.url);
    await page.getByLabel("Segments a second").fill("50");
    await tap(page, "Save");
    await page.getByLabel("Your mobile number").fill(PRODUCER);
    await tap(page, "Send a test text");
    const code = (await twilio.sentTo(PRODUCER, /Reply/)).replace(/\D/g, "");
    await twilio.textFrom(PRODUCER, code);
    await expect(page.getByText("Texts go there and back.")).toBeVisible();
    await page.reload();
    await expect(page.getByLabel("Auth token")).toHaveValue("");
    await look(page, "How do texts reach phones?");
    await tap(page, "Next");
    await page.getByLabel("Players you expect").fill("20");
    await page.getByLabel("Budget", { exact: true }).fill("500");
    await page.getByLabel("Currency").fill("GBP");
    await tap(page, "Save");
    await expect(page.getByText("It is covered.")).toBeVisible({ timeout: 60_000 });
    await look(page, "What will the texts cost?");
    await tap(page, "Next");
  });

  await test.step("the rest, and the checklist", async () => {
    await page.getByLabel("Admit under-18s").tap();
    await look(page, "Who may join, and what is kept?");
    await tap(page, "Save and go on");
    await look(page, "What visitors are told");
    await page.getByRole("button", { name: "Edit" }).nth(1).tap();
    await page.getByLabel("This paragraph").nth(1).fill("Write to {contact}, or ask at the desk.");
    await tap(page, "Save");
    await expect(page.getByText("Write to town@example.org, or ask")).toBeVisible();
    await tap(page, "Next");
    await page.getByLabel("Name").fill("Table");
    await tap(page, "Invite");
    await look(page, "The link for Table");
    await tap(page, "Next");
    await look(page, "Who works with you?");
    await page.getByLabel("Name").fill("Front desk");
    await tap(page, "Invite");
    await expect(page.getByText("/invitation#")).toBeVisible();
    await tap(page, "Next");
    await expect(page.getByRole("link", { name: /Ready Test text/ })).toBeVisible();
    await expect(page.getByRole("link", { name: /Ready Webhooks/ })).toBeVisible();
    await expect(page.getByText("Fault")).toHaveCount(0);
    await look(page, "Is it ready?");
    await tap(page, "Finish");
    await look(page, /^Closed$/);
  });

  await test.step("a dress rehearsal", async () => {
    await page.goto(`${site}/operate/runs`);
    await look(page, "Nobody has joined yet");
    await tap(page, "Begin a dress rehearsal…");
    await tap(page, "Begin");
    await expect(page.getByText("This is a dress rehearsal.")).toBeVisible();
    await signUp(phone, site, twilio, "Understudy");
    await expect(phone.getByText("This is a rehearsal.")).toBeVisible();
    await approve(page, "Understudy");
    await twilio.sentTo(ADA, /Understudy/);
    await tap(page, "Rehearsal and runs");
    await look(page, "A dress rehearsal is on");
    await tap(page, "Clear it away…");
    await tap(page, "Clear it away");
    await expect(page.getByText("This is a dress rehearsal.")).toBeHidden();
  });

  await test.step("the opening moves to today, with a player signed up", async () => {
    await signUp(phone, site, twilio, "Ada");
    await approve(page, "Ada");
    await tap(page, "Calendar");
    await page.getByLabel("First day").fill(inDays(0));
    await page.getByLabel("Opens at").fill("00:00");
    await page.getByLabel("Closes at").fill("00:00");
    await tap(page, "Show what moves");
    await look(page, "Change the calendar?");
    await page.getByRole("button", { name: "Change it" }).dblclick();
    await twilio.sentTo(ADA, /Ada/);
    await page
      .getByRole("button", { name: /^Change \w{3} / })
      .nth(1)
      .tap();
    await page.getByRole("radio", { name: "Dark" }).tap();
    await page.getByLabel("Move the last day").tap();
    await picture(page, "dark-day");
    await page.getByRole("dialog").getByRole("button", { name: "Show what moves" }).tap();
    await tap(page, "Change it");
    await expect(page.locator(".days li")).toHaveCount(4);
    await page.reload();
    await look(page, "Calendar");
  });

  await test.step("play, and a class", async () => {
    await twilio.textFrom(ADA, "help");
    await twilio.sentTo(ADA, /GO/);
    await tap(page, "Players");
    await tap(page, "Groups");
    await tap(page, "Add a group");
    await page.getByLabel("The group's name").fill("Year 8");
    const buffer = Buffer.from("Trip list\nSurname;First name\nQuarry;Ines\nOyelaran;Tunde\n");
    await page.getByLabel("Upload a list…").setInputFiles({ name: "8.csv", mimeType: "", buffer });
    await look(page, "2 names");
    await page.getByLabel("Their teacher").fill("Their teacher");
    await page.getByLabel("agrees for them all").tap();
    await page.getByRole("button", { name: "Add the group" }).dblclick();
    await page.getByText("2 members").tap();
    await look(page, "Year 8");
    const cards = page.waitForEvent("popup");
    await tap(page, "Print their cards");
    await expect((await cards).getByText("For Ines Quarry")).toBeVisible();
    await picture(await cards, "group-cards");
  });

  await test.step("the ending, and a second run", async () => {
    await tap(phone, "My figurine");
    await twilio.textFrom(ADA, "stop");
    await tap(page, "Today");
    await tap(page, "End the story…");
    await tap(page, "End it for everyone");
    await tap(page, "The next run…");
    await page.getByLabel("Its first day").fill(inDays(0));
    await look(page, "The story is over");
    await expect
      .poll(async () => (await (await page.request.get(`${site}/api/v1/today`)).json()).queued)
      .toBe(0);
    await tap(page, "Begin the next run…");
    await tap(page, "Begin it");
    await expect(page.getByText(/3 keepsakes kept until/)).toBeVisible({ timeout: 30_000 });
    await look(page, "Past runs");
    await tap(page, "Today");
    await look(page, /^Open$/);
    await phone.reload();
    await tap(phone, "Your keepsake");
    await expect(phone.getByRole("heading", { name: "Ada's day in Fell End" })).toBeVisible();
    await phone.getByText("This keepsake is kept until").scrollIntoViewIfNeeded();
    await picture(phone, "old-keepsake");
    await signUp(phone, site, twilio, "Ada");
    await expect(phone.getByText("Text START to hear from us")).toBeVisible();
    await twilio.textFrom(ADA, "start");
    await approve(page, "Ada");
    await twilio.sentTo(ADA, /Ada/);
    await phone.goto(`${site}/keepsake/cut-short`);
    await look(phone, "There is nothing here");
  });
  await server.stop();
});
