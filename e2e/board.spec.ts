import { expect, type Page } from "@playwright/test";
import { expectAccessible, pause, picture, test } from "./fixtures.ts";

type Point = { x: number; y: number };
type Path = { from: Point; to: Point };

const point = (x: number, y: number): Point => ({ x, y });
const SKEWED = [point(300, 100), point(1620, 100), point(1900, 1000), point(20, 1000)];
const TABLE = [point(0, 0), point(2000, 0), point(2000, 2000), point(0, 2000)];

/** The eight unknowns of a homography by Gauss-Jordan elimination, which is not how the product does it. */
function homography(from: Point[], to: Point[]): (at: Point) => Point {
  const rows = from.flatMap(({ x, y }, i) => [
    [x, y, 1, 0, 0, 0, -x * to[i].x, -y * to[i].x, to[i].x],
    [0, 0, 0, x, y, 1, -x * to[i].y, -y * to[i].y, to[i].y],
  ]);
  for (let column = 0; column < 8; column += 1) {
    rows.push(...rows.splice(column).sort((a, b) => Math.abs(b[column]) - Math.abs(a[column])));
    const pivot = rows[column].map((it) => it / rows[column][column]);
    rows.forEach((row, at) => {
      rows[at] = at === column ? pivot : row.map((it, i) => it - row[column] * pivot[i]);
    });
  }
  const [a, b, c, d, e, f, g, h] = rows.map((row) => row[8]);
  return ({ x, y }) =>
    point((a * x + b * y + c) / (g * x + h * y + 1), (d * x + e * y + f) / (g * x + h * y + 1));
}

/** How far from `to` the arrow-coloured pixel lies that is furthest along the way there. */
function tipError(board: Page, { from, to }: Path): Promise<number> {
  return board.locator("#life").evaluate(
    (canvas: HTMLCanvasElement, { from, to }) => {
      const [left, top, side] = [Math.round(to.x) - 5, Math.round(to.y) - 5, 11];
      const { data } = canvas.getContext("2d")?.getImageData(left, top, side, side) ?? { data: [] };
      let [furthest, error] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
      for (let at = 0; at < side * side; at += 1) {
        const [x, y] = [left + (at % side) + 0.5 - to.x, top + Math.floor(at / side) + 0.5 - to.y];
        const along = x * (to.x - from.x) + y * (to.y - from.y);
        const isGreen = data[4 * at + 1] > data[4 * at] + 60 && data[4 * at + 3] > 40;
        if (isGreen && along > furthest) [furthest, error] = [along, Math.hypot(x, y)];
      }
      return error;
    },
    { from, to },
  );
}

async function drag(board: Page, corner: number, to: Point): Promise<void> {
  await board.locator(`#pin-${corner}`).hover();
  await board.mouse.down();
  await board.mouse.move(to.x, to.y);
  await board.mouse.up();
}

test.use({ viewport: { width: 1920, height: 1080 } });

test("arrows land on their spots through a skewed, mirrored projector, and across a seam", async ({
  context,
  page: board,
  demo,
}) => {
  test.slow();
  const tablet = await context.newPage();
  await tablet.setViewportSize({ width: 1024, height: 768 });
  await tablet.goto(demo.operate);
  await tablet.getByRole("link", { name: "Board" }).click();
  await board.goto(demo.board);
  await expect(board.getByText(/on their way/)).toBeVisible();
  await picture(board, "board-living");
  const control = async () => (await tablet.request.get(`${demo.home}api/v1/board/control`)).json();
  const post = (path: string, data: object) =>
    tablet.request.post(`${demo.home}api/v1/board/${path}`, { data });

  await test.step("the clicker brings everyone on", async () => {
    await board.keyboard.press("F5");
    await expect(tablet.getByRole("heading", { name: /^Batch 1 of/ })).toBeVisible();
    // The projector may hear of the update after the tablet does, and has no batch to mark till then.
    await expect(board.getByText(/\b0 of \d+ moved/)).toBeVisible();
    const { batches } = (await control()).batch;
    for (const [key, batch] of [
      ["PageDown", 2],
      ["PageUp", 1],
    ] as const) {
      await pause(board);
      await board.keyboard.press(key);
      await expect(tablet.getByRole("heading", { name: `Batch ${batch} of` })).toBeVisible();
      const moved = new RegExp(`\\b${(await control()).batch.done} of \\d+ moved`);
      await expect(board.getByText(moved)).toBeVisible();
    }
    for (let batch = 0; batch < batches; batch += 1)
      await post("commands", { command: { mark_batch: { update: 1, batch, done: true } } });
    await tablet.getByRole("button", { name: "Finish", exact: true }).click();
    const { places } = await (await tablet.request.get(`${demo.home}api/v1/town`)).json();
    for (let player = 1; player <= 48; player += 1) {
      const deed = { move: { player, to: places[player].id } };
      await tablet.request.post(`${demo.home}api/v1/orders`, {
        data: { id: crypto.randomUUID(), deed },
      });
    }
    await tablet.getByRole("button", { name: "Start an update" }).click();
    await expect(tablet.getByRole("heading", { name: /^Batch 1 of/ })).toBeVisible();
    await expectAccessible(tablet);
    await picture(tablet, "board-control");
    await picture(board, "board-moves");
    await tablet.getByLabel("In a box").check();
    await tablet.getByLabel("Show the map").uncheck();
    await expect
      .poll(async () => (await control()).look)
      .toMatchObject({ map: false, labelling: "in_box" });
  });

  await test.step("calibrate", async () => {
    await board.keyboard.press("c");
    await drag(board, 0, point(1700, 900));
    await board.getByRole("button", { name: "Save" }).click();
    await expect(board.getByText("The corners cross.")).toBeVisible();
    for (const [corner, to] of SKEWED.entries()) await drag(board, corner, point(to.x - 11, to.y));
    for (const corner of SKEWED.keys()) {
      await board.locator(`#pin-${corner}`).press("Shift+ArrowRight");
      await board.locator(`#pin-${corner}`).press("ArrowRight");
    }
    await board.getByRole("button", { name: "Flip" }).click();
    await expectAccessible(board);
    await picture(board, "board-calibrating");
    await board.getByRole("button", { name: "Save" }).click();
    await expect(board.getByRole("button", { name: "Save" })).toBeHidden();
    await picture(board, "board-box");
  });

  const mirrored = homography(
    TABLE,
    [1, 0, 3, 2].map((at) => SKEWED[at]),
  );
  const worstTip = async (page: Page, lens: (at: Point) => Point, paths: Path[]) =>
    Math.max(
      ...(await Promise.all(
        paths.map(({ from, to }) => tipError(page, { from: lens(from), to: lens(to) })),
      )),
    );

  await test.step("after a reload, every tip is within 2 px", async () => {
    expect(mirrored(point(1000, 1000))).toEqual(
      point(expect.closeTo(960, 0) as never, expect.closeTo(471, 0) as never),
    );
    await board.reload();
    // One arrow at a time, so that none is taken for another.
    await post("commands", { command: { finish: { update: 2 } } });
    await post("look", { look: { map: false, arrows: "#00ff00", batch_size: 1 } });
    await post("commands", { command: { start: {} } });
    for (let batch = 0; batch < 20; batch += 2) {
      await post("commands", { command: { show: { update: 3, batch } } });
      const paths: Path[] = [(await control()).batch.moves[0].path];
      await expect.poll(() => worstTip(board, mirrored, paths)).toBeLessThan(2);
    }
  });

  await test.step("two projectors share an arrow", async () => {
    const half = [point(460, 40), point(1460, 40), point(1460, 1040), point(460, 1040)];
    let path: Path = { from: point(0, 0), to: point(0, 0) };
    for (let batch = 0; (path.from.x - 1000) * (path.to.x - 1000) > -10_000; batch += 1) {
      await post("commands", { command: { show: { update: 3, batch } } });
      path = (await control()).batch.moves[0].path;
      expect(batch).toBeLessThan(200);
    }
    const seam = point(
      1000,
      path.from.y + ((1000 - path.from.x) * (path.to.y - path.from.y)) / (path.to.x - path.from.x),
    );
    for (const [screen, first] of [
      ["west", 0],
      ["east", 2],
    ] as const) {
      const marks = [
        [first, 0],
        [first + 2, 0],
        [first + 2, 4],
        [first, 4],
      ];
      await post("calibration", {
        screen,
        calibration: { marks, pins: half, window: [1920, 1080], is_clipped: true },
      });
      await board.goto(`${demo.home}board?screen=${screen}`);
      const at = homography(
        marks.map(([x, y]) => point(500 * x, 500 * y)),
        half,
      )(seam);
      const lit = (x: number) =>
        board.locator("#life").evaluate(
          (canvas: HTMLCanvasElement, [x, y]) =>
            canvas
              .getContext("2d")
              ?.getImageData(x, y - 2, 1, 5)
              .data.some((it) => it > 0),
          [x, Math.round(at.y)],
        );
      const [inside, outside] = first === 0 ? [1459, 1461] : [460, 458];
      await expect.poll(() => lit(inside)).toBe(true);
      expect(await lit(outside)).toBe(false);
    }
  });

  await test.step("a changed window gives a warning, and no arrows", async () => {
    await board.setViewportSize({ width: 1280, height: 720 });
    await expect(board.getByText("calibrated at 1920 × 1080")).toBeVisible();
    expect(
      await board
        .locator("#life")
        .evaluate((it: HTMLCanvasElement) =>
          it.getContext("2d")?.getImageData(0, 0, it.width, it.height).data.some(Boolean),
        ),
    ).toBe(false);
    await board.setViewportSize({ width: 1920, height: 1080 });
  });

  await test.step("the spotlight and the audit", async () => {
    await post("commands", { command: { finish: { update: 3 } } });
    await post("look", { look: {} });
    await board.goto(`${demo.home}board?screen=wall`);
    await tablet.getByLabel("Where is this figurine?").fill("7");
    await tablet.getByRole("button", { name: /^7 / }).click();
    await expect(tablet.getByText(/It is lit on the table|is not on the table/)).toBeVisible();
    await picture(board, "board-spotlight");
    await tablet.getByLabel("Who should be standing at").selectOption("Station");
    await tablet.getByRole("button", { name: "Audit" }).click();
    await expect(tablet.getByText(/should be standing at Station\./)).toBeVisible();
    await expectAccessible(tablet);
    await picture(board, "board-audit");
  });
});

test("a display is kept awake, fills the screen at a click, and hides the cursor", async ({
  context,
  page,
  demo,
}) => {
  await context.grantPermissions(["screen-wake-lock"]);
  await page.addInitScript(() => {
    const request = navigator.wakeLock.request.bind(navigator.wakeLock);
    navigator.wakeLock.request = async () => {
      const lock = await request();
      Object.assign(window, { lock });
      return lock;
    };
  });
  for (const display of [demo.board, demo.spectate]) {
    await page.goto(display);
    await expect.poll(() => page.evaluate("window.lock?.released")).toBe(false);
    await page.mouse.click(900, 500);
    await expect.poll(() => page.evaluate(() => document.fullscreenElement !== null)).toBe(true);
    await expect(page.locator("body")).toHaveCSS("cursor", "none");
  }
});

test("the spectator screen shows the town's texts, and an operator takes one off at once", async ({
  context,
  page,
  demo,
}) => {
  await page.goto(demo.spectate);
  await expect(page.getByRole("listitem").nth(3)).toBeAttached();
  await picture(page, "spectate");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expectAccessible(page);
  const tablet = await context.newPage();
  await tablet.goto(demo.operate);
  await tablet.getByRole("link", { name: "Screen" }).click();
  await tablet.getByLabel("Approve every line first").click();
  await expect(page.getByText("The town is quiet.")).toBeVisible();
  // Rows keep their places, but more may be added below, so the last is held by its number.
  const lines = tablet.getByRole("main").getByRole("listitem");
  await expect(lines.first()).toBeVisible();
  const line = lines.nth((await lines.count()) - 1);
  await line.getByRole("button", { name: "Show" }).click();
  await expect(page.locator(".words")).toHaveText([await line.locator(".what span").innerText()]);
  await line.getByRole("button", { name: "Hide" }).click();
  await expect(page.locator(".words")).toHaveCount(0);
});
