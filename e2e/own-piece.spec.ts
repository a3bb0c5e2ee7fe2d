import { expect, type Locator, type Page } from "@playwright/test";
import { expectAccessible, join, picture, received, send, test } from "./fixtures.ts";
import { field, list, openStarter, press, publish, side, turnTo } from "./studio.ts";

const drawing = (name: string, shapes: string) => ({
  name,
  mimeType: "image/svg+xml",
  buffer: Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">${shapes}</svg>`,
  ),
});
const LIGHTHOUSE = drawing(
  "lighthouse.svg",
  `<script>fetch("/ran")</script><path d="M34 100 42 34H36V28H42V14L50 4 58 14V28H64V34H58L66 100Z"/>
   <rect x="46" y="16" width="8" height="10" fill="#fff"/>`,
);
const LOGO = drawing(
  "logo.svg",
  `<circle cx="50" cy="50" r="46" fill="#f2b84b"/><circle cx="66" cy="40" r="36" fill="#1b1740"/>`,
);
const PLACES = {
  "the lighthouse": "The lamp turns, though nobody has lit it.",
  "the ferry": "The ferryman is asleep with the rope in his teeth.",
  "the chapel": "Every pew has one wet hat on it.",
  "the orchard": "The apples are humming.",
  "the salt works": "White heaps, and one set of footprints going in.",
};
const PAPER = "rgb(27, 23, 64)";
const ACCENT = "rgb(242, 184, 75)";

const main = (page: Page): Locator => page.getByRole("main");
const placeOf = (page: Page, name: string): Promise<string | null> =>
  page.getByRole("button", { name: `Move ${name}` }).getAttribute("style");

test("a company builds a town from nothing, rehearses it, publishes it and plays it", async ({
  context,
  page,
}) => {
  test.slow();
  const server = await openStarter(page);
  const steps = page.getByRole("navigation", { name: "First steps" });

  await test.step("places, on a map from a seed", async () => {
    await turnTo(page, "Files");
    await press(page, "Start a new town…");
    await page.getByLabel("Its name").fill("Saltmoon");
    await press(page, "Start");
    await picture(page, "own-empty");
    for (const name of Object.keys(PLACES)) {
      await page.getByLabel("A new place").fill(name);
      await page.getByLabel("A new place").press("Enter");
    }
    const draw = async (seed: string) => {
      await page.getByLabel("Seed").fill(seed);
      await press(page, "Draw the map");
      return placeOf(page, "the ferry");
    };
    const first = await draw("7");
    expect(await draw("8")).not.toBe(first);
    expect(await draw("7")).toBe(first);
    await page.getByRole("button", { name: "Move the lighthouse" }).press("p");
    const pinned = await placeOf(page, "the lighthouse");
    expect(await draw("12")).not.toBe(first);
    expect(await placeOf(page, "the lighthouse")).toBe(pinned);
  });

  await test.step("a silhouette", async () => {
    await page.getByRole("button", { name: "Move the lighthouse" }).click();
    const upload = field(page, "Upload a silhouette…");
    await upload.setInputFiles(drawing("name.svg", "<text y='50'>Lighthouse</text>"));
    await expect(side(page).getByText(/turn them into outlines/)).toBeVisible();
    await upload.setInputFiles(LIGHTHOUSE);
    await expect(side(page).getByRole("img", { name: "Its silhouette" })).toBeVisible();
    await expect(side(page).getByText(/turn them into outlines/)).toHaveCount(0);
    await expectAccessible(page);
    await picture(page, "own-map");
  });

  await test.step("words", async () => {
    for (let left = Object.keys(PLACES).length; left > 0; left--) {
      await steps.getByRole("button", { name: "Describe each place" }).click();
      await expect(field(page, "Outside")).toHaveValue("");
      const heading = await side(page).locator("header").innerText();
      const place = Object.entries(PLACES).find(([name]) => heading.includes(name));
      await field(page, "Outside").fill(place?.[1] ?? `No place is named in ${heading}`);
    }
    const canvas = page.getByRole("application");
    for (const key of ["ArrowDown", "n"]) await canvas.press(key);
    await field(page, "Text").fill("The moon comes up out of the sea, dripping.");
    await field(page, "Place").selectOption("the lighthouse");
    await field(page, "Until").fill("1200");
    await expect(page.getByRole("button", { name: /^No problems|warning/ })).toBeVisible();
  });

  await test.step("a theme", async () => {
    await turnTo(page, "Look");
    const theme = (label: string) => main(page).getByLabel(label, { exact: true });
    await theme("Title").fill("The Night Ferry");
    await theme("Credits, one to a line").fill("Made by the company");
    await theme("Paper").fill("1b1740");
    await theme("Accent").fill("#30306a");
    await expect(main(page).getByText(/hard to read/)).toBeVisible();
    await theme("Accent").fill("#f2b84b");
    await expect(main(page).getByText(/hard to read/)).toHaveCount(0);
    await theme("Headings").selectOption("Poster");
    await theme("Upload a logo…").setInputFiles(LOGO);
    await expect(main(page).getByRole("img", { name: "The logo" })).toBeVisible();
    await page.getByLabel("A new one is…").fill("a keeper with no lamp");
    await page.getByLabel("A new one is…").press("Enter");
    await field(page, "Upload a silhouette…").setInputFiles(
      drawing("keeper.svg", `<circle cx="50" cy="16" r="12"/><path d="M36 32H64L74 100H26Z"/>`),
    );
    await expect(side(page).getByRole("img", { name: "Its silhouette" })).toBeVisible();
    await expectAccessible(page);
    await picture(page, "own-look");
  });

  await test.step("a rehearsal, and a release", async () => {
    await turnTo(page, "Timeline");
    await page.getByLabel("Players").selectOption("40");
    await press(page, "Rehearse");
    await expect(page.getByText(/^40 players met /)).toBeVisible({ timeout: 60_000 });
    await expect(steps.locator(".done")).toHaveCount(6);
    await turnTo(page, "Problems");
    await picture(page, "own-timeline");
    await publish(page);
  });

  await test.step("play", async () => {
    const phone = await context.newPage();
    await phone.goto(server.home);
    await expect(phone).toHaveTitle(/The Night Ferry/);
    await expect(phone.locator("body")).toHaveCSS("background-color", PAPER);
    await expect(phone.getByRole("button", { name: /^Go to / })).toHaveCSS(
      "background-color",
      ACCENT,
    );
    await join(phone, "Ada");
    await expect(received(phone, "Welcome")).toBeVisible();
    await expect(received(phone, "The moon comes up")).toBeVisible();
    await send(phone, "go ferry");
    await send(phone, "go ferry");
    await expect(received(phone, "The ferryman is asleep")).toBeVisible();
    await expectAccessible(phone);
    await picture(phone, "own-home");

    const opening = context.waitForEvent("page");
    await phone.getByRole("link", { name: "My page" }).click();
    const own = await opening;
    await expect(own.getByRole("heading", { name: "the ferry" })).toBeVisible();
    await expect(own.locator("body")).toHaveCSS("background-color", PAPER);
    await picture(own, "own-play");
  });

  await test.step("the venue, and what a visitor takes home", async () => {
    const shows = async (path: string) => {
      await page.goto(`${server.home}${path}`);
      await expect(page.getByText("The Night Ferry").first()).toBeAttached();
      await expect(page.getByText("Made by the company").first()).toBeAttached();
      await expect(page.locator("html")).toHaveCSS("--serif", /Oswald/);
      await page.waitForLoadState("load");
      await picture(page, `own-${path.replace(/\W/g, "")}`);
    };
    for (const path of ["spectate", "board", "cards?player=1"]) await shows(path);
    const data = { id: crypto.randomUUID(), deed: "end" };
    await expect(await page.request.post(`${server.home}api/v1/orders`, { data })).toBeOK();
    await shows("play/keepsake");
  });
  await server.stop();
});

test("fields take what is typed, and looking changes nothing", async ({ page }) => {
  const server = await openStarter(page);
  const undo = page.getByRole("button", { name: "Undo" });
  const open = async (kind: string, name: RegExp) => {
    await list(page, kind);
    await main(page).getByRole("button", { name }).click();
  };

  await test.step("looking", async () => {
    await open("The game's own words", /^welcome /);
    await open("Keywords", /^go /);
    for (const kind of ["Grammar", "Health", "Beats", "Map"]) await list(page, kind);
    for (const view of ["Look", "Story", "Map"]) await turnTo(page, view);
    await page.getByRole("button", { name: "Move Bakery" }).click();
    await turnTo(page, "Publish");
    await expect(page.getByText("There is no difference.").first()).toBeVisible();
    await expect(undo).toBeDisabled();
  });

  await test.step("key by key", async () => {
    await open("Event", /^mother calls /);
    for (const [label, typed, kept] of [
      ["Health", "-10", "-10"],
      ["From", "0830", "08:30"],
    ] as const) {
      await field(page, label).clear();
      await field(page, label).pressSequentially(typed, { delay: 120 });
      await field(page, label).blur();
      await expect(field(page, label)).toHaveValue(kept);
    }
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
    const town = await (await page.request.get(`${server.home}api/v1/draft/export/a.json`)).json();
    expect(town.event).toContainEqual(
      expect.objectContaining({
        id: "mother-calls",
        health: -10,
        scopes: [expect.objectContaining({ from: "08:30" })],
      }),
    );
  });

  await test.step("Ctrl Z in the test phone", async () => {
    await turnTo(page, "Test phone");
    await field(page, "Text the town").pressSequentially("look");
    await page.keyboard.press("Control+z");
    await turnTo(page, "Edit");
    await expect(field(page, "From")).toHaveValue("08:30");
  });

  await test.step("a refusal goes with its cause", async () => {
    await field(page, "Its id").fill("cloud-is-examined");
    await press(page, "Rename");
    await expect(side(page).getByText(/There is a .* already/)).toBeVisible();
    await field(page, "Its id").fill("thunder");
    await expect(side(page).getByText(/There is a .* already/)).toHaveCount(0);
    await press(page, "Rename");
  });

  await test.step("an optional group", async () => {
    await open("Thing", /^bun\b/);
    await press(page, "Remove: Used alone");
    await expect(side(page).getByRole("group", { name: "Used alone" })).toHaveCount(0);
    await undo.click();
    await expect(side(page).getByRole("group", { name: "Used alone" })).toBeVisible();
  });

  await test.step("Delete spares what a filter hides", async () => {
    await turnTo(page, "Timeline");
    await press(page, "Select all shown");
    await page.getByLabel("With the words").fill("oven");
    await page.getByRole("application").press("Delete");
    await turnTo(page, "Publish");
    await expect(page.locator(".changes").first().locator("summary")).toHaveText([
      /cloud in the oven/,
      /thunder/,
    ]);
  });

  await test.step("what was replaced comes back", async () => {
    await turnTo(page, "History");
    await main(page).getByText("event.cloud-in-the-oven").click();
    await expectAccessible(page);
    await picture(page, "studio-history");
    await press(page, "Bring back what it replaced");
    await turnTo(page, "Publish");
    await expect(page.locator(".changes").first().locator("summary")).toHaveText([/thunder/]);
  });
  await server.stop();
});
