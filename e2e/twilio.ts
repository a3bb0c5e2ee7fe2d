import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";

export const ACCOUNT = { sid: "AC1", token: "a-token-for-tests", from: "+447700900000" };

export interface Twilio {
  url: string;
  /** Waits for a text to this number, and gives its words. */
  sentTo(number: string, words: RegExp): Promise<string>;
  textFrom(number: string, words: string): Promise<void>;
}

/** A local server that keeps Twilio's contract, with a number whose texts go to `site`. */
export async function mockTwilio(site: string): Promise<Twilio> {
  const webhook = `${site}/sms/twilio`;
  const sent: URLSearchParams[] = [];
  const server = createServer(async (request, response) => {
    const answer = (status: number, body: object): unknown =>
      response.writeHead(status).end(JSON.stringify(body));
    if (request.headers.authorization !== `Basic ${btoa(`${ACCOUNT.sid}:${ACCOUNT.token}`)}`) {
      answer(401, { code: 20003 });
    } else if (request.method === "POST") {
      sent.push(new URLSearchParams(await text(request)));
      answer(201, { sid: "SM1", status: "queued" });
    } else {
      const number = { phone_number: ACCOUNT.from, sms_url: webhook };
      answer(200, { status: "active", incoming_phone_numbers: [number], messages: [] });
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async sentTo(number, words): Promise<string> {
      const find = (): number =>
        sent.findIndex((it) => it.get("To") === number && words.test(it.get("Body") ?? ""));
      await expect.poll(find, { message: `${words} to ${number}`, timeout: 30_000 }).not.toBe(-1);
      return sent.splice(find(), 1)[0]?.get("Body") ?? "";
    },
    async textFrom(number, words): Promise<void> {
      const fields = { Body: words, From: number, MessageSid: randomUUID() };
      const signed = webhook + Object.entries(fields).flat().join("");
      const signature = createHmac("sha1", ACCOUNT.token).update(signed).digest("base64");
      const headers = { "x-twilio-signature": signature };
      const body = new URLSearchParams(fields);
      expect((await fetch(webhook, { method: "POST", headers, body })).status).toBe(200);
    },
  };
}
