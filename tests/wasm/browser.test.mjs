// The engine and the page in headless Chromium, with playwright-core on NODE_PATH. CHROMIUM is the
// browser's path, and SCREENSHOTS may name a folder.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import { after, test } from "node:test";
import { converse, FOLDER } from "./session.mjs";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const MARKUP = "<img src=x onerror=alert(1)>";
const GAME = `先手：${MARKUP}\n1 ７六歩(77)\n2 ３四歩(33)\n3 ３三角成(88)\n4 同　角(22)\n5 投了\n`;
/** `▲７六歩` in Shift_JIS. */
const SAVED = Buffer.from("81a38256985a95e00d0a", "hex");

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu"],
});
after(() => browser.close());

/** The folder's page, from a static server. It must ask nothing of any other, and log nothing. */
async function open(t, options, headers) {
  const server = http.createServer(({ url }, response) => {
    fs.readFile(path.join(FOLDER, url), (error, contents) => {
      const type = TYPES[path.extname(url)] ?? "application/octet-stream";
      response.writeHead(error ? 404 : 200, { "Content-Type": type, ...headers }).end(contents);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const [page, faults] = [await browser.newPage(options), []];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => faults.push(message.text()));
  page.on(
    "request",
    (request) => new URL(request.url()).origin === origin || faults.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    server.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${origin}/index.html`);
  return page;
}

for (const [name, headers, note] of [
  ["one thread on a plain page", {}, /^info string Threads is 2, but .* 1\nreadyok$/],
  ["two threads on an isolated page", ISOLATION, /^readyok$/],
]) {
  test(`stop is heard with ${name}`, async (t) => {
    const page = await open(t, {}, headers);
    await page.addScriptTag({ content: converse.toString() });
    const [ready, searched] = await page.evaluate(async () => {
      const ask = converse(await (await import("./hisshi.js")).default());
      const ready = await ask("setoption name Threads value 2\nisready", "readyok");
      await ask("setoption name PvInterval value 0\ngo infinite", "info depth 12 ");
      return [ready, await ask("stop")];
    });
    assert.match(ready.join("\n"), note);
    assert.match(searched.at(-1), /^bestmove \d[a-i]\d[a-i]/);
  });
}

for (const options of [
  { viewport: { width: 1200, height: 750 }, locale: "en-GB" },
  { viewport: { width: 390, height: 720 }, locale: "ja-JP", isMobile: true, hasTouch: true },
]) {
  const [{ width }, isJapanese] = [options.viewport, options.locale === "ja-JP"];
  test(`the page reviews and solves at a width of ${width}`, async (t) => {
    const page = await open(t, options);
    async function look(name) {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      const folder = process.env.SCREENSHOTS;
      if (folder) await page.screenshot({ path: `${folder}/${width}-${name}.png` });
    }
    async function enter(text, button) {
      await page.fill("#games", text);
      await page.click(button);
    }
    assert.equal(await page.innerText("#review"), isJapanese ? "棋譜を解析" : "Review the game");

    await enter(`startpos moves ${"2h3h 8b7b 3h2h 7b8b ".repeat(200)}`, "#review");
    await page.waitForSelector("#progress[value]");
    await look("busy");
    await page.click("#stop");
    await page.waitForSelector("#progress", { state: "hidden" });
    assert.equal(await page.innerText("#error"), "");

    await enter("startpos moves 7g7e", "#review");
    assert.match(await page.innerText("#error:not(:empty)"), /7g7e/);

    await enter(GAME, "#review");
    const review = page.frameLocator("iframe");
    if (options.isMobile) await review.locator("[data-tab=worst]").click();
    await review.locator("#worst button").first().click();
    assert.match(await review.locator("#moves [aria-current]").innerText(), /３三角成|B-3c\+/);
    assert.ok((await review.locator("#title").innerText()).includes(MARKUP));
    await look("review");
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    assert.match(fs.readFileSync(await download.path(), "utf8"), /<title>Hisshi review/);
    await page.click("#another");

    await page.setInputFiles("#file", { name: "game.ki2", mimeType: "text/plain", buffer: SAVED });
    await page.click("#review");
    assert.match(await review.locator("#moves").innerText(), /７六歩|P-7f/);
    await page.click("#another");

    await enter("3sks3/9/4S4/9/9/8B/9/9/9 b S2rb4g4n4l18p 1", "#solve");
    assert.match(await page.innerText("#solutions p"), isJapanese ? /3 ?手詰/ : /Mate in 3/);
    await page.click("#solutions button >> nth=1");
    assert.equal(await page.textContent('#solutions [data-square="5b"]'), isJapanese ? "馬" : "+B");
    await look("mate");
  });
}
