import { expect, type WebSocketRoute } from "@playwright/test";
import { test } from "./fixtures.ts";
import { percentiles, report, timeFrames, weigh } from "./measures.ts";

declare const memory: WebAssembly.Memory;

test("the projector", async ({ context, page, demo }) => {
  await context.request.get(demo.board);
  const get = async (path: string) =>
    (await context.request.get(`${demo.home}api/v1/${path}`)).json();
  const [town, view] = [await get("town"), await get("board")];
  const places: string[] = town.places.map((it: { id: string }) => it.id);
  const spot = (seed: number) => ({
    x: 100 + ((seed * 7919) % 1800),
    y: 100 + ((seed * 104_729) % 1801),
  });
  const pins = [
    [300, 100],
    [1620, 100],
    [1900, 1000],
    [20, 1000],
  ].map(([x, y]) => ({ x, y }));
  const living = (turn: number) => ({
    ...view,
    calibration: {
      marks: [
        [0, 0],
        [4, 0],
        [4, 4],
        [0, 4],
      ],
      pins,
      window: [1920, 1080],
      is_clipped: true,
    },
    crowds: places.map((at) => ({ at, players: 20, incapacitated: turn % 3 })),
    travellers: Array.from({ length: 20 }, (_, nth) => turn + nth).map((player) => ({
      player,
      name: "Abeleenno",
      from: places[player % 50],
      to: places[(player * 7 + 3) % 50],
    })),
  });
  const batch = (update: number) => ({
    ...living(0),
    batch: {
      update,
      batch: 0,
      batches: 25,
      edge: "south",
      done: 0,
      total: 300,
      moves: Array.from({ length: 12 }, (_, nth) => 24 * update + nth).map((player) => ({
        figurine: { player, name: "Abeleenno", description: "", model: null },
        from: places[0],
        to: places[1],
        path: { from: spot(player), to: spot(player + 12) },
        is_done: false,
      })),
    },
  });

  // The page is fed its views directly, so that a thousand updates take seconds.
  let socket: WebSocketRoute | undefined;
  await page.routeWebSocket(/live/, (route) => {
    socket = route;
    route.send(JSON.stringify({ town }));
  });
  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = async (...args) => {
      const made = await instantiate(...args);
      Object.assign(window, { memory: made.instance.exports.memory });
      return made;
    };
  });
  const frames = await timeFrames(page);
  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.goto(`${demo.home}board`);
  await expect.poll(() => socket).toBeDefined();
  const play = async (
    views: (nth: number) => object,
    from: number,
    count: number,
    pause: number,
  ) => {
    for (let nth = from; nth < from + count; nth += 1) {
      socket?.send(JSON.stringify({ board: views(nth) }));
      await page.waitForTimeout(pause);
    }
    return percentiles(await frames());
  };
  const session = await context.newCDPSession(page);
  const used = async () => {
    await session.send("HeapProfiler.collectGarbage");
    const bytes =
      (await session.send("Runtime.getHeapUsage")).usedSize +
      (await page.evaluate(() => memory.buffer.byteLength));
    return `${(bytes / 1e6).toFixed(2)} MB`;
  };
  await play(living, 0, 4, 250);
  const rows = [
    ["A frame of the living view", await play(living, 4, 40, 250)],
    ["A frame of a batch coming up", await play(batch, 1, 25, 600)],
  ];
  await play(batch, 100, 200, 17);
  const before = await used();
  await play(batch, 300, 1_000, 17);
  report("The projector, at 1920 × 1080", [
    ...rows,
    ["Memory, before and after 1,000 updates", `${before} and ${await used()}`],
    ["The bundle, after Brotli", await weigh(demo.home, ["board.js", "board_bg.wasm"])],
  ]);
});
