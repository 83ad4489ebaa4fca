// Tries a review's page in headless Chromium, at the widths of a desktop and a phone.
// Usage: node page.cjs HISSHI CHROMIUM, with playwright-core on NODE_PATH.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [hisshi, executablePath] = process.argv.slice(2);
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
  const quickly = ["--nodes", "3000", "--option", "EvalFile=<material>"];
  execFileSync(hisshi, ["review", record, "--html", page, ...quickly], { stdio: "pipe" });
  return pathToFileURL(page).href;
}

async function check(browser, url, options) {
  const page = await browser.newPage({ ...options, offline: true });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  const text = (selector) => page.textContent(selector);
  const count = (selector) => page.locator(selector).count();
  const press = (selector, where) => page[options.hasTouch ? "tap" : "click"](selector, where);
  const expectMove = async (move) => assert.match(await text("#moves [aria-current]"), move);

  assert.ok((await page.title()).includes(MARKUP) && (await text("#facts")).includes(MARKUP));
  assert.equal(await count("[data-square]"), 40);
  await page.keyboard.press("ArrowRight");
  await expectMove(/７六歩/);
  assert.equal(await text(".comments"), `${MARKUP}\u2028next`);
  assert.equal(await count("img"), 0);

  await press("#moves [data-mark=Blunder]");
  await expectMove(/３三角成 \?\?/);
  assert.deepEqual([await text("[data-square='3c']"), await count(".arrow")], ["馬", 1]);
  await press(".better button");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await count(".exploring"), await count(".arrow")], [1, 0]);
  await page.keyboard.press("Escape");
  await press("#next");
  assert.equal(await text("[data-hand='1'] .held"), "角");
  await page.keyboard.press("ArrowUp");
  await expectMove(/３三角成/);
  await page.keyboard.press("End");
  await expectMove(/resignation/);
  await press("#graph", { position: { x: 9, y: 40 } });
  await expectMove(/Start/);

  const isBlackBelow = async () => {
    const top = async (square) => (await page.locator(`[data-square='${square}']`).boundingBox()).y;
    return (await top("5i")) > (await top("5a"));
  };
  assert.ok(await isBlackBelow());
  await press("#flip");
  assert.ok(!(await isBlackBelow()));
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, options.viewport.width);

  await page.selectOption("#games", { index: 1 });
  await press("#next-mark");
  assert.match(await text("#note"), /Missed mate in 1/);
  assert.equal(await page.getAttribute(".arrow", "data-move"), "G*5h");
  await page.selectOption("#games", { index: 2 });
  await press("#last");
  assert.equal(await count("[data-square]"), 38);
  assert.deepEqual(faults, []);
}

async function main() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "hisshi-page-"));
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  try {
    const url = writePage(folder);
    await check(browser, url, { viewport: { width: 1200, height: 750 } });
    await check(browser, url, {
      viewport: { width: 360, height: 740 },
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
