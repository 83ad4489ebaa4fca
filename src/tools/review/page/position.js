// Positions, from an SFEN and USI moves. Hisshi has checked the moves, so no rule is needed here.

/**
 * @typedef {object} Piece
 * @property {string} kind As `R` or `+R`.
 * @property {number} side 0 for Black and 1 for White.
 *
 * @typedef {object} Position
 * @property {Map<string, Piece>} board By square, as `7g`.
 * @property {Record<string, number>[]} hands
 * @property {number} turn
 */

export const RANKS = "abcdefghi";

/** @type {(letters: string) => Piece} */
function pieceOf(letters) {
  const kind = letters.toUpperCase();
  return { kind, side: kind === letters ? 0 : 1 };
}

/** @type {(sfen: string) => Position} */
export function parseSfen(sfen) {
  const [rows, turn, held] = sfen.split(" ");
  /** @type {Position} */
  const position = { board: new Map(), hands: [{}, {}], turn: turn === "b" ? 0 : 1 };
  for (const [rank, row] of rows.split("/").entries()) {
    let file = 9;
    for (const [, gap, letters] of row.matchAll(/(\d)|(\+?\w)/g)) {
      if (letters) position.board.set(file + RANKS[rank], pieceOf(letters));
      file -= Number(gap ?? 1);
    }
  }
  for (const [, count, letter] of held.matchAll(/(\d*)([a-z])/gi)) {
    const { kind, side } = pieceOf(letter);
    position.hands[side][kind] = Number(count || 1);
  }
  return position;
}

/**
 * For a drop, `from` is on no board, and `dropped` is the kind.
 * @param {string} usi
 */
export function parseMove(usi) {
  const dropped = usi[1] === "*" ? usi[0] : null;
  return { from: usi.slice(0, 2), to: usi.slice(2, 4), dropped, promotes: usi.endsWith("+") };
}

/** @type {(position: Position, usi: string) => Position} */
export function after(position, usi) {
  const { from, to, dropped, promotes } = parseMove(usi);
  const board = new Map(position.board);
  const hands = position.hands.map((hand) => ({ ...hand }));
  const hand = hands[position.turn];
  const taken = board.get(to)?.kind.replace("+", "");
  if (taken) hand[taken] = (hand[taken] ?? 0) + 1;
  if (dropped) hand[dropped] -= 1;
  const kind = (promotes ? "+" : "") + (dropped ?? board.get(from)?.kind);
  board.delete(from);
  board.set(to, { kind, side: position.turn });
  return { board, hands, turn: 1 - position.turn };
}
