import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { BINARY, expectAccessible, test } from "./fixtures.ts";

function tomlFiles(folder: string): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".toml"),
  );
  return Object.fromEntries(names.map((name) => [name, readFileSync(`${folder}/${name}`, "utf8")]));
}

function rehearse(...args: string[]): Record<string, unknown> {
  const all = ["rehearse", "--players", "80", "--seed", "7", "--json", ...args];
  return JSON.parse(execFileSync(BINARY, all, { encoding: "utf8", maxBuffer: 1 << 26 }));
}

test("a rehearsal in WebAssembly finds just what two native ones do", async ({ page, demo }) => {
  const { price, bill, budget, ...native } = rehearse();
  expect(rehearse().digest).toBe(native.digest);
  expect(native.texts_out).toBeGreaterThan(5_000);

  await page.goto(`${demo.home}healthz`);
  const request = {
    town: tomlFiles("../content/low-marram"),
    bases: tomlFiles("../content/base"),
    plan: { players: 80, seed: 7 },
  };
  const answer = await page.evaluate((request) => {
    const worker = new Worker("/assets/rehearsal-worker.js", { type: "module" });
    worker.postMessage(request);
    return new Promise((resolve) =>
      worker.addEventListener("message", ({ data }) => resolve(data)),
    );
  }, request);
  expect(answer).toEqual({ findings: native });
});

test("the report needs no other file, and is accessible", async ({ page }, info) => {
  const report = pathToFileURL(info.outputPath("report.html"));
  rehearse("--schedule", "demo", "--budget", "100", "--report", info.outputPath("report.html"));
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.goto(report.href);
  await expect(page.locator(".chart svg")).toHaveCount(9);
  await page.getByText(/, lurker$/).click();
  await expect(page.locator("details[open] li").first()).toContainText("Welcome to Low Marram");
  expect(fetched.filter((url) => !url.startsWith("data:"))).toEqual([report.href]);
  await expectAccessible(page);
});
