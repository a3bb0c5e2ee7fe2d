import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import { BINARY, serve, temporaryFolder } from "./fixtures.ts";

export const side = (page: Page): Locator => page.getByRole("complementary");
export const field = (page: Page, label: string): Locator =>
  side(page).getByLabel(label, { exact: true });
export const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).last().click();
export const turnTo = (page: Page, name: string): Promise<void> =>
  page.getByRole("radio", { name, exact: true }).check();

/** Starts a run of a new town that never closes, and opens its studio. */
export async function openStarter(page: Page): ReturnType<typeof serve> {
  const [town, data] = [`${temporaryFolder()}/town`, temporaryFolder()];
  execFileSync(BINARY, ["new", town]);
  writeFileSync(
    `${data}/figurines.toml`,
    'demo = true\nseed = 1\n[calendar]\ndays = 2\nopens = "00:00"\ncloses = "00:00"',
  );
  const server = await serve(page, data, "--town", town);
  await page.getByRole("link", { name: "Studio" }).click();
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
  return server;
}

export async function list(page: Page, kind: string): Promise<void> {
  await turnTo(page, "Content");
  await page.getByRole("navigation").getByRole("button", { name: kind, exact: true }).click();
}

export async function add(page: Page, kind: string, name: string): Promise<void> {
  await list(page, kind);
  await page.getByLabel(/^(The name of a new one|A new code word)$/).fill(name);
  await page.getByRole("main").getByRole("button", { name: "Add", exact: true }).click();
  await expect(side(page).getByRole("heading", { name })).toBeVisible();
}

export async function publish(page: Page): Promise<void> {
  await turnTo(page, "Publish");
  await press(page, "Publish…");
  await press(page, "Publish");
  await expect(page.getByText("Published. Players have it now.")).toBeVisible();
}
