// Tries a review's page in headless Chromium, at the sizes of a desktop and a phone.
// Usage: node page.cjs HISSHI CHROMIUM [FOLDER FOR SCREENSHOTS], with playwright-core on NODE_PATH.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [hisshi, executablePath, screenshots] = process.argv.slice(2);
const MARKUP = `</script><img src=x>"'&amp;<!--`;
const GAMES = `\
先手：${MARKUP}
後手：${"long".repeat(30)}
棋戦：${MARKUP}
手合割：平手
1 ７六歩(77)
*${MARKUP}\u2028next
2 ３四歩(33)
3 ３三角成(88)
** -480 #80
${"*A long comment.\n".repeat(20)}\
4 同　角(22)
5 投了
#KIF version=2.0
後手の持駒：金
+---------------------------+
| ・ ・ ・ ・v玉 ・ ・ ・ ・|一
${[..."二三四五六"].map((rank) => `|${" ・".repeat(9)}|${rank}`).join("\n")}
| ・ ・ ・ ・v歩 ・ ・ ・ ・|七
| ・ ・ ・ ・ ・ ・ ・ ・ ・|八
| ・ ・ ・ ・ 玉 ・ ・ ・ ・|九
+---------------------------+
後手番
1 ５二玉(51)
#KIF version=2.0
手合割：二枚落ち
`;

function writePage(folder) {
  const [record, page] = ["games.kifu", "page.html"].map((name) => path.join(folder, name));
  fs.writeFileSync(record, GAMES);
  const quickly = ["--lang", "en", "--nodes", "3000", "--option", "EvalFile=<material>"];
  execFileSync(hisshi, ["review", record, "--html", page, ...quickly], { stdio: "pipe" });
  return pathToFileURL(page).href;
}

/** The page, with the helpers that the checks share. */
async function open(browser, url, options) {
  const page = await browser.newPage({ ...options, offline: true });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(url);
  const text = (selector) => page.textContent(selector);
  const { width, height } = options.viewport;
  return {
    page,
    faults,
    text,
    key: (key) => page.keyboard.press(key),
    count: (selector) => page.locator(selector).count(),
    press: (selector, where) => page[options.hasTouch ? "tap" : "click"](selector, where),
    expectMove: async (move) => assert.match(await text("#moves [aria-current]"), move),
    shoot: (name) =>
      screenshots && page.screenshot({ path: `${screenshots}/${width}-${name}.png` }),
    async expectOnScreen(...selectors) {
      for (const selector of selectors) {
        const box = await page.locator(selector).boundingBox();
        assert.ok(box.y >= 0 && box.y + box.height <= height, `${selector} at ${width}`);
      }
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    },
  };
}

async function checkText({ page, text, key, count, expectMove }) {
  assert.ok((await page.title()).includes(MARKUP) && (await text("#summary")).includes(MARKUP));
  assert.equal(await count("[data-square]"), 40);
  await key("ArrowRight");
  await expectMove(/７六歩/);
  assert.equal(await text(".comments"), `${MARKUP}\u2028next`);
  assert.equal(await count("img"), 0);
}

async function checkMistake({ page, text, key, count, press, expectMove, expectOnScreen, shoot }) {
  assert.match(await text("#worst [data-side='0'] button"), /３三角成 \?\?−\d+%/);
  await press("#worst [data-side='0'] button");
  await expectMove(/３三角成 \?\?/);
  await expectOnScreen("#board", ".verdict", ".line.better");
  await shoot("mistake");
  assert.deepEqual([await text("[data-square='8h']"), await count(".arrow")], ["角", 2]);
  const origin = (await page.getAttribute(".arrow.better", "data-move")).slice(0, 2);
  assert.equal(await count(`[data-square='${origin}']`), 1);
  assert.ok(await page.$eval("#note", (note) => note.scrollHeight <= note.clientHeight));
  assert.ok(!(await page.innerText("#note")).includes("#80"));
  assert.match(await text("#note details"), /\* -480 #80/);
  await press("#next");
  assert.deepEqual([await text("[data-square='3c']"), await count(".arrow")], ["馬", 0]);
  await press("#next");
  assert.equal(await text("[data-hand='1'] .held"), "角");
  await key("End");
  await expectMove(/resignation/);
  await press("#moves [data-mark=blunder]");
  await expectOnScreen("#board", ".verdict", ".line.better");
}

async function checkVariation({ page, key, count, press, expectMove, expectOnScreen, shoot }) {
  assert.ok(!(await page.isVisible("#back")));
  await press(".better button");
  await key("ArrowRight");
  await page.reload();
  assert.deepEqual([await count(".in-variation"), await count(".arrow")], [1, 0]);
  assert.equal(await count(".better button:nth-of-type(2)[aria-current=true]"), 1);
  await expectOnScreen("#board", "#back");
  await shoot("variation");
  await page.goBack();
  await page.waitForSelector("body:not(.in-variation)");
  await press(".better button");
  await press("#back");
  await expectMove(/３三角成/);
  assert.equal(await count(".arrow"), 2);
}

async function checkSettings({ page, text, press, expectMove, shoot }) {
  const top = async (square) => (await page.locator(`[data-square='${square}']`).boundingBox()).y;
  assert.ok((await top("5i")) > (await top("5a")));
  for (const button of ["#flip", "#script", "#language"]) await press(button);
  await page.reload();
  assert.ok((await top("5i")) < (await top("5a")));
  assert.equal(await text("[data-square='8h']"), "B");
  assert.match(await text(".verdict"), /^大悪手。先手の勝率/);
  await expectMove(/B-3c\+/);
  await shoot("settings");
  for (const button of ["#flip", "#script", "#language"]) await press(button);
  await press("#graph", { position: { x: 9, y: 40 } });
  await expectMove(/Start/);
}

async function checkGames({ page, text, key, count, press, expectMove }) {
  await key("ArrowRight");
  await page.focus("#games");
  await page.selectOption("#games", { index: 1 });
  await key("ArrowRight");
  assert.match(await text("#note"), /Missed mate in 1/);
  assert.equal(await page.getAttribute(".arrow.better", "data-move"), "G*5h");
  assert.equal(await text("[data-hand='1'] .held"), "金");
  await page.reload();
  await expectMove(/５二玉/);
  await page.goBack();
  await page.waitForSelector("[data-square='7f']");
  await page.selectOption("#games", { index: 2 });
  await press("#last");
  assert.equal(await count("[data-square]"), 38);
  await page.evaluate(() => location.assign("#game=9&move=x&line=7.7.7"));
  await page.waitForSelector("[data-square='2b']");
  await expectMove(/Start/);
}

async function check(browser, url, options) {
  const session = await open(browser, url, options);
  for (const part of [checkText, checkMistake, checkVariation, checkSettings, checkGames]) {
    await part(session);
  }
  assert.deepEqual(session.faults, []);
}

async function main() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "hisshi-page-"));
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  try {
    const url = writePage(folder);
    await check(browser, url, { viewport: { width: 1200, height: 750 } });
    await check(browser, url, {
      viewport: { width: 390, height: 720 },
      isMobile: true,
      hasTouch: true,
    });
    console.log("The page works at both widths.");
  } finally {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  }
}

main();
