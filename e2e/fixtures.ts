import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

// Each server and folder is cleared up on exit.
process.setMaxListeners(0);

export const BINARY = process.env.FIGURINES_BINARY ?? "../target/debug/figurines";

export interface Server {
  /** The first line that it printed. */
  greeting: string;
  nextLine(): Promise<string>;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export const start = (...args: string[]): Promise<Server> => startWith({}, args);

export async function startWith(variables: NodeJS.ProcessEnv, args: string[]): Promise<Server> {
  const env = { ...process.env, ...variables };
  const child: ChildProcess = spawn(BINARY, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const lines = createInterface({ input: child.stdout as NodeJS.ReadableStream })[
    Symbol.asyncIterator
  ]();
  const nextLine = async (): Promise<string> => {
    const { value, done } = await lines.next();
    if (done) throw new Error(`figurines ${args.join(" ")} has stopped`);
    return value;
  };
  process.once("exit", () => child.kill("SIGKILL"));
  return {
    greeting: await nextLine(),
    nextLine,
    async stop(signal = "SIGTERM"): Promise<void> {
      child.kill(signal);
      await exited;
    },
  };
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(`${tmpdir()}/figurines-`);
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a real run, and signs `page` in as its first admin. */
export async function serve(
  page: Page,
  data: string,
  ...args: string[]
): Promise<Server & { home: string }> {
  const server = await start("serve", "--data", data, "--listen", "127.0.0.1:0", ...args);
  await page.goto((await server.nextLine()).split(" ").at(-1) ?? "");
  await page.getByLabel("Password").fill("three wet donkeys");
  await page.getByRole("button", { name: "Start" }).click();
  await page.waitForURL(/\/operate(\/set-up)?$/);
  return { ...server, home: server.greeting.split(" ").at(-1) ?? "" };
}

interface Links {
  home: string;
  play: string;
  join: string;
  operate: string;
  author: string;
  board: string;
  spectate: string;
}

export const test = base.extend<{ demo: Links; town: string | undefined }>({
  town: [undefined, { option: true }],
  demo: async ({ context, town }, use) => {
    const chosen = town ? ["--town", town] : [];
    const server = await start("demo", "--listen", "127.0.0.1:0", "--json", ...chosen);
    const links: Links = JSON.parse(server.greeting);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("request", (request) => {
      if (!request.url().startsWith(links.home)) faults.push(`fetched ${request.url()}`);
    });
    await use(links);
    // A page that is still loading as the server stops is at no fault.
    const whileServing = [...faults];
    await server.stop();
    expect(whileServing).toEqual([]);
  },
});

export async function join(page: Page, name: string): Promise<void> {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByRole("button", { name: /^Go to / }).click();
}

export async function send(page: Page, text: string): Promise<void> {
  await page.getByLabel("Your text").fill(text);
  await page.getByLabel("Your text").press("Enter");
}

export function received(page: Page, words: string | RegExp): Locator {
  return page.locator(".from-town").filter({ hasText: words }).first();
}

export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page })
    .withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"])
    .analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
}

/** Leaves a screenshot in the folder that `FIGURINES_PICTURES` names, if it names one. */
export async function picture(page: Page, name: string): Promise<void> {
  const folder = process.env.FIGURINES_PICTURES;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png` });
}

/** A second press on the same spot within half a second would be dropped, as a double tap. */
export const pause = (page: Page): Promise<void> => page.waitForTimeout(550);

let lastTapped: string | RegExp = "";

export async function tap(page: Page, name: string | RegExp): Promise<void> {
  if (name === lastTapped) await pause(page);
  lastTapped = name;
  const [button, link] = [
    page.getByRole("button", { name, exact: true }),
    page.getByRole("link", { name, exact: true }),
  ];
  return button.or(link).first().tap();
}

/** Waits for a page to settle, and holds it to axe, to its width, and to the size of a finger. */
export async function look(page: Page, heading: string | RegExp): Promise<void> {
  await expect(page.getByRole("heading", { name: heading }).first()).toBeVisible();
  await expect(page.getByText("Loading…")).toHaveCount(0);
  await expectAccessible(page);
  const faults = await page.evaluate(() => {
    const targets = [...document.querySelectorAll("button, .button, nav a, summary, select")];
    const small = targets.filter(
      (it) => it.checkVisibility() && it.getBoundingClientRect().height < 43.5,
    );
    return [document.documentElement.scrollWidth - innerWidth, ...small.map((it) => it.outerHTML)];
  });
  expect(faults).toEqual([0]);
  await picture(page, `${page.viewportSize()?.width}-${String(heading).replace(/\W/g, "")}`);
}

/** How many have answered the question that is on a stage. */
export async function answers(page: Page): Promise<number> {
  const counts = await page.locator(".answers b").allInnerTexts();
  return counts.reduce((sum, it) => sum + Number(it), 0);
}
