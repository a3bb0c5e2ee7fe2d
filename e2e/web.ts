import { createDecipheriv, createECDH, hkdfSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { type Server, serve, temporaryFolder } from "./fixtures.ts";

/** A town whose replies come at once, with a question at the mill. */
const TOWN = `
format = 2
town = { name = "Quickstep", language = "en" }

[[schedule]]
id = "quick"
lasts = "24h"
weights = { meeting = 0, dilemma = 0, mission = 0, quiet = 1 }
limits = { daily_texts = 1000 }
delays = { quiet = "200ms", welcome = "0s", reply = ["0s", "0s"], error_reply = ["0s", "0s"] }

[[destination]]
id = "green"
name = "the green"
entry = true

[[destination]]
id = "mill"
name = "the mill"

[[dilemma]]
id = "sack"
scopes = [{ at = "mill" }]
text = "A sack has split. Text A to sweep up, or B to leave it."
a = { text = "You sweep up." }
b = { text = "You leave it." }
default = { text = "The mice see to it." }
`;

export interface WebRun extends Server {
  home: string;
  data: string;
  post(path: string, data: object): Promise<Record<string, unknown>>;
  /** Staff write to the first player. */
  write(text: string): Promise<void>;
  /** Approves or declines whoever waits at the desk. */
  decide(verdict: "approve" | "decline"): Promise<void>;
  /** Signs Ada up, and gives the link on her card. */
  admit(): Promise<string>;
}

/** A run with no gateway, unless `settings` name one. `desk` is its admin. */
export async function webRun(desk: Page, settings = ""): Promise<WebRun> {
  const data = temporaryFolder();
  const town = `${temporaryFolder()}/town.toml`;
  writeFileSync(town, TOWN);
  writeFileSync(`${data}/figurines.toml`, settings);
  const server = await serve(desk, data, "--town", town);
  const api = `${server.home}api/v1/`;
  const get = async (path: string) => (await desk.request.get(api + path)).json();
  const post = async (path: string, data: object) =>
    (await desk.request.post(api + path, { data })).json();
  const decide = async (verdict: string): Promise<void> => {
    const id = (await get("today")).needs.find((it: { sign_up: string }) => it.sign_up).sign_up;
    const { registration } = (await get(`sign-ups?id=${id}`)).entry;
    await post(`sign-ups/${verdict}`, verdict === "approve" ? { id, registration } : { id });
  };
  return {
    ...server,
    data,
    post,
    decide,
    write: (text) =>
      post("orders", { id: crypto.randomUUID(), deed: { write: { to: { player: 1 }, text } } }),
    async admit(): Promise<string> {
      const [key, number] = [crypto.randomUUID(), "+447400123451"];
      const registration = { nickname: "Ada", description: "a beekeeper", consent: { play: true } };
      const progress = await post("sign-ups", { key, number, entry: { registration } });
      if (progress.unproved)
        await post("simulator", { id: key, number, text: progress.unproved.code });
      await decide("approve");
      return `${server.home}card/${key}/play`;
    },
  };
}

export interface PushService {
  url: string;
  /** What a browser would give for it. */
  subscription: { endpoint: string; keys: { p256dh: string; auth: string } };
  received: string[];
  close(): void;
}

/** It decrypts as RFC 8291 has it, and shares no code with the server. */
export async function pushService(): Promise<PushService> {
  const browser = createECDH("prime256v1");
  const [key, auth] = [browser.generateKeys(), randomBytes(16)];
  const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, bytes: number): Buffer =>
    Buffer.from(hkdfSync("sha256", secret, salt, info, bytes));
  const received: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const [salt, theirs, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const info = Buffer.concat([Buffer.from("WebPush: info\0"), key, theirs]);
    const secret = derive(browser.computeSecret(theirs), auth, info, 32);
    const cipher = createDecipheriv(
      "aes-128-gcm",
      derive(secret, salt, "Content-Encoding: aes128gcm\0", 16),
      derive(secret, salt, "Content-Encoding: nonce\0", 12),
    ).setAuthTag(sealed.subarray(-16));
    const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
    received.push(padded.subarray(0, padded.lastIndexOf(2)).toString());
    response.writeHead(201).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const keys = { p256dh: key.toString("base64url"), auth: auth.toString("base64url") };
  return {
    url,
    subscription: { endpoint: `${url}/ada`, keys },
    received,
    close: () => server.close(),
  };
}
