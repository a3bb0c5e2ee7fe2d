import { get } from "node:http";
import type { Page } from "@playwright/test";

export function report(title: string, rows: string[][]): void {
  console.log(
    `\n| ${title} | |\n|---|---|\n${rows.map((row) => `| ${row.join(" | ")} |`).join("\n")}`,
  );
}

export function percentiles(millis: number[]): string {
  const sorted = millis.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(1);
  return `${at(0.5)} ms at the median, ${at(0.95)} ms at the 95th percentile`;
}

/** Gives a way to collect the time of each animation frame that drew something, since the last call. */
export async function timeFrames(page: Page): Promise<() => Promise<number[]>> {
  await page.addInitScript(() => {
    const [times, request, { save }] = [
      [] as number[],
      requestAnimationFrame,
      CanvasRenderingContext2D.prototype,
    ];
    let drew = false;
    CanvasRenderingContext2D.prototype.save = function () {
      drew = true;
      save.call(this);
    };
    window.requestAnimationFrame = (draw) =>
      request((now) => {
        const start = performance.now();
        drew = false;
        draw(now);
        if (drew) times.push(performance.now() - start);
      });
    Object.assign(window, { times });
  });
  return () => page.evaluate("times.splice(0)");
}

/** What these assets come to on the wire. */
export async function weigh(home: string, names: string[]): Promise<string> {
  let bytes = 0;
  for (const name of names) {
    const response = await new Promise<AsyncIterable<Buffer>>((resolve) =>
      get(`${home}assets/${name}`, { headers: { "accept-encoding": "br" } }, resolve),
    );
    for await (const chunk of response) bytes += chunk.length;
  }
  return `${Math.round(bytes / 1e3)} kB`;
}
