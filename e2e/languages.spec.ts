import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { BINARY, expectAccessible, picture, serve, temporaryFolder } from "./fixtures.ts";

test("a visitor signs up, and consents, in their own language", async ({ page }) => {
  const [town, data] = [`${temporaryFolder()}/town`, temporaryFolder()];
  execFileSync(BINARY, ["new", town]);
  writeFileSync(`${data}/figurines.toml`, 'region = "DE"\ngateway.kind = "simulator"');
  const server = await serve(page, data, "--town", town);
  await page.goto(`${server.home}join`);
  await page.getByRole("radio", { name: "Deutsch" }).check();
  await expect(page.locator("html")).toHaveAttribute("lang", "de");
  const next = page.getByRole("button", { name: "Weiter" });
  await next.click();
  await page.getByLabel("Name", { exact: true }).fill("Jürgen");
  await expect(page.getByText("Das lesen die anderen")).toBeVisible();
  await next.click();
  await expect(page.getByRole("heading", { name: "Ein paar Fragen" })).toBeVisible();
  await next.click();
  await page.locator("input[type=tel]").fill("0151 23456789");
  await page.getByLabel("Ich möchte mitspielen").check();
  await expectAccessible(page);
  await picture(page, "join-german");
  await page.getByRole("button", { name: "Mitmachen" }).click();
  await expect(page.getByRole("heading", { name: "Schick uns jetzt diesen Code" })).toBeVisible();
  await server.stop();
});
