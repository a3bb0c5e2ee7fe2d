import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { expect } from "@playwright/test";
import { join, received, test } from "./fixtures.ts";
import { percentiles, report } from "./measures.ts";

/** A way to the server that counts every byte it sends, to the page or to its service worker. */
async function meter(home: string): Promise<{ home: string; bytes: number }> {
  const wire = { home, bytes: 0 };
  const proxy = createServer((browser) => {
    const server = connect(Number(new URL(home).port), "127.0.0.1");
    server.on("data", (data) => {
      wire.bytes += data.length;
    });
    for (const end of [browser, server]) end.on("error", () => end.destroy());
    browser.pipe(server).pipe(browser);
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  wire.home = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/`;
  return wire;
}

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
  const wire = await meter(demo.home);
  const rows: string[][] = [];
  // More than the page of story that comes with the first load.
  await write(20);
  for (const load of ["The first load", "The next"]) {
    wire.bytes = 0;
    await page.goto(link.replace(demo.home, wire.home), { waitUntil: "networkidle" });
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await page.waitForTimeout(1_000);
    rows.push([`${load}, on the wire`, `${(wire.bytes / 1e3).toFixed(1)} kB`]);
  }
  const slow = await (
    await browser.newContext({ viewport: { width: 360, height: 640 } })
  ).newPage();
  const network = {
    offline: false,
    latency: 300,
    downloadThroughput: 50_000,
    uploadThroughput: 50_000,
  };
  await (await slow.context().newCDPSession(slow)).send(
    "Network.emulateNetworkConditions",
    network,
  );
  await slow.goto(link, { waitUntil: "commit" });
  await slow.getByLabel("Your text").waitFor();
  const [read, played] = await slow.evaluate(() => [
    performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? Number.NaN,
    performance.now(),
  ]);
  const seconds = [read, played].map((it) => ((it ?? 0) / 1e3).toFixed(1)).join(" and ");
  rows.push(["At 400 kbit/s and 300 ms, until it can be read, and played", `${seconds} s`]);
  for (const [texts, more] of [
    ["20", 0],
    ["2,000", 1_980],
  ] as const) {
    await write(more);
    const times: number[] = [];
    for (let run = 0; run < 21; run += 1) {
      await page.goto("about:blank");
      await page.goto(`${wire.home}play#story`);
      times.push(
        (await (
          await page.waitForFunction(
            () => document.querySelector(".talk .bubble") && performance.now(),
          )
        ).jsonValue()) ?? 0,
      );
    }
    rows.push([`Opening a story of ${texts} texts or more`, percentiles(times)]);
  }
  report("The player's site, at 360 × 640", rows);
});
