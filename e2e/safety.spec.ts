import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import {
  BINARY,
  expectAccessible,
  pause,
  picture,
  serve,
  start,
  startWith,
  temporaryFolder,
  test,
} from "./fixtures.ts";

test.use({ viewport: { width: 1024, height: 768 } });

const SIMULATED =
  'region = "GB"\norganiser = "Harbour Arts"\n[gateway]\nkind = "simulator"\nfrom = "07700 900000"';

async function look(page: Page, name: string): Promise<void> {
  await expect(page.getByText("Loading…")).toHaveCount(0);
  await expectAccessible(page);
  await picture(page, `safety-${name}`);
}

const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).click();

test("a run with no gateway says so, a password is changed, and signing out ends every tab", async ({
  context,
  page,
}) => {
  const server = await serve(page, temporaryFolder());
  await page.getByRole("link", { name: "Today" }).click();
  await expect(page.getByText("This run sends no texts, and nothing is paid.")).toBeVisible();
  await look(page, "no-gateway");

  await page.getByRole("link", { name: "Password" }).click();
  await page.getByLabel("Your present password").fill("three wet donkeys");
  await page.getByLabel("Your new password").fill("four dry ponies");
  await press(page, "Change it");
  await expect(page.getByText("It is changed")).toBeVisible();
  await look(page, "password");
  await page.getByRole("link", { name: "Back" }).click();

  const [other, studio] = [await context.newPage(), await context.newPage()];
  await other.goto(`${server.home}operate`);
  await studio.goto(`${server.home}author`);
  await expect(other.getByText("This run sends no texts")).toBeVisible();
  await expect(studio.getByRole("link", { name: "Password" })).toBeVisible();
  await picture(studio, "safety-studio");
  await page.getByRole("button", { name: /Sign out/ }).click();
  for (const tab of [other, studio]) await expect(tab).toHaveURL(/sign-in/);
  await server.stop();
});

test("a visitor learns who will text them, and what to text if they once sent STOP", async ({
  browser,
  page: desk,
}) => {
  const data = temporaryFolder();
  writeFileSync(`${data}/figurines.toml`, SIMULATED);
  const server = await serve(desk, data);
  const text = (text: string) =>
    desk.request.post(`${server.home}api/v1/simulator`, {
      data: { id: crypto.randomUUID(), number: "07400 123456", text },
    });
  const page = await (
    await browser.newContext({ viewport: { width: 360, height: 740 } })
  ).newPage();
  await page.goto(`${server.home}join`);
  await press(page, "Next");
  await page.getByLabel("Name", { exact: true }).fill("Mabel");
  await press(page, "Next");
  await expect(page.getByRole("heading", { name: "A few questions" })).toBeVisible();
  await pause(page);
  await press(page, "Next");
  await expect(page.getByText(/Harbour Arts.*Text STOP/)).toBeVisible();
  await page.locator("input[type=tel]").fill("020 7946 0123");
  await page.getByLabel("I want to play").check();
  await press(page, "Sign up");
  await expect(page.getByText("That is a landline")).toBeVisible();
  await look(page, "form");
  await page.locator("input[type=tel]").fill("07400 123456");
  const signedUp = page.waitForResponse("**/sign-ups");
  await press(page, "Sign up");
  await text((await (await signedUp).json()).unproved.code);
  await text("STOP");
  await expect(page.getByRole("heading", { name: "Text START to hear from us" })).toBeVisible();
  await look(page, "stopped");
  await desk.getByRole("link", { name: /Mabel/ }).click();
  await expect(desk.getByText("Ask them to text START")).toBeVisible();
  await look(desk, "applicant");
  await text("START");
  await press(desk, "Approve");
  await expect(page.getByRole("heading", { name: "Welcome, Mabel" })).toBeVisible();
  await desk.goto(`${server.home}cards?player=1`);
  await expect(desk.getByText(/Harbour Arts.*Text STOP/)).toBeVisible();
  await picture(desk, "safety-card");

  await text("wrong number");
  await text("leave me alone");
  await desk.goto(`${server.home}operate`);
  await expect(desk.getByText("May want to stop")).toBeVisible();
  await look(desk, "may-want-to-stop");

  await desk.goto(`${server.home}operate/players/1`);
  await desk.getByText("Change something").click();
  await desk.getByLabel("Supervised group").fill("Year 9");
  await press(desk, "Set group");
  await expect(desk.getByText("year 9")).toBeVisible();
  await look(desk, "group");
  await press(desk, "Erase…");
  await expect(desk.getByRole("dialog")).toContainText("An open report");
  await look(desk, "erase");
  await page.context().close();
  await server.stop();
});

test("after a restore with no ledger, an admin lets texts go", async ({ page }) => {
  const [lost, data, backup] = [temporaryFolder(), temporaryFolder(), `${temporaryFolder()}/copy`];
  for (const folder of [lost, data]) writeFileSync(`${folder}/figurines.toml`, SIMULATED);
  await (await serve(page, lost)).stop();
  execFileSync(BINARY, ["backup", "--data", lost, backup]);
  rmSync(lost, { recursive: true });
  execFileSync(BINARY, ["restore", "--data", data, backup]);
  const server = await start("serve", "--data", data, "--listen", "127.0.0.1:0");
  await page.goto(`${server.greeting.split(" ").at(-1)}operate`);
  await expect(page.getByText("No text is being sent.")).toBeVisible();
  await look(page, "held");
  await press(page, "Send texts again…");
  await look(page, "held-dialog");
  await press(page, "Send texts");
  await expect(page.getByText("No text is being sent.")).toHaveCount(0);
  await server.stop();
});

test("a clock that is a year ahead pauses the town, and an admin is asked", async ({ page }) => {
  const library = process.env.FIGURINES_TEST_FAKETIME;
  test.skip(!library, "there is no libfaketime; run ./x test");
  const data = temporaryFolder();
  await (await serve(page, data)).stop();
  const server = await startWith(
    { LD_PRELOAD: library, FAKETIME: "+400d", FAKETIME_DONT_FAKE_MONOTONIC: "1" },
    ["serve", "--data", data, "--listen", "127.0.0.1:0"],
  );
  await page.goto(`${server.greeting.split(" ").at(-1)}operate`);
  await expect(page.getByText("The town is paused")).toBeVisible();
  await look(page, "clock");
  await press(page, "The clock is right…");
  await expect(page.getByRole("dialog")).toContainText("the story ends for good");
  await look(page, "clock-dialog");
  await server.stop();
});

test("an item changed both in the folder and in the studio is named", async ({ page }) => {
  const [data, folder] = [temporaryFolder(), temporaryFolder()];
  const town = readFileSync("../server/tests/server/town.toml", "utf8");
  writeFileSync(`${folder}/town.toml`, town);
  const first = await serve(page, data, "--town", folder);
  const draft = await (await page.request.get(`${first.home}api/v1/draft?since=0`)).json();
  const { key, item, revision } = draft.items.find(
    (it: { key: string }) => it.key === "destination.mill",
  );
  item.value.name = "the tide mill";
  await page.request.post(`${first.home}api/v1/draft`, {
    data: { writer: crypto.randomUUID(), edits: [{ key, item, base: revision }] },
  });
  await first.stop();
  writeFileSync(`${folder}/town.toml`, town.replace("the mill", "the flour mill"));
  const server = await start("serve", "--data", data, "--listen", "127.0.0.1:0", "--town", folder);
  await page.goto(`${server.greeting.split(" ").at(-1)}operate`);
  await expect(page.getByText("destination.mill")).toBeVisible();
  await look(page, "town-conflict");
  await server.stop();
});

test("a kiosk that is switched off says so, and works again once it is on", async ({
  browser,
  page,
}) => {
  const server = await serve(page, temporaryFolder());
  const call = async (path: string, data: object) =>
    (await page.request.post(`${server.home}api/v1/${path}`, { data })).json();
  const { url } = await call("accounts", { name: "Foyer", role: "kiosk" });
  const kiosk = await (await browser.newContext()).newPage();
  await kiosk.goto(url);
  await press(kiosk, "Next");
  await call("accounts/disable", { account: 2, disabled: true });
  await kiosk.reload();
  await expect(kiosk.getByText("This kiosk has been switched off")).toBeVisible();
  await look(kiosk, "kiosk-off");
  await call("accounts/disable", { account: 2, disabled: false });
  await kiosk.goto(url);
  await expect(kiosk.getByRole("heading", { name: "Choose your figurine" })).toBeVisible();
  await kiosk.context().close();
  await server.stop();
});
