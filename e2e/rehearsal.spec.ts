import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { BINARY, expectAccessible, test } from "./fixtures.ts";

function rehearse(...args: string[]): Record<string, unknown> {
  const all = ["rehearse", "--players", "80", "--seed", "7", "--json", ...args];
  return JSON.parse(execFileSync(BINARY, all, { encoding: "utf8", maxBuffer: 1 << 26 }));
}

test("a rehearsal in WebAssembly finds just what two native ones do", async ({ page, demo }) => {
  const { price, bill, budget, endings, ...native } = rehearse();
  expect(rehearse().digest).toBe(native.digest);
  expect(native.texts_out).toBeGreaterThan(5_000);

  await page.goto(demo.author);
  const found = await page.evaluate(async () => {
    const get = async (path: string) => (await fetch(`/api/v1/${path}`)).json();
    const items: { key: string; item: object }[] = (await get("draft?since=0")).items;
    const jobs = [
      { bases: await get("bases") },
      { check: [items.map((it) => [it.key, it.item]), null] },
      { rehearse: { players: 80, seed: 7 } },
    ];
    const worker = new Worker("/assets/worker.js", { type: "module" });
    for (const job of jobs) worker.postMessage(JSON.stringify(job));
    return new Promise((resolve) =>
      worker.addEventListener(
        "message",
        ({ data }) => /^\{"(rehearsed|failed)/.test(data) && resolve(JSON.parse(data)),
      ),
    );
  });
  expect(found).toEqual({ rehearsed: native });
});

test("the report needs no other file, and is accessible", async ({ page }, info) => {
  const report = pathToFileURL(info.outputPath("report.html"));
  rehearse("--schedule", "demo", "--budget", "100", "--report", info.outputPath("report.html"));
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.goto(report.href);
  await expect(page.locator(".chart svg")).toHaveCount(14);
  await expect(page.getByRole("heading", { name: /^Choices, and what/ })).toBeVisible();
  await page.getByText(/, lurker$/).click();
  await expect(page.locator("details[open] li").first()).toContainText("Welcome to Low Marram");
  expect(fetched.filter((url) => !url.startsWith("data:"))).toEqual([report.href]);
  await expectAccessible(page);
});
