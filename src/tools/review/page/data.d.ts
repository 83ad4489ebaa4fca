// What `page.rs` and `tsume/page.rs` write into their pages.

/** In English, then in Japanese. */
type Translated = [string, string];

/** In Western notation, then in Japanese. */
type Written = [string, string];

interface PageData {
  /** The first view's language and script, as indices of those pairs. */
  language: number;
  script: number;
  /** The messages `page-NAME`, by name. */
  messages: Record<string, Translated>;
  /** By SFEN's capital letters, such as `+R`. */
  kanji: Record<string, string>;
}

interface Reviews extends PageData {
  games: Game[];
}

interface Game {
  title: string | null;
  /** Black's, then White's; empty if unknown. */
  names: string[];
  /** What Black and White are called. */
  sides: Translated[];
  headers: [Translated, string][];
  outline: Translated;
  /** An SFEN. */
  start: string;
  /** The rows of the summary: a heading, Black's figure and White's. */
  figures: Translated[][];
  /** For each side, the frames of its turning points, the worst first. */
  worst: number[][];
  /** The start, each move, and the ending if there is one. */
  frames: Frame[];
}

interface Frame {
  number: number | null;
  /** Null for the start, and for an ending that is not an illegal move. */
  move: Written | null;
  ending: Translated | null;
  /** Null for the start and the ending. */
  usi: string | null;
  /** Black's chance of winning after the move, from 0 to 1. */
  chance: number;
  value: Translated;
  /** The choices for the next move, the best first. */
  candidates: Candidate[];
  /** If the move threatens mate. */
  threat: { name: Translated; moves: LineMove[] } | null;
  criticism: Criticism | null;
  comments: string[];
  engineComments: string[];
}

interface Candidate {
  value: Translated;
  moves: LineMove[];
}

interface Criticism {
  /** As in `--json`. */
  mark: string;
  symbol: string;
  cause: Translated;
  /** In points of winning chance. */
  loss: number;
  /** An index of the candidates of the frame before; null if the win had only to be declared. */
  better: number | null;
}

type LineMove = [usi: string, text: Written];

interface Problems extends PageData {
  sides: Translated[];
  problems: Problem[];
}

interface Problem {
  title: Translated;
  source: Translated;
  sfen: string;
  line: LineMove[];
  /** One for each of the attacker's moves in the line. */
  turns: Turn[];
}

interface Turn {
  /** Every move, with spaces between them. */
  legal: string;
  right: string[];
  /** The other checks, each with the defence that escapes, or null if it only mates too slowly. */
  wrong: Record<string, string | null>;
}
