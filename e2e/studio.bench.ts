import { execFileSync } from "node:child_process";
import { expect, type Page } from "@playwright/test";
import { BINARY, test } from "./fixtures.ts";
import { percentiles, report, timeFrames } from "./measures.ts";

type Item = { key: string; item: { position: number; value: object } };

/** Nine more of every destination, and of all that happens at one. */
async function growTenfold(page: Page, home: string): Promise<void> {
  const items: Item[] = (await (await page.request.get(`${home}api/v1/draft?since=0`)).json())
    .items;
  const places = items.flatMap(({ key }) => /^destination\.([^.]+)$/.exec(key)?.[1] ?? []);
  const edits = [1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((copy) =>
    items
      .filter(({ key }) => /^(destination|event|dilemma|mission)\./.test(key))
      .map(({ key, item }) => {
        const id = `${key.split(".")[1]}-${copy}`;
        const value = JSON.parse(JSON.stringify(item.value), (_, it) =>
          places.includes(it) ? `${it}-${copy}` : it,
        );
        return {
          key: key.replace(/\.[^.]+/, `.${id}`),
          item: {
            position: item.position + 1000 * copy,
            value: key.includes(".description.")
              ? item.value
              : { ...value, id, aliases: value.aliases && [] },
          },
          base: 0,
        };
      }),
  );
  expect(
    (
      await page.request.post(`${home}api/v1/draft`, {
        data: { writer: crypto.randomUUID(), edits },
      })
    ).ok(),
  ).toBe(true);
}

test("the studio", async ({ page, demo }) => {
  const frames = await timeFrames(page);
  await page.addInitScript(() => {
    const waits: number[] = [];
    let typed = 0;
    addEventListener("input", (event) => (typed = event.timeStamp), true);
    window.Worker = class extends Worker {
      constructor(...args: ConstructorParameters<typeof Worker>) {
        super(...args);
        this.addEventListener("message", () => typed && waits.push(performance.now() - typed));
      }
    };
    Object.assign(window, { waits });
  });
  await page.goto(demo.author);
  // The bots would take a core.
  await page.request.get(demo.operate);
  await page.request.post(`${demo.home}api/v1/orders`, {
    data: { id: crypto.randomUUID(), deed: "pause" },
  });
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();

  let start = performance.now();
  execFileSync(BINARY, ["rehearse", "--players", "1000", "--json"], { maxBuffer: 1e8 });
  const native = performance.now() - start;
  start = performance.now();
  await page.getByRole("button", { name: "Rehearse" }).click();
  await page.waitForFunction(() => document.querySelector(".findings"), null, {
    polling: 100,
    timeout: 120_000,
  });
  const browser = performance.now() - start;
  const rows = [
    [
      "1,000 players rehearsed, in the browser and natively",
      `${(browser / 1e3).toFixed(1)} s and ${(native / 1e3).toFixed(1)} s`,
    ],
  ];

  for (const town of ["The bundled town", "Ten times that"]) {
    if (rows.length > 1) await growTenfold(page, demo.home);
    await page.reload();
    await expect(page.getByRole("button", { name: /problems|warnings?|errors?$/ })).toBeVisible({
      timeout: 120_000,
    });
    const canvas = page.getByRole("application");
    await page.getByRole("button", { name: "Select all shown" }).click();
    await canvas.hover({ position: { x: 500, y: 300 } });
    await frames();
    await page.keyboard.down("Control");
    for (const delta of [...Array(30).fill(-20), ...Array(30).fill(20)])
      await page.mouse.wheel(0, delta);
    await page.keyboard.up("Control");
    rows.push([`${town}: a frame of zooming`, percentiles(await frames())]);

    for (const key of ["Escape", "ArrowDown", "n"]) await canvas.press(key);
    await page.keyboard.type("A gull looks at you, and then away.", {
      delay: town === "Ten times that" ? 2_000 : 400,
    });
    rows.push([
      `${town}: from a keystroke to the checks' answer`,
      percentiles(await page.evaluate("waits.splice(0)")),
    ]);
    await canvas.hover({ position: { x: 500, y: 300 } });
    await frames();
    await page.mouse.down();
    await page.mouse.move(900, 700, { steps: 60 });
    rows.push([`${town}: a frame of dragging`, percentiles(await frames())]);
    await page.mouse.up();
  }
  report("The studio, at 1440 × 900", rows);
});
