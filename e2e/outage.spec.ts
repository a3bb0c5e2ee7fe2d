import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { expect, test } from "@playwright/test";
import { join, received, send, start } from "./fixtures.ts";

test("the phone and the board come back by themselves, and a text typed meanwhile goes once", async ({
  page,
}) => {
  const data = mkdtempSync(joinPath(tmpdir(), "figurines-"));
  writeFileSync(joinPath(data, "figurines.toml"), 'schedule = "demo"\ndemo = true');
  let server = await start("serve", "--data", data, "--listen", "127.0.0.1:0");
  try {
    const home = new URL(server.greeting.split(" ").at(-1) ?? "");
    await page.goto(home.href);
    await join(page, "Ada");
    await expect(received(page, "Welcome")).toBeVisible();
    const board = page.frameLocator("iframe");
    await expect(board.getByText("1 in town")).toBeAttached();

    await server.stop("SIGKILL");
    await expect(page.getByText("No signal.")).toBeVisible();
    await expect(board.getByText("Out of date.")).toBeVisible();
    await send(page, "go pier");
    await expect(page.locator(".unsent")).toBeVisible();

    server = await start("serve", "--data", data, "--listen", home.host);
    await expect(board.getByText(/^Ada: .* to Pier$/)).toBeAttached();
    await expect(page.locator(".from-you")).toHaveText(["You: go pier"]);
    await expect(page.getByText("No signal.")).toBeHidden();
  } finally {
    await server.stop();
    rmSync(data, { recursive: true });
  }
});
