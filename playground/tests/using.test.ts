/** Links, edits, the keyboard, small screens and themes. */

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

import type { Page } from "playwright-core";

import { toFragment } from "../page/link.js";
import { open, origin, pageTest, paste, settled, tally, texts } from "./browser.js";
import { all, example, jobs } from "./inputs.js";

pageTest(
  "a shared link holds the whole draft in its fragment",
  async (page) => {
    await open(page, "pods");
    await page.getByLabel("User").fill("zoë 🌊");
    await settled(page);
    const shown = () => texts(page, "#reports, #command, #settings .cm-line");
    const before = await shown();
    await page.getByRole("button", { name: "Share" }).click();
    await page.getByRole("button", { name: "Copy link" }).click();
    await page.getByText("Copied.").waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    assert.ok(link.startsWith(`${origin}#share=`));

    page = await page.context().newPage();
    await page.goto(link);
    await settled(page);
    assert.deepEqual(await shown(), before);
    assert.equal(page.url(), link);
    await page.getByLabel("User").fill("other");
    await page.waitForURL(`${origin}#shared`);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest("a bad link is reported, and the page still works", async (page) => {
  const packed = (text: string) => `#share=${gzipSync(text).toString("base64url")}`;
  const links: [string, RegExp][] = [
    [(await toFragment(example("pods"))).slice(0, -12), /cut short/],
    ["#shared", /holds no draft/],
    ["#share=%%%", /damaged/],
    [packed("null"), /damaged/],
    [packed('{"manifests": 1}'), /damaged/],
    [packed('{"operation": "patch"}'), /damaged/],
    [packed(" ".repeat(9 << 20)), /more than 8 MiB/],
  ];
  for (const [fragment, cause] of links) {
    await page.goto("about:blank");
    await page.goto(origin + fragment);
    assert.equal(await tally(page), "1 denied, 1 changed");
    assert.match((await texts(page, "#alert")).join(), cause);
  }
});

pageTest("edits outlast another example and a reload, until they are reset", async (page) => {
  await open(page, "devices");
  await paste(page, "manifests", jobs(3));
  await page.getByRole("link", { name: "Pods" }).click();
  await page.locator("#pod-statuses").waitFor();
  await page.goBack();
  await page.reload();
  assert.equal(await tally(page), "3 accepted");

  await page.getByRole("button", { name: "Reset" }).click();
  assert.equal(await tally(page), "1 denied, 1 changed");
  await page.locator("#manifests .cm-content").press("ControlOrMeta+z");
  assert.equal(await tally(page), "3 accepted");
});

pageTest("Tab reaches every control, and leaves every editor", async (page) => {
  await open(page, "devices");
  const name = () => {
    const { id, ariaLabel, textContent } = document.activeElement ?? document.body;
    return id || ariaLabel || textContent;
  };
  const tabs = [...all.map(({ title }) => title), "Your own"];
  const fields = ["operation", "namespace", "user", "groups", "now"];
  for (const expected of ["skip", ...tabs, "theme", "share", "Settings", ...fields, "Manifests"]) {
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(name), expected);
  }
  await page.locator("#skip").press("Enter");
  assert.equal(await page.evaluate(name), "results");
  await page.locator(".finding .place").press("Enter");
  assert.equal(await page.evaluate(name), "Manifests");
});

pageTest("the settings editor suggests keys and values", async (page) => {
  await open(page, "own");
  assert.deepEqual(await texts(page, "#tally, .notice.error:not([hidden])"), ["No objects"]);
  const cases = {
    "podRules:\n  - name: a\n    match:\n      fai": "failing",
    "podRules:\n- operations: [delete, ev": "evict",
    "spec:\n  settings:\n    crdApproval:\n      unapproved: de": "deny",
  };
  for (const [text, suggestion] of Object.entries(cases)) {
    await paste(page, "settings", text);
    await page.keyboard.press("Control+Space");
    await page.locator(".cm-tooltip-autocomplete").getByText(suggestion, { exact: true }).waitFor();
  }
});

pageTest(
  "nothing sticks out of a phone's screen, and the verdict is a tap away",
  async (page) => {
    for (const { id } of all) {
      await open(page, id);
      const edges = await page
        .locator("html, .panel, .report, .table, input, select, nav a")
        .evaluateAll((all) => all.map((element) => element.getBoundingClientRect().right));
      assert.equal(
        Math.max(...edges, await page.evaluate(() => document.documentElement.scrollWidth)),
        320,
        id,
      );
    }
    await page.locator("#dock").tap();
    const box = await page.locator("#tally").boundingBox();
    assert.ok(box && box.y >= 0 && box.y < 640);
  },
  { viewport: { width: 320, height: 640 }, hasTouch: true },
);

async function isDark(page: Page): Promise<boolean> {
  const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  return Number(/\d+/.exec(colour)) < 128;
}

pageTest("the theme follows the system, unless one is chosen", async (page) => {
  await open(page, "devices");
  assert.equal(await isDark(page), false);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(page), true);
  await page.getByLabel("Theme").selectOption("light");
  await page.reload();
  await settled(page);
  assert.equal(await isDark(page), false);
});
