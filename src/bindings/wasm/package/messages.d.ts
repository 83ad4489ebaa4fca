// What `hisshi.js`, its Workers and the WebAssembly module say to each other.

export type Task = "usi" | "review" | "solve";
export type Part = string | Uint8Array;

/** The first message to a Worker. */
export type Start = TaskStart | ThreadStart;

export interface TaskStart {
  module: WebAssembly.Module;
  limits: WebAssembly.MemoryDescriptor & { maximum: number };
  task: Task;
  parts: Part[];
}

export interface ThreadStart {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  work: number;
  stack: number;
}

/** A line, or a file. A bare number instead is the stack of a thread that has ended. */
export type Input = [line: string] | [name: string, contents: Part];

/** Each has one of these. */
export interface Output {
  isReady?: true;
  text?: string;
  progress?: { done: number; total: number };
  spawn?: ThreadStart;
  isDone?: true;
  failure?: string;
}

export type Exports = WebAssembly.Exports &
  Record<`hisshi_${Task}` | "asyncify_stop_unwind" | "asyncify_stop_rewind", () => void> &
  Record<
    "hisshi_thread" | "__wasm_init_tls" | "asyncify_start_unwind" | "asyncify_start_rewind",
    (address: number) => void
  > & { __stack_pointer: WebAssembly.Global; asyncify_get_state(): number };
