// The engine under Node, beside the program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import {
  converse,
  FOLDER,
  hisshi,
  NATIVE,
  start,
  startNative,
  temporaryFolder,
} from "./session.mjs";

const POSITIONS = fs.readFileSync("src/engine/bench-positions.txt", "utf8").trim().split("\n");
const NO_BOOK = "setoption name USI_OwnBook value false";
const MATE_IN_THREE = "3sks3/9/4S4/9/9/8B/9/9/9 b S2rb4g4n4l18p 1";

/** All but what depends on the time. */
const timeless = (lines) => lines.map((line) => line.replace(/ (nps|time) \d+/g, ""));

async function expectSameAnswers(asks, commands, last, count) {
  const [ours, native] = await Promise.all(asks.map((ask) => ask(commands, last)));
  assert.deepEqual(timeless(ours.slice(-count)), timeless(native.slice(-count)), commands);
}

test("it counts, searches and solves as the program does", async (t) => {
  const asks = [(await start(t)).ask, startNative(t)];
  for (const [index, sfen] of POSITIONS.entries()) {
    const lines = 1 + (index % 3);
    const position = `${NO_BOOK}\nsetoption name MultiPV value ${lines}\nposition sfen ${sfen}`;
    await expectSameAnswers(asks, `${position}\ngo perft 3`, "Nodes searched", Infinity);
    await expectSameAnswers(asks, "go depth 9", "bestmove", lines + 1);
  }
  await expectSameAnswers(asks, `position sfen ${MATE_IN_THREE}\ngo mate 60000`, "checkmate", 1);
  const level = "setoption name SkillLevel value 5\nsetoption name BookSeed value 7";
  const book = "setoption name USI_OwnBook value true\nsetoption name MultiPV value 1";
  await expectSameAnswers(
    asks,
    `${level}\n${book}\nposition startpos\ngo byoyomi 9000`,
    "bestmove",
    1,
  );
});

test("a network given as bytes has the program's values", async (t) => {
  const { engine, ask } = await start(t);
  const [asks, folder] = [[ask, startNative(t)], temporaryFolder(t)];
  const files = ["KP_256x2-32-32", "SFNN_ka2_256_8_64_progress8", "SFNN_ka2_128_15_32_k3k3"].map(
    (shape) => {
      const file = path.join(folder, `${shape}.bin`);
      execFileSync("python3", ["scripts/random_network.py", shape, file]);
      return file;
    },
  );
  for (const file of [...files, path.resolve("tests/data/network-v4.bin")]) {
    engine.FS.writeFile(file, fs.readFileSync(file));
    const loading = await ask(`setoption name EvalFile value ${file}\nisready`, "readyok");
    assert.match(loading[0], /^info string loaded .*simd128/);
    await asks[1](`setoption name EvalFile value ${file}\nisready`, "readyok");
    for (const sfen of POSITIONS) {
      await expectSameAnswers(asks, `${NO_BOOK}\nposition sfen ${sfen}\neval`, "eval", 1);
      await expectSameAnswers(asks, "go nodes 2000", "bestmove", 2);
    }
  }
});

test("it answers during a search, which goes on unchanged", async (t) => {
  const { ask } = await start(t);
  const go = `${NO_BOOK}\nusinewgame\nposition sfen ${POSITIONS[1]}\ngo nodes 300000`;
  const undisturbed = await ask(go);
  const heard = await ask(go, "info depth");
  const isDecision = (line) => line.startsWith("bestmove");
  while (!heard.some(isDecision)) heard.push(...(await ask("isready", "readyok")));
  assert.ok(heard.indexOf("readyok") < heard.findIndex(isDecision));
  const disturbed = heard.filter((line) => line !== "readyok");
  assert.deepEqual(timeless(disturbed.slice(-2)), timeless(undisturbed.slice(-2)));
});

test("stop ends each kind of endless work, on one thread and on three", async (t) => {
  const { ask } = await start(t);
  for (const threads of [1, 3, 2]) {
    const ready = await ask(
      `${NO_BOOK}\nsetoption name Threads value ${threads}\nisready`,
      "readyok",
    );
    assert.deepEqual(ready, ["readyok"]);
    for (const go of ["go infinite", "go depth 245", "go ponder byoyomi 100"]) {
      await ask(`position startpos moves\n${go}`, "info depth");
      assert.match((await ask("stop")).at(-1), /^bestmove \d[a-i]\d[a-i]/);
    }
  }
});

test("bad input and a lack of memory get a message, and the engine plays on", async (t) => {
  const { engine, ask } = await start(t, { maximumMemory: 160 });
  const expectMessage = async (commands, message) =>
    assert.match((await ask(`${commands}\nisready`, "readyok")).join("\n"), message);
  await expectMessage("position sfen 9/9 b", /^info string position refused/);
  await expectMessage("\0\ud800 go", /^info string /);
  await expectMessage("x".repeat(2 ** 20 + 1), /^info string .*limit/);
  await expectMessage("setoption name EvalDir value eval", /cannot find the network/);
  engine.FS.writeFile("/eval/nn.bin", new Uint8Array(100));
  await expectMessage("", /cannot load the network eval\/nn.bin/);
  engine.FS.writeFile("/eval/nn.bin", new Uint8Array(200 << 20));
  await expectMessage("setoption name EvalDir value <empty>", /cannot store .*200 MB/);
  await expectMessage("setoption name USI_Hash value 4096", /^info string .*USI_Hash/);
  await expectMessage("setoption name USI_Hash value 1000", /no memory for the hash table/);
  await expectMessage("setoption name USI_Hash value 8", /^readyok$/);
  await expectMessage("setoption name Threads value 200", /^info string .*threads/);
  const lines = await ask(
    `setoption name Threads value 1\nposition sfen ${MATE_IN_THREE}\ngo depth 5`,
  );
  assert.match(lines.at(-1), /^bestmove 1f5b\+/);
  await assert.rejects(hisshi.default({ wasmBinary: new Uint8Array(8) }), /not Hisshi's/);
});

test("nothing follows quit", async (t) => {
  const [{ engine, ask }, heard] = [await start(t), []];
  await ask(`${NO_BOOK}\nsetoption name PvInterval value 0\ngo infinite`, "info");
  engine.addMessageListener((line) => heard.push(line));
  engine.postMessage("isready\nstop\nquit\nusi");
  // Another engine's start is time enough for an answer to arrive.
  await (await start(t)).ask("isready", "readyok");
  assert.deepEqual(heard, []);
});

test("a review is the program's page, and a refusal is in the reader's language", async (t) => {
  const [record, page] = ["game.usi", "page.html"].map((name) =>
    path.join(temporaryFolder(t), name),
  );
  fs.writeFileSync(record, "startpos moves 7g7f 3c3d 8h3c+ 2b3c");
  execFileSync(NATIVE, ["review", record, "--html", page, "--nodes", "2000", "--lang", "ja"], {
    stdio: "pipe",
  });
  const ours = await hisshi.review(fs.readFileSync(record), { nodes: 2000, language: "ja-JP" });
  assert.equal(ours, fs.readFileSync(page, "utf8"));
  await assert.rejects(hisshi.review("startpos moves 7g7e"), /7g7e/);
  await assert.rejects(hisshi.solve("startpos moves 7g7e", { language: "ja" }), /[ぁ-ん]/);
  await assert.rejects(hisshi.solve(MATE_IN_THREE, { seconds: -1 }), /seconds/);
});

test("the packed archive, installed elsewhere, plays a game", async (t) => {
  const cwd = temporaryFolder(t);
  const npm = (...words) => execFileSync("npm", words, { cwd, encoding: "utf8", stdio: "pipe" });
  npm("install", "--prefix", cwd, "--offline", "--no-audit", npm("pack", FOLDER).trim());
  const engine = await createRequire(path.join(cwd, "main.js"))("hisshi")();
  t.after(engine.terminate);
  const [ask, moves] = [converse(engine), []];
  // No referee ends a repetition here, so the stronger side must shun it.
  const options = Object.entries({ BookSeed: 1, ResignValue: 3000, DrawValueBlack: -2000 });
  const settings = options.map(([name, value]) => `setoption name ${name} value ${value}\n`);
  await ask(`${settings.join("")}isready`, "readyok");
  while (!["resign", "win"].includes(moves.at(-1)) && moves.length < 400) {
    const nodes = moves.length % 2 ? 300 : 10_000;
    const lines = await ask(`position startpos moves ${moves.join(" ")}\ngo nodes ${nodes}`);
    assert.doesNotMatch(lines.join("\n"), /info string/);
    moves.push(lines.at(-1).split(" ")[1]);
  }
  assert.deepEqual([moves.at(-1), moves.length % 2], ["resign", 0], "the weaker side resigns");
});

test("the manifest's presets are accepted, and the folder fits in ShogiHome", async (t) => {
  const manifest = JSON.parse(fs.readFileSync(path.join(FOLDER, "engine.json")));
  const { ask } = await start(t);
  assert.equal((await ask("usi", "usiok"))[0], `id name ${manifest.name}`);
  for (const [name, value] of manifest.presets.flatMap(({ values }) =>
    Object.entries(values ?? {}),
  )) {
    assert.ok(manifest.options.some((option) => option.name === name));
    const lines = await ask(`setoption name ${name} value ${value}\ngetoption ${name}`, "Options");
    assert.equal(lines.at(-1), `Options[${name}] = ${value}`);
  }
  const size = (name) => fs.statSync(path.join(FOLDER, name)).size;
  for (const { file } of manifest.licenses) assert.ok(size(file) > 1000, file);
  const sizes = fs.readdirSync(FOLDER, { recursive: true }).map(size);
  assert.ok(sizes.reduce((sum, each) => sum + each) < 8 << 20);
});
