import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** The browser that `CHROMIUM` names, or else the first on the PATH. */
function chromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
}

export default defineConfig({
  workers: 1,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  // The benchmarks print their own tables.
  ...(process.env.FIGURINES_BENCH
    ? { testMatch: "*.bench.ts", reporter: "dot", timeout: 900_000 }
    : { reporter: "list" }),
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: chromium() },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
  },
});
