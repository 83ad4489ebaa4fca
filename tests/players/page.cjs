// Tries the pages of a review and of its tsume in headless Chromium, on a desktop and on a phone.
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
#KIF version=2.0
後手の持駒：なし
+---------------------------+
| ・ ・ ・v香v玉v香 ・ ・ ・|一
| ・ ・ ・ ・ ・ ・ ・ ・ ・|二
| ・ ・ ・ ・ 歩 ・ ・ ・ ・|三
| ・ ・ ・ ・ 香 ・ ・ ・ ・|四
${[..."五六七八九"].map((rank) => `|${" ・".repeat(9)}|${rank}`).join("\n")}
+---------------------------+
1 ５二歩(53)
`;

const MATES = `\
sfen 3sks3/9/4S4/9/9/B8/9/9/9 b S 1
sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1
`;

/** Gives the addresses of the two pages. */
function writePages(folder) {
  const review = (games, ...outputs) => {
    fs.writeFileSync(path.join(folder, "games"), games);
    const quickly = ["--lang", "en", "--nodes", "3000", "--option", "EvalFile=<material>"];
    execFileSync(path.resolve(hisshi), ["review", "games", ...outputs, ...quickly], {
      cwd: folder,
      stdio: "pipe",
    });
  };
  review(GAMES, "--html", "page.html", "--notation", "japanese");
  review(MATES, "--tsume", ".");
  return ["page.html", "index.html"].map((name) => pathToFileURL(path.join(folder, name)).href);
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
  const { width } = options.viewport;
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
    /** Each is wholly in sight, with nothing over it. */
    async expectOnScreen(...selectors) {
      const isInSight = (element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const at = (y) => document.elementFromPoint((left + right) / 2, y);
        return [top + 2, bottom - 2].every((y) => element.contains(at(y)));
      };
      for (const selector of selectors) {
        assert.ok(await page.$eval(selector, isInSight), `${selector} at ${width}`);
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

async function chooseWorst({ page, press, expectOnScreen, shoot }) {
  if (await page.isVisible("#tabs")) {
    await expectOnScreen("[data-tab=worst]");
    await press("[data-tab=worst]");
  }
  await expectOnScreen("#worst button");
  await shoot("worst");
  await press("#worst button");
}

async function checkMistake(session) {
  const { page, text, key, count, press, expectMove, expectOnScreen, shoot } = session;
  await chooseWorst(session);
  const [before, after] = (await text(".verdict")).match(/\d+/g);
  assert.ok((await text("#worst button")).endsWith(`３三角成 ??−${before - after}%`));
  await expectMove(/３三角成 \?\?/);
  await expectOnScreen("#board", ".verdict", ".line.better");
  await shoot("mistake");
  assert.deepEqual([await text("[data-square='8h']"), await count(".arrow")], ["角", 2]);
  const origin = (await page.getAttribute(".arrow.better", "data-move")).slice(0, 2);
  assert.equal(await count(`[data-square='${origin}']`), 1);
  assert.ok(!(await page.innerText("#note")).includes("#80"));
  assert.match(await text("#note details"), /\* -480 #80/);
  await page.locator("#note details").scrollIntoViewIfNeeded();
  await press("#next");
  if (await page.isVisible("#tabs")) await expectOnScreen("#board", ".verdict");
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

async function checkFocus({ page, key }) {
  const focused = () => page.evaluate(() => document.activeElement.id);
  await page.focus(".better button");
  const line = await focused();
  for (const name of ["Enter", "p", "p", "Escape"]) {
    await key(name);
    assert.equal(await focused(), line, name);
  }
  await key("Enter");
  await page.focus("#back");
  await key("Enter");
  assert.equal(await focused(), "note");
  await key("End");
  await page.focus("#previous-mark");
  await key("Enter");
  assert.equal(await page.getAttribute("#previous-mark", "aria-disabled"), "true");
  assert.equal(await focused(), "previous-mark");
}

async function checkHistory(session) {
  const { page, key, press, expectMove } = session;
  await key("Home");
  await chooseWorst(session);
  await chooseWorst(session);
  await press(".better button");
  await key("Escape");
  await page.evaluate(() => history.back());
  await page.waitForSelector("#move-0[aria-current]");

  const [start, { x, y, width }] = [page.url(), await page.locator("#graph").boundingBox()];
  await page.mouse.move(x + 9, y + 9);
  await page.mouse.down();
  await page.mouse.move(x + 0.6 * width, y + 9, { steps: 6 });
  await expectMove(/３三角成/);
  assert.equal(await page.evaluate(() => location.href), start);
  await page.mouse.up();
  await page.waitForURL(/move=3/);
}

async function checkSettings({ page, text, press, expectMove, shoot }) {
  const top = async (square) => (await page.locator(`[data-square='${square}']`).boundingBox()).y;
  assert.ok((await top("5i")) > (await top("5a")));
  for (const button of ["#flip", "#language", "#script"]) await press(button);
  await page.reload();
  assert.ok((await top("5i")) < (await top("5a")));
  assert.equal(await text("[data-square='8h']"), "B");
  assert.match(await text(".verdict"), /^大悪手。先手の勝率/);
  await expectMove(/B-3c\+/);
  await shoot("settings");
  for (const button of ["#flip", "#script", "#language"]) await press(button);
  assert.equal(await text("[data-square='8h']"), "B");
  await press("#script");
  await press("#graph", { position: { x: 9, y: 20 } });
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

async function checkPromotion({ page, text, key, count, shoot }) {
  await page.selectOption("#games", { index: 3 });
  await key("ArrowRight");
  await shoot("promotion");
  assert.deepEqual(
    [await text(".promotion.better"), await text(".promotion.played")],
    ["成", "不成"],
  );
  const [one, other] = await page.$$eval(".arrow", (arrows) =>
    arrows.map((arrow) => arrow.getBoundingClientRect().toJSON()),
  );
  assert.ok(Math.abs(one.x - other.x) > one.width / 2);
  await key("Home");
  await key("End");
  assert.deepEqual([await text("[data-square='5b']"), await count(".arrow")], ["歩", 0]);
}

async function checkTsume({ page, text, count, press, expectOnScreen, shoot }) {
  const tap = async (spot) => {
    if (spot[1] === "*") return press(`[data-hand='0'] [data-kind=${spot[0]}]`);
    const [board, grid] = await Promise.all(
      ["#board", ".grid"].map((part) => page.locator(part).boundingBox()),
    );
    const x = grid.x - board.x + (grid.width * (9.5 - Number(spot[0]))) / 9;
    const y = grid.y - board.y + (grid.height * ("abcdefghi".indexOf(spot[1]) + 0.5)) / 9;
    return press("#board", { position: { x, y } });
  };
  const play = async (usi, status) => {
    for (const spot of [usi.slice(0, 2), usi.slice(2)]) await tap(spot);
    await page.waitForSelector(`#status.${status}`);
  };
  await expectOnScreen("#board", "#status", "#controls");
  await play("G*9i", "not-check");
  await play("5c5e", "illegal");
  await play("G*4b", "escapes");
  assert.equal(await text("[data-square='4b']"), "K");
  await tap("9i");
  await play("G*5b", "solved");
  await page.reload();
  assert.equal(await text("#problems"), "1. Mate in 1 ✓2. Mate in 3");
  await press("#hint");
  assert.equal(await count(".chosen"), 1);
  await tap("5b");
  await shoot("tsume");
  await press("#promote");
  await page.waitForSelector("#status.go-on");
  await press("#undo");
  assert.equal(await text("[data-square='9f']"), "B");
  await press("#language");
  for (const status of ["go-on", "solved"]) {
    await press("#answer");
    await page.waitForSelector(`#status.${status}`);
  }
  assert.match(await text("#line"), /^▲５二角成△同.*▲/);
  assert.equal(await text("#problems"), "1. 1手詰 ✓2. 3手詰");
}

const REVIEW_CHECKS = [
  checkText,
  checkMistake,
  checkVariation,
  checkFocus,
  checkHistory,
  checkSettings,
  checkGames,
  checkPromotion,
];
const phone = (width, height) => ({ viewport: { width, height }, isMobile: true, hasTouch: true });
const SCREENS = [{ viewport: { width: 1200, height: 750 } }, phone(375, 630), phone(740, 340)];

async function check(browser, url, options, parts) {
  const session = await open(browser, url, options);
  for (const part of parts) await part(session);
  assert.deepEqual(session.faults, []);
}

async function main() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "hisshi-page-"));
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  try {
    const [review, tsume] = writePages(folder);
    for (const screen of SCREENS) {
      await check(browser, review, screen, REVIEW_CHECKS);
      await check(browser, tsume, screen, [checkTsume]);
    }
    console.log("The pages work on every screen.");
  } finally {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  }
}

main();
