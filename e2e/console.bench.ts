import { execFileSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { BINARY, picture, serve, temporaryFolder } from "./fixtures.ts";
import { report } from "./measures.ts";

test("the console, on a finished run of 1,000 players", async ({ page }) => {
  const data = temporaryFolder();
  execFileSync(BINARY, ["rehearse", "--players", "1000", "--json", "--data", data], {
    maxBuffer: 1e8,
  });
  const { home, stop } = await serve(page, data);
  await page.setViewportSize({ width: 1024, height: 768 });
  const help = await page.getByRole("link", { name: /^Help/ }).first().getAttribute("href");
  const rows: string[][] = [];
  for (const path of [
    "",
    "/board",
    "/screen",
    "/players",
    "/players/1",
    "/write",
    "/pacing",
    "/figures",
    "/staff",
  ]
    .map((it) => `/operate${it}`)
    .concat(help ?? "", "/report")) {
    const start = performance.now();
    await page.goto(new URL(path, home).href);
    await page.waitForFunction(
      () => document.querySelector("h1") && !document.querySelector(".waiting"),
    );
    rows.push([path, `${Math.round(performance.now() - start)} ms`]);
    await picture(page, `month${path.replaceAll("/", "-")}`);
  }
  expect(rows).toHaveLength(11);
  report("From asking for a page until it is usable", rows);
  await stop();
});
