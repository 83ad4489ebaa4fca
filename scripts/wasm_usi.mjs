#!/usr/bin/env node
// Speaks USI on standard input and output for an engine in WebAssembly, ours or YaneuraOu's, so that
// a match or a comparison can run it. Usage: wasm_usi.mjs MODULE.js [FILE...]
// The options can name each FILE by the path that is given here.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import readline from "node:readline";

const [module, ...files] = process.argv.slice(2);
/** @type {typeof import("../src/bindings/wasm/package/hisshi.js").default} */
const createEngine = createRequire(import.meta.url)(path.resolve(module));
// Emscripten's older builds would try to fetch a path.
const wasmBinary = fs.readFileSync(module.replace(/js$/, "wasm"));
const engine = await createEngine({ wasmBinary });
for (const file of files) engine.FS.writeFile(file, fs.readFileSync(file));
engine.addMessageListener(console.log);
for await (const line of readline.createInterface(process.stdin)) {
  if (line.trim() === "quit") break;
  engine.postMessage(line);
}
process.exit();
