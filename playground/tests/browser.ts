/** The built page, served as `make playground` serves it, in headless Chromium. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";

import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

import { blank, type Draft } from "../page/draft.js";
import { toFragment } from "../page/link.js";

const folders = process.env.PATH?.split(delimiter) ?? [];
const executablePath =
  process.env.CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
assert.ok(executablePath, "these tests need chromium on PATH, or its path in CHROMIUM");

const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
const server = spawn(process.execPath, ["--import", "tsx", "tools/serve.ts", "0"]);
after(async () => {
  await browser.close();
  server.kill();
  // A process that still held these pipes would keep the tests from ending.
  server.stdout.destroy();
  server.stderr.destroy();
});
server.stderr.resume();
const [greeting] = await once(server.stdout, "data", { signal: AbortSignal.timeout(60_000) });
export const origin = String(/http:\S+/.exec(String(greeting)));

/** A test with a page of its own. It also fails if the page logs an error or asks another host for anything. */
export function pageTest(
  name: string,
  body: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
) {
  test(name, { timeout: 180_000 }, async () => {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
    try {
      await body(await context.newPage());
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

/** Opens an example by its id, or a draft through a link, and waits for the verdict. */
export async function open(page: Page, what: string | Partial<Draft>): Promise<void> {
  await page.goto("about:blank");
  await page.goto(origin + (typeof what === "string" ? `#${what}` : await toFragment({ ...blank, ...what })));
  await settled(page);
}

export async function settled(page: Page): Promise<void> {
  await page.locator('#results[aria-busy="false"]').waitFor();
}

/** Replaces an editor's text, as a paste over all of it does. */
export async function paste(
  page: Page,
  editor: "settings" | "manifests" | "old",
  text: string,
): Promise<void> {
  await page.locator(`#${editor} .cm-content`).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.activeElement?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  }, text);
}

export function texts(page: Page, selector: string): Promise<string[]> {
  return page.locator(selector).allTextContents();
}

export async function tally(page: Page): Promise<string> {
  await settled(page);
  return (await texts(page, "#tally .badge")).join(", ");
}
