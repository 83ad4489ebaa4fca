// Adds to the folder of build_wasm.sh what describes it: package.json, ShogiHome's engine.json, and
// the licences of the crates within it.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

const folder = path.resolve(process.argv[2]);
const THIRD_PARTY = "LICENSE-THIRD-PARTY";
/** The levels that get a preset. Players' settings store a preset's id, so none may be dropped. */
const LEVELS = { 1: "15級", 6: "10級", 11: "5級", 14: "2級", 16: "初段", 19: "四段" };

/** @type {(name: string, value: unknown) => void} */
const writeJson = (name, value) =>
  fs.writeFileSync(path.join(folder, name), `${JSON.stringify(value, null, 2)}\n`);

/** @param {string} words */
const cargo = (words) =>
  execFileSync("cargo", `${words} --locked --no-default-features --features wasm`.split(" "), {
    encoding: "utf8",
    maxBuffer: Infinity,
  });

/** @type {Record<"name" | "version" | "license" | "description" | "manifest_path", string>[]} */
const crates = JSON.parse(
  cargo("metadata --format-version 1 --filter-platform wasm32-unknown-unknown"),
).packages;

/** Each text once, after the crates that have it. */
function thirdPartyLicences() {
  const tree = cargo(
    "tree --edges normal,no-proc-macro --prefix none --target wasm32-unknown-unknown",
  );
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {Map<string, string[]>} */
  const texts = new Map();
  for (const { name, version, license, manifest_path } of crates) {
    if (name === "hisshi" || !linked.has(`${name} v${version}`)) continue;
    const home = path.dirname(manifest_path);
    const files = fs.readdirSync(home).filter((file) => /^(licen[cs]e|copyright)/i.test(file));
    const found = files.map((file) => fs.readFileSync(path.join(home, file), "utf8"));
    for (const text of found.length > 0 ? found : [license]) {
      texts.set(text, [...(texts.get(text) ?? []), `${name} ${version}`]);
    }
  }
  const sections = [...texts].map(([text, names]) => `== ${names.join(", ")} ==\n\n${text}`);
  return ["== Rust's standard library ==\n\nMIT OR Apache-2.0", ...sections].join("\n\n");
}

/** The engine's answer to `usi`. */
async function introduction() {
  /** @type {typeof import("../src/bindings/wasm/package/hisshi.js")} */
  const hisshi = await import(pathToFileURL(path.join(folder, "hisshi.js")).href);
  const engine = await hisshi.default();
  /** @type {string[]} */
  const lines = [];
  await new Promise((resolve) => {
    engine.addMessageListener((line) => (line === "usiok" ? resolve(null) : lines.push(line)));
    engine.postMessage("usi");
  });
  engine.terminate();
  return lines;
}

/**
 * ShogiHome gives an engine no files, so options that name them are left out.
 * @type {(line: string) => object[]}
 */
function option(line) {
  const pattern =
    /^option name (\S+) type (spin|check|combo) default (\S+)(?: min (\S+) max (\S+))?/;
  const [, name, type, initial, min, max] = pattern.exec(line) ?? [];
  if (type === "spin") return [{ name, type, default: +initial, min: +min, max: +max }];
  const vars = type === "combo" ? line.split(" var ").slice(1) : undefined;
  return name ? [{ name, type, default: initial, vars }] : [];
}

const presets = [
  {
    id: "hisshi",
    displayName: "Hisshi",
    tags: ["game", "research"],
    mobileGame: { label: "Hisshi" },
  },
  { id: "hisshi-research", displayName: "Hisshi 検討", values: { MultiPV: 3 }, tags: ["research"] },
  { id: "hisshi-mate", displayName: "Hisshi 詰将棋", values: { USI_Hash: 256 }, tags: ["mate"] },
  ...Object.entries(LEVELS).map(([level, rank]) => ({
    id: `hisshi-level-${level}`,
    displayName: `Hisshi ${rank}`,
    values: { SkillLevel: +level, MinimumThinkingTime: 500, USI_Hash: 8 },
    tags: ["game"],
    mobileGame: { label: `Hisshi ${rank}` },
  })),
];

const [{ version, license }] = crates.filter(({ name }) => name === "hisshi");
writeJson("package.json", {
  name: "hisshi",
  version,
  description: "A shogi engine for browsers and Node: USI, game reviews and mating problems",
  keywords: ["shogi", "usi", "engine", "webassembly"],
  license,
  type: "module",
  main: "hisshi.js",
  types: "hisshi.d.ts",
  engines: { node: ">=20.19" },
});
const lines = await introduction();
/** @param {string} start */
const following = (start) => lines.find((line) => line.startsWith(start))?.slice(start.length);
fs.writeFileSync(path.join(folder, THIRD_PARTY), thirdPartyLicences());
writeJson("engine.json", {
  abi: "shogihome-wasm-engine/1",
  module: "hisshi.js",
  name: following("id name "),
  author: following("id author "),
  licenses: [
    { spdx: "MIT", file: "LICENSE-MIT" },
    {
      subject: "Hisshi's libraries",
      spdx: "MIT AND Apache-2.0 AND BSD-3-Clause",
      file: THIRD_PARTY,
    },
  ],
  options: lines.flatMap(option),
  presets,
});
