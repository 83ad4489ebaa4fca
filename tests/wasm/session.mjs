// What the tests of the WebAssembly build share. They need scripts/build_wasm.sh and a debug build.

import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { pathToFileURL } from "node:url";

const build = path.resolve(process.env.CARGO_TARGET_DIR ?? "target");
export const FOLDER = path.join(build, "dist/wasm");
export const NATIVE = process.env.HISSHI ?? path.join(build, "debug/hisshi");
export const hisshi = await import(pathToFileURL(path.join(FOLDER, "hisshi.js")));

/** A conversation with `engine`. It uses nothing outside itself, so a browser can be sent it too. */
export function converse(engine) {
  const lines = [];
  let wake;
  engine.addMessageListener((line) => {
    lines.push(line);
    wake?.();
  });
  /** Sends `commands`, and gives the lines up to the one that starts with `last`. */
  return async (commands, last = "bestmove") => {
    engine.postMessage(commands);
    for (;;) {
      const end = lines.findIndex((line) => line.startsWith(last));
      if (end >= 0) return lines.splice(0, end + 1);
      if (lines.at(-1)?.includes("has failed")) throw new Error(lines.join("\n"));
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
  };
}

export async function start(test, options) {
  const engine = await hisshi.default(options);
  test.after(engine.terminate);
  return { engine, ask: converse(engine) };
}

/** The program on its portable code, which the vector code must agree with. */
export function startNative(test) {
  const child = spawn(NATIVE, { env: { ...process.env, HISSHI_CODE_PATH: "portable" } });
  test.after(() => child.kill());
  return converse({
    postMessage: (commands) => child.stdin.write(`${commands}\n`),
    addMessageListener: (listener) => readline.createInterface(child.stdout).on("line", listener),
  });
}

export function temporaryFolder(test) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "hisshi-wasm-"));
  test.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}
