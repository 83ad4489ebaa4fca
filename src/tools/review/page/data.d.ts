// What `page.rs` writes into the page.

interface Reviews {
  /** By SFEN's capital letters, such as `+R`. */
  kanji: Record<string, string>;
  games: Game[];
}

interface Game {
  title: string | null;
  /** Black's, then White's; empty if unknown. */
  names: string[];
  headers: [string, string][];
  outline: string;
  /** An SFEN. */
  start: string;
  /** For each side, its figures under their headings. */
  figures: [string, string][][];
  /** The start, each move, and the ending if there is one. */
  frames: Frame[];
}

interface Frame {
  number: number | null;
  text: string;
  /** Null for the start and the ending. */
  usi: string | null;
  /** Black's chance of winning after the move, from 0 to 1. */
  chance: number;
  value: string;
  /** The best play after the move. */
  line: LineMove[];
  criticism: { mark: string; symbol: string; cause: string } | null;
  comments: string[];
}

interface LineMove {
  usi: string;
  text: string;
}
