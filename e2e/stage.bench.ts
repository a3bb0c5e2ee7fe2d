import { randomUUID } from "node:crypto";
import { expect, test } from "@playwright/test";
import { WebSocket } from "ws";
import { serve, temporaryFolder } from "./fixtures.ts";
import { percentiles, report } from "./measures.ts";

const PLAYERS = 500;
const WITHIN = 5_000;

test("the stage, as 500 people answer in five seconds", async ({ context, page }) => {
  const { home, stop } = await serve(page, temporaryFolder(), "--town", "crowd");
  const cookies: string[] = [];
  const asked = new Set<string>();
  for (let nth = 0; nth < PLAYERS; nth++) {
    const body = new URLSearchParams({ key: randomUUID(), month: String(1 + (nth % 12)) });
    const { headers } = await fetch(`${home}in`, { method: "POST", body, redirect: "manual" });
    const cookie = headers
      .getSetCookie()
      .map((it) => it.split(";")[0])
      .join("; ");
    const socket = new WebSocket(`${home.replace("http", "ws")}api/v1/live`, {
      headers: { cookie },
    });
    socket.on("open", () => socket.send('"handset"'));
    socket.on("message", (data) => {
      if (JSON.parse(String(data)).handset?.question) asked.add(cookie);
    });
    cookies.push(cookie);
  }

  const screen = await context.newPage();
  await screen.goto(`${home}spectate`);
  await expect(screen.locator(".present")).toHaveText(String(PLAYERS));
  await screen.evaluate(() => {
    const shown: number[] = [];
    const note = () => {
      const counts = [...document.querySelectorAll(".answers b")].map((it) =>
        Number(it.textContent),
      );
      while (shown.length < counts.reduce((a, b) => a + b, 0)) shown.push(Date.now());
      requestAnimationFrame(note);
    };
    note();
    Object.assign(window, { shown });
  });
  const order = (deed: unknown) =>
    page.request.post(`${home}api/v1/orders`, { data: { id: randomUUID(), deed } });
  await order({ open: {} });
  await page.waitForTimeout(2_000);
  const opened = Date.now();
  await order("skip");
  await expect.poll(() => asked.size, { intervals: [10] }).toBe(PLAYERS);
  const toPhones = Date.now() - opened;

  const sent: number[] = [];
  const answers = cookies.map(async (cookie, nth) => {
    await new Promise((resolve) => setTimeout(resolve, (nth * WITHIN) / PLAYERS));
    sent.push(Date.now());
    const body = JSON.stringify({ id: randomUUID(), wish: { text: "ABC"[nth % 3] } });
    const headers = { cookie, "content-type": "application/json" };
    return (await fetch(`${home}api/v1/play/deeds`, { method: "POST", headers, body })).status;
  });
  expect(new Set(await Promise.all(answers))).toEqual(new Set([200]));
  await expect.poll(() => screen.evaluate("shown.length"), { intervals: [1_000] }).toBe(PLAYERS);
  const shown: number[] = await screen.evaluate("shown");
  const waits = sent.map((at, nth) => shown[nth] - at);
  report("The stage", [
    [`A question reaches all ${PLAYERS} phones`, `${toPhones} ms`],
    ["From an answer to its frame on the screen", percentiles(waits)],
    ["The slowest answer", `${Math.max(...waits)} ms`],
  ]);
  await stop();
});
