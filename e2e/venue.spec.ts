import { expect } from "@playwright/test";
import { expectAccessible, join, look, picture, received, send, tap, test } from "./fixtures.ts";

test.use({ hasTouch: true });

for (const [width, height, colorScheme] of [
  [1024, 768, "light"],
  [768, 1024, "dark"],
] as const) {
  test(`a volunteer runs a day on a tablet of ${width} by ${height}`, async ({
    context,
    page,
    demo,
  }) => {
    test.slow();
    const [kiosk, phone] = [await context.newPage(), await context.newPage()];
    for (const tablet of [page, kiosk]) {
      await tablet.setViewportSize({ width, height });
      await tablet.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    }
    await page.goto(demo.operate);

    await test.step("open", async () => {
      await tap(page, "Close…");
      await tap(page, "Close the town");
      await look(page, /^Closed$/);
      await tap(page, "Open…");
      await expect(page.getByRole("dialog")).toContainText(/This sends \d+ texts/);
      await look(page, "Open the town now?");
      await tap(page, "Open the town");
      await look(page, /^Open$/);
    });

    await test.step("sign up", async () => {
      await kiosk.goto(demo.join);
      await look(kiosk, "Choose your figurine");
      await kiosk.getByRole("radio").nth(5).tap();
      await tap(kiosk, "Next");
      await kiosk.getByLabel("Name", { exact: true }).fill("<i>Zoë</i>");
      await kiosk.getByLabel("You are…").fill("a <img src=x> {player}");
      await expect(kiosk.getByText(/<i>Zoe<\/i>, a <img src=x> \{player\}/)).toBeVisible();
      await look(kiosk, "Who will you be?");
      await tap(kiosk, "Next");
      await look(kiosk, "A few questions");
      await tap(kiosk, "Next");
      await kiosk.getByLabel("Mobile number").fill("07700 900");
      await kiosk.getByLabel("I want to play").tap();
      await kiosk.getByLabel("Between certain hours").tap();
      await tap(kiosk, "Sign up");
      await expect(kiosk.getByText("not a whole mobile number")).toBeVisible();
      await expect(kiosk.getByLabel("I want to play")).toBeChecked();
      await look(kiosk, "Your phone");
      await kiosk.getByLabel("Mobile number").fill("07700 900123");
      await tap(kiosk, "Sign up");
      await look(kiosk, "Now text us this code");
      await tap(kiosk, "Pretend to send it");
      await look(kiosk, "Take your figurine to the desk");
    });

    await test.step("approve", async () => {
      await tap(page, /Sign-up.*Zoë/);
      await expect(page.getByText("Ends in 123")).toBeVisible();
      await look(page, "A new player");
      await page.getByLabel("You are…").fill("a beekeeper");
      await page.getByRole("button", { name: "Approve" }).dblclick();
      await look(page, "<i>Zoë</i> is in");
      await expect(page.getByText(/Stand it at (Station|Bus)/)).toBeVisible();
      await look(kiosk, "Welcome, <i>Zoë</i>");
      await tap(page, "Done");
    });

    await test.step("answer a request for help", async () => {
      await phone.goto(demo.home);
      await join(phone, "Lost");
      await expect(received(phone, "Welcome")).toBeVisible();
      await send(phone, "report <b>no</b> idea");
      await tap(page, /Report.*Lost/);
      await look(page, "Report: Lost");
      await tap(page, "Close without a reply");
      await send(phone, "help where am I?");
      const player = new URL(
        (await phone.locator("iframe").getAttribute("src")) ?? "",
        demo.home,
      ).searchParams.get("follow");
      await page.goto(`${demo.home}operate/needs/help/${player}`);
      await page.getByLabel("Your reply").fill("By the sea.");
      await expect(page.getByText("11 characters, 1 segment")).toBeVisible();
      await page.getByRole("button", { name: "Why was this sent?" }).last().tap();
      await expect(page.getByText("Lost texted “help where am I?”")).toBeVisible();
      await look(page, "Help: Lost");
      await tap(page, "Send and close");
      await expect(received(phone, "By the sea.")).toBeVisible();
    });

    await test.step("broadcast, over a connection that loses the first answer", async () => {
      await tap(page, "Write");
      await page.getByLabel("Your text").fill("The gallery shuts at six.");
      await expect(
        page.getByText(/25 characters, 1 segment: \d+\.\d\d in all/).last(),
      ).toBeVisible();
      await look(page, "Write");
      await page.route("**/api/v1/orders", (route) => route.fetch().then(() => route.abort()), {
        times: 1,
      });
      await tap(page, "Send…");
      await tap(page, "Send now");
      await expect(page.getByText("It is on its way.")).toBeVisible();
      await expect(phone.getByText("The gallery shuts at six.")).toHaveCount(1);
    });

    await test.step("the other pages", async () => {
      for (const name of ["Board", "Screen", "Pacing", "Words", "Figures", "Staff", "Players"]) {
        await tap(page, name);
        await look(page, name);
      }
      await page.getByLabel("Name, number or description").fill("lost");
      await tap(page, /^Lost No\./);
      await page.getByText("Change something").tap();
      await look(page, /^Lost$/);
      await page.getByLabel("Health").fill("15");
      await tap(page, "Set health");
      await expect(page.getByText(/^15, /)).toBeVisible();
      for (const [path, heading] of [
        ["operate/players/new", "A staff character"],
        ["cards?player=1", "Low Marram"],
        ["report", "Who came"],
        ["sign-in", "Sign in"],
      ]) {
        await page.goto(demo.home + path);
        await look(page, heading);
      }
    });

    await test.step("close", async () => {
      await page.goto(`${demo.home}operate`);
      await tap(page, "Close…");
      await tap(page, "Close the town");
      await expect(page.getByRole("heading", { name: "Closed" })).toBeVisible();
      await expect(kiosk.getByRole("heading", { name: "Choose your figurine" })).toBeVisible({
        timeout: 30_000,
      });
      await expect(kiosk.getByText("Zoë")).toHaveCount(0);
    });
  });
}

test("an invited operator chooses a password, and is put out at once when disabled", async ({
  browser,
  page,
  demo,
}) => {
  await page.goto(demo.operate);
  await tap(page, "Staff");
  await page.getByLabel("Name").fill("Olive");
  await tap(page, "Invite");
  const olive = await (await browser.newContext({ hasTouch: true })).newPage();
  await olive.goto(await page.locator("code").innerText());
  await olive.getByLabel("Password").fill("three wet donkeys");
  await look(olive, "Choose a password");
  await tap(olive, "Start");
  await expect(olive.getByRole("heading", { name: "Needs a person" })).toBeVisible();
  await expect(olive.getByRole("link", { name: "Staff" })).toHaveCount(0);
  await page
    .getByRole("listitem")
    .filter({ hasText: "Olive" })
    .getByRole("button", { name: "Disable" })
    .tap();
  await expect(olive.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await olive.context().close();
});

test("an admin sees the traffic and the bill, and texts as a player", async ({ demo, page }) => {
  await page.goto(demo.operate);
  await page.getByRole("link", { name: "Figures" }).click();
  await page.getByRole("link", { name: "Traffic" }).click();
  await expect(page.getByText("segments sent")).toBeVisible();
  await page.getByText("Send texts as players").click();
  await page.getByLabel("Player's number").fill("1");
  await page.getByLabel("Text", { exact: true }).fill("say the tide is late");
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await expect(page.getByText("say the tide is late")).toBeVisible();
  const buffer = Buffer.from("0s 2 say and getting later");
  await page
    .getByLabel("Or play a file")
    .setInputFiles({ name: "scene.txt", mimeType: "text/plain", buffer });
  await expect(page.getByText("say and getting later")).toBeVisible();
  await expectAccessible(page);
  await picture(page, "traffic");
});
