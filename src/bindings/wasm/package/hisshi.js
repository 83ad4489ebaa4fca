// Hisshi for browsers and Node. `hisshi.d.ts` describes it. All its work is done on Workers.

/**
 * @typedef {import("./hisshi.js").LoadOptions} LoadOptions
 * @typedef {import("./messages.js").Output} Output
 * @typedef {{ postMessage(message: unknown): void, terminate(): unknown }} AnyWorker
 */

const PAGES_PER_MEGABYTE = 16;
/** Addresses stay positive, as JavaScript sees them. */
const MAX_MEGABYTES = 2048;
/** In the module's imports: a memory, and the flag that says that it is shared. */
const SHARED_MEMORY = "\x06memory\x02\x03";
const UNSHARED = 1;

// `Worker` would be no sign of a browser, as Emscripten's modules define it in Node too.
const node =
  "Window" in globalThis || "WorkerGlobalScope" in globalThis ? null : globalThis.process;

/**
 * The URL of a file, or in Node its path.
 * @param {"hisshi.wasm" | "hisshi.worker.js"} name
 * @param {LoadOptions} options
 */
function locate(name, { locateFile }) {
  // Bundlers look for this very form.
  const beside = () =>
    name === "hisshi.wasm"
      ? new URL("hisshi.wasm", import.meta.url)
      : new URL("hisshi.worker.js", import.meta.url);
  const place = String(locateFile?.(name) ?? beside());
  const isFileUrl = node && place.startsWith("file:");
  return isFileUrl ? node.getBuiltinModule("node:url").fileURLToPath(place) : place;
}

/**
 * A copy of the module's bytes.
 * @param {LoadOptions} options
 */
async function readBinary(options) {
  if (options.wasmBinary) return new Uint8Array(options.wasmBinary).slice();
  const place = locate("hisshi.wasm", options);
  if (node) return new Uint8Array(await node.getBuiltinModule("node:fs/promises").readFile(place));
  const response = await fetch(place);
  if (!response.ok) throw new Error(`cannot load ${place}: HTTP status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * One module serves with threads and without, as its atomic instructions work on any memory. Only
 * its import has to say which.
 * @type {(options: LoadOptions, shared: boolean) => Promise<Omit<import("./messages.js").TaskStart, "task" | "parts">>}
 */
async function compile(options, shared) {
  const bytes = await readBinary(options);
  const found = String.fromCharCode(...bytes.subarray(0, 4096)).indexOf(SHARED_MEMORY);
  if (found < 0) throw new Error("hisshi.wasm is not Hisshi's module");
  const after = found + SHARED_MEMORY.length;
  if (!shared) bytes[after - 1] = UNSHARED;
  // The least size follows the flag, in two bytes of LEB128.
  const initial = bytes[after] - 128 + 128 * bytes[after + 1];
  const maximum = Math.min(options.maximumMemory ?? Infinity, MAX_MEGABYTES) * PAGES_PER_MEGABYTE;
  return { module: await WebAssembly.compile(bytes), limits: { initial, maximum, shared } };
}

/** @type {(start: import("./messages.js").Start, options: LoadOptions, hear: (output: Output) => void) => AnyWorker} */
function startWorker(start, options, hear) {
  const place = locate("hisshi.worker.js", options);
  /** @type {(error: { message?: string }) => void} */
  const fail = ({ message }) => hear({ failure: message ?? `cannot load ${place}` });
  /** @type {AnyWorker} */
  const worker = node
    ? new (node.getBuiltinModule("node:worker_threads").Worker)(place, { execArgv: [] })
        .on("message", hear)
        .on("error", fail)
    : Object.assign(new Worker(place), {
        onmessage: (/** @type {MessageEvent} */ { data }) => hear(data),
        onerror: fail,
      });
  worker.postMessage(start);
  return worker;
}

/** @type {typeof import("./hisshi.js").default} */
async function createEngine(options = {}) {
  const compiled = await compile(options, Boolean(node || globalThis.crossOriginIsolated));
  /** @type {Set<(line: string) => void>} */
  const listeners = new Set();
  /** @type {Set<AnyWorker>} Empty once the engine has ended. */
  const workers = new Set();

  function terminate() {
    for (const worker of workers) worker.terminate();
    workers.clear();
  }

  /** @param {string} line */
  function say(line) {
    for (const listener of [...listeners]) if (workers.size > 0) listener(line);
  }

  return new Promise((resolve, reject) => {
    /** @param {Output} output */
    function hear({ isReady, text, spawn, failure }) {
      if (workers.size === 0) return;
      if (isReady) resolve(engine);
      if (text !== undefined) say(text);
      if (spawn) startThread(spawn);
      if (failure) {
        options.printErr?.(failure);
        say(`info string the engine has failed: ${failure}`);
        terminate();
        reject(new Error(failure));
      }
    }

    /** @param {import("./messages.js").ThreadStart} start */
    function startThread(start) {
      const thread = startWorker(start, options, (output) => {
        if (!output.isDone) return hear(output);
        thread.terminate();
        workers.delete(thread);
        session.postMessage(start.stack);
      });
      workers.add(thread);
    }

    const session = startWorker({ ...compiled, task: "usi", parts: [] }, options, hear);
    workers.add(session);
    /** @type {import("./hisshi.js").Engine} */
    const engine = {
      postMessage(command) {
        for (const line of String(command).split(/[\r\n]/)) {
          if (line.trim() === "quit") terminate();
          session.postMessage([line]);
        }
      },
      addMessageListener: (listener) => void listeners.add(listener),
      removeMessageListener: (listener) => void listeners.delete(listener),
      terminate,
      FS: {
        writeFile(path, contents) {
          const part = typeof contents === "string" ? contents : new Uint8Array(contents);
          session.postMessage([String(path), part]);
        },
        mkdir() {},
        mkdirTree() {},
      },
    };
  });
}

/**
 * Does one task on a Worker of its own. `study.rs` reads the parts, and answers in JSON.
 * @template Answer
 * @param {import("./messages.js").Task} task
 * @param {import("./hisshi.js").Games} games
 * @param {import("./hisshi.js").StudyOptions & { nodes?: number, seconds?: number }} options
 * @returns {Promise<Answer>}
 */
async function study(task, games, options) {
  const { language, nodes, seconds, signal, onProgress } = options;
  const isText = typeof games === "string";
  const settings = JSON.stringify({ language, nodes, seconds, is_text: isText });
  const parts = [settings, isText ? games : new Uint8Array(games)];
  const start = { ...(await compile(options, false)), task, parts };
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const worker = startWorker(start, options, ({ text, progress, failure }) => {
      if (progress) onProgress?.(progress.done, progress.total);
      if (!text && !failure) return;
      const { Ok: answer, Err: cause } = text ? JSON.parse(text) : { Ok: null, Err: failure };
      if (cause) reject(new Error(cause));
      else resolve(answer);
      abort();
    });
    function abort() {
      signal?.removeEventListener("abort", abort);
      worker.terminate();
      reject(signal?.reason);
    }
    signal?.addEventListener("abort", abort);
  });
}

/** @type {typeof import("./hisshi.js").review} */
export const review = (games, options = {}) => study("review", games, options);

/** @type {typeof import("./hisshi.js").solve} */
export const solve = (problems, options = {}) => study("solve", problems, options);

export default createEngine;
// So `require("hisshi")` is the factory, as it is for YaneuraOu's packages.
const commonJs = Object.assign(createEngine, { review, solve });

export { commonJs as "module.exports" };
