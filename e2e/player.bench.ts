import { expect } from "@playwright/test";
import { join, received, test } from "./fixtures.ts";
import { percentiles, report } from "./measures.ts";

test("the player's site", async ({ browser, page: phone, demo }) => {
  await phone.request.get(demo.operate);
  await phone.goto(demo.home);
  await join(phone, "Wilhelmina");
  await expect(received(phone, "Welcome")).toBeVisible();
  const link = new URL(
    (await phone.getByRole("link", { name: "My page" }).getAttribute("href")) ?? "",
    demo.home,
  ).href;
  const from = JSON.parse(
    (await phone.evaluate(() => localStorage.getItem("figurines.phone"))) ?? "",
  );
  await phone.goto("about:blank");
  const write = async (count: number) => {
    for (let nth = 0; nth < count; nth += 1)
      await phone.request.post(`${demo.home}sms/simulator`, {
        data: { id: crypto.randomUUID(), from, text: "update" },
      });
    await phone.waitForTimeout(2_000);
  };

  const page = await (
    await browser.newContext({ viewport: { width: 360, height: 640 } })
  ).newPage();
  const session = await page.context().newCDPSession(page);
  let bytes = 0;
  session.on("Network.loadingFinished", (event) => {
    bytes += event.encodedDataLength;
  });
  await session.send("Network.enable");
  const rows: string[][] = [];
  // More than the page of story that comes with the first load.
  await write(20);
  for (const load of ["The first load", "The next"]) {
    bytes = 0;
    await page.goto(link, { waitUntil: "networkidle" });
    rows.push([`${load}, on the wire`, `${(bytes / 1e3).toFixed(1)} kB`]);
  }
  for (const [texts, more] of [
    ["20", 0],
    ["2,000", 1_980],
  ] as const) {
    await write(more);
    const times: number[] = [];
    for (let run = 0; run < 21; run += 1) {
      await page.goto("about:blank");
      await page.goto(`${demo.home}play#story`);
      times.push(
        (await (
          await page.waitForFunction(() => document.querySelector(".bubble") && performance.now())
        ).jsonValue()) ?? 0,
      );
    }
    rows.push([`Opening a story of ${texts} texts or more`, percentiles(times)]);
  }
  report("The player's site, at 360 × 640", rows);
});
