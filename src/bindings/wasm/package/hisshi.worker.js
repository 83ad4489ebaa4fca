// Runs the WebAssembly module on a Worker, in a browser or in Node. `worker.rs` is the other side.
// It imports nothing, so that it works as any kind of script, and wherever a bundler copies it.

/**
 * @typedef {import("./messages.js").Start} Start
 * @typedef {import("./messages.js").Input} Input
 * @typedef {import("./messages.js").Output} Output
 */

const PAGE_BYTES = 1 << 16;
/** For a thread's stack, and for a paused one. Pages that are never touched cost nothing. */
const STACK_PAGES = 128;
/** How long a search runs before it looks for messages. */
const SLICE_MILLISECONDS = 10;
const MAX_TIMEOUT = 2 ** 31 - 1;
const MAX_THREADS = 256;
const UNWINDING = 1;
const REWINDING = 2;

const isNode = typeof WorkerGlobalScope === "undefined";
const port = /** @type {Pick<MessagePort, "postMessage" | "addEventListener">} */ (
  isNode ? globalThis.process.getBuiltinModule("node:worker_threads").parentPort : globalThis
);

/** @type {(output: Output) => void} */
const post = (output) => port.postMessage(output);

/** @type {Input[]} What the engine has yet to take. */
const inputs = [];
/** @type {number[]} Those of threads that have ended. */
const freeStacks = [];
let wake = () => {};

const channel = isNode ? null : new MessageChannel();
if (channel) channel.port1.onmessage = () => wake();

/**
 * Lets messages come in, for no longer than `milliseconds`.
 * @param {number} milliseconds
 */
async function pause(milliseconds) {
  let timer;
  await new Promise((resolve) => {
    wake = () => resolve(undefined);
    if (milliseconds > 0) timer = setTimeout(wake, Math.min(milliseconds, MAX_TIMEOUT));
    // A timer would wait at least a millisecond.
    else if (channel) channel.port2.postMessage(null);
    else globalThis.setImmediate(wake);
  });
  clearTimeout(timer);
}

/**
 * Phones refuse to reserve as much as they would let a page use, so the limit is lowered until it fits.
 * @param {WebAssembly.MemoryDescriptor & { maximum: number }} limits
 * @returns {WebAssembly.Memory}
 */
function reserve(limits) {
  try {
    return new WebAssembly.Memory(limits);
  } catch (error) {
    if (limits.maximum < 2 * limits.initial) throw error;
    return reserve({ ...limits, maximum: limits.maximum >> 1 });
  }
}

/** @param {Start} start */
async function run(start) {
  const { module } = start;
  const memory = "work" in start ? start.memory : reserve(start.limits);
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  /** @type {(part: string | Uint8Array) => Uint8Array} */
  const encoded = (part) => (typeof part === "string" ? encoder.encode(part) : part);
  const newStack = () => memory.grow(STACK_PAGES) * PAGE_BYTES;
  let unread = "parts" in start ? start.parts.map(encoded) : [];
  let [patience, sliceEnd, pausedStack] = [0, 0, 0];

  const worker = {
    now: () => performance.timeOrigin + performance.now(),
    /** @param {number} milliseconds */
    receive(milliseconds) {
      if (engine.asyncify_get_state() === REWINDING) {
        engine.asyncify_stop_rewind();
      } else if (inputs.length === 0 && (milliseconds > 0 || performance.now() >= sliceEnd)) {
        patience = milliseconds;
        engine.asyncify_start_unwind(pausedStack);
        return 0;
      }
      // The number of parts tells a line from a file.
      unread = inputs.shift()?.map(encoded) ?? [];
      return unread.length;
    },
    next_length: () => unread[0].length,
    /** @param {number} into */
    take(into) {
      const part = unread.shift();
      if (part && into) new Uint8Array(memory.buffer).set(part, into);
    },
    /** @type {(text: number, length: number) => void} */
    send(text, length) {
      // A decoder takes no shared memory.
      post({ text: decoder.decode(new Uint8Array(memory.buffer, text, length).slice()) });
    },
    /** @type {(done: number, total: number) => void} */
    progress: (done, total) => post({ progress: { done, total } }),
    max_threads: () => (memory.buffer instanceof ArrayBuffer ? 1 : MAX_THREADS),
    /** @param {number} work */
    spawn(work) {
      try {
        // A browser starts a Worker only while its parent is idle, which this one never is.
        post({ spawn: { module, memory, work, stack: freeStacks.pop() ?? newStack() } });
        return true;
      } catch {
        return false;
      }
    },
  };
  const { exports } = await WebAssembly.instantiate(module, { worker, env: { memory } });
  const engine = /** @type {import("./messages.js").Exports} */ (exports);

  if ("work" in start) {
    // The stack grows down, toward the thread's variables.
    engine.__stack_pointer.value = start.stack + STACK_PAGES * PAGE_BYTES;
    engine.__wasm_init_tls(start.stack);
    return engine.hisshi_thread(start.work);
  }
  // Asyncify's buffer starts with its own bounds.
  pausedStack = newStack();
  const bounds = [pausedStack + 8, pausedStack + STACK_PAGES * PAGE_BYTES];
  new Uint32Array(memory.buffer, pausedStack).set(bounds);
  post({ isReady: true });
  for (;;) {
    engine[`hisshi_${start.task}`]();
    if (engine.asyncify_get_state() !== UNWINDING) return;
    engine.asyncify_stop_unwind();
    await pause(patience);
    sliceEnd = performance.now() + SLICE_MILLISECONDS;
    engine.asyncify_start_rewind(pausedStack);
  }
}

port.addEventListener("message", (/** @type {MessageEvent<Start | Input | number>} */ { data }) => {
  if (typeof data === "number") {
    freeStacks.push(data);
  } else if (Array.isArray(data)) {
    inputs.push(data);
    wake();
  } else {
    run(data).then(
      () => post({ isDone: true }),
      (error) => post({ failure: String(error) }),
    );
  }
});
