/** Where the files are, and how much memory may be used. */
export interface LoadOptions {
  /** Gives the URL, or in Node the path, of `hisshi.wasm` or `hisshi.worker.js`. */
  locateFile?: (name: string) => string;
  /** The contents of `hisshi.wasm`, which is then not fetched. */
  wasmBinary?: ArrayBuffer | Uint8Array;
  /** In megabytes: 2048 at most, and by default. Memory is taken only as it is needed. */
  maximumMemory?: number;
}

export interface EngineOptions extends LoadOptions {
  /** Hears why the engine has failed, as the listeners do. */
  printErr?: (line: string) => void;
}

export interface Engine {
  /** Sends a USI command. Commands wait their turn, and `quit` is `terminate()`. */
  postMessage(command: string): void;
  /** `listener` gets each line that the engine says. */
  addMessageListener(listener: (line: string) => void): void;
  removeMessageListener(listener: (line: string) => void): void;
  /** Ends the engine at once, and frees its memory. It says nothing more. */
  terminate(): void;
  /** Files for the options to name, such as a network or a book. Folders need not be made. */
  FS: {
    writeFile(path: string, contents: Uint8Array | ArrayBuffer | string): void;
    mkdir(path: string): void;
    mkdirTree(path: string): void;
  };
}

/** Starts an engine on a Worker of its own. */
export default function createEngine(options?: EngineOptions): Promise<Engine>;

export interface StudyOptions extends LoadOptions {
  /** A locale, such as `ja`. English is the default. */
  language?: string;
  /** Stops the work, and rejects its promise. */
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** A record, a link or an SFEN: as text, or as a file's bytes in any encoding. */
export type Games = string | Uint8Array;

/** Gives the page of `hisshi review --html`. `nodes` are for each position: 300,000 by default. */
export function review(games: Games, options?: StudyOptions & { nodes?: number }): Promise<string>;

export interface Solution {
  /** The answer in words. */
  report: string;
  sfen: string;
  /** The mate, if there is one: each move in USI and in the language's notation. */
  moves: [usi: string, written: string][];
  /** What the language calls Black and White. */
  sides: string[];
  /** The kanji of each kind of piece, by its letters in SFEN. */
  kanji: Record<string, string>;
}

/** Solves each mating problem, as `hisshi mate` does, within `seconds`: 60 by default. */
export function solve(
  problems: Games,
  options?: StudyOptions & { seconds?: number },
): Promise<Solution[]>;
