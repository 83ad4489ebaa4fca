// Solving mating problems by tapping. Hisshi has listed the moves and judged every check.

import { drawBoard, spotAt } from "./board.js";
import { byId, html, keepingFocus, translatePage } from "./dom.js";
import { after, parseSfen } from "./position.js";

/** Long enough to see one's own move before the defender's. */
const REPLY_MILLISECONDS = 400;
const STORED = "hisshi-solved ";

/** @type {Problems} */
const data = JSON.parse(byId("data").textContent ?? "");
const board = /** @type {SVGGraphicsElement} */ (/** @type {Element} */ (byId("board")));
const menu = /** @type {HTMLSelectElement} */ (byId("problems"));
const look = { language: data.language, script: data.script };
const solved = new Set(data.problems.map(({ sfen }) => sfen).filter((sfen) => remembers(sfen)));

/** @param {number} index */
const newAttempt = (index) => ({
  index,
  /** @type {string[]} Both sides' moves, of which the last may be a wrong check and its answer. */
  moves: [],
  /** How many of them are right. */
  rightMoves: 0,
  /** @type {string | null} */
  chosen: null,
  /** @type {string | null} A move that waits for the choice of promotion. */
  undecided: null,
  /** The name of a message. */
  status: "your-move",
  hasSeenAnswer: false,
});
const firstOpen = data.problems.findIndex(({ sfen }) => !solved.has(sfen));
let attempt = newAttempt(Math.max(0, firstOpen));
let replyTimer = 0;

/** @type {(sfen: string, isSolved?: boolean) => boolean} */
function remembers(sfen, isSolved = false) {
  try {
    if (isSolved) localStorage.setItem(STORED + sfen, "1");
    return localStorage.getItem(STORED + sfen) !== null;
  } catch {
    // Previews and private windows may have no storage.
    return false;
  }
}

/** @param {string} name */
const words = (name) => data.messages[name][look.language];
const problem = () => data.problems[attempt.index];

/** @returns {Turn | undefined} Only while a move is awaited. */
function currentTurn() {
  const { moves, rightMoves } = attempt;
  return moves.length === rightMoves ? problem().turns[rightMoves / 2] : undefined;
}

/** @returns {import("./board.js").Scene} */
function scene() {
  const { moves, chosen, undecided } = attempt;
  return {
    position: moves.reduce(after, parseSfen(problem().sfen)),
    last: moves.at(-1) ?? null,
    arrows: { undecided },
    chosen,
    bottom: 0,
    script: look.script,
    kanji: data.kanji,
    sides: data.sides.map((side) => side[look.language]),
  };
}

function drawAttempt() {
  const { index, moves, status, undecided } = attempt;
  translatePage(look.language, words);
  byId("script").textContent = ["歩", "P"][look.script];
  const entries = data.problems.map(({ title, sfen }, at) =>
    html("option", {}, `${at + 1}. ${title[look.language]}${solved.has(sfen) ? " ✓" : ""}`),
  );
  menu.replaceChildren(...entries);
  menu.selectedIndex = index;
  drawBoard(board, scene());
  Object.assign(byId("status"), { className: status, textContent: words(status) });
  byId("promotion").hidden = !undecided;
  byId("controls").hidden = Boolean(undecided);
  const played = problem().line.filter(
    ([usi], ply) => usi === moves[ply] && ply < attempt.rightMoves,
  );
  byId("line").replaceChildren(
    ...played.map(([, text]) => html("span", { class: "move" }, text[look.script])),
  );
  byId("source").textContent = problem().source[look.language];
}

/** @param {Partial<typeof attempt>} change */
function update(change) {
  Object.assign(attempt, { chosen: null, undecided: null }, change);
  keepingFocus(byId("status"), drawAttempt);
}

/** @param {string} usi */
function play(usi) {
  const turn = currentTurn();
  if (!turn) return;
  const isRight = turn.right.includes(usi);
  if (!isRight && !(usi in turn.wrong)) return update({ status: "not-check" });
  const moves = [...attempt.moves, usi];
  const reply = isRight ? problem().line[moves.length]?.[0] : turn.wrong[usi];
  const whole = reply ? [...moves, reply] : moves;
  const rightMoves = isRight ? whole.length : attempt.rightMoves;
  if (isRight && !reply && !attempt.hasSeenAnswer) {
    solved.add(problem().sfen);
    remembers(problem().sfen, true);
  }
  if (!reply) return update({ moves, rightMoves, status: isRight ? "solved" : "too-slow" });
  update({ moves, status: "check" });
  const status = isRight ? "go-on" : "escapes";
  replyTimer = setTimeout(() => update({ moves: whole, rightMoves, status }), REPLY_MILLISECONDS);
}

/** Takes back a wrong check, or else the last right one. */
function undo() {
  clearTimeout(replyTimer);
  const { moves, rightMoves } = attempt;
  const kept = moves.length > rightMoves ? rightMoves : Math.max(0, rightMoves - 1) & ~1;
  update({ moves: moves.slice(0, kept), rightMoves: kept, status: "your-move" });
}

/** @param {string | undefined} spot */
function tap(spot) {
  if (["escapes", "too-slow"].includes(attempt.status)) return undo();
  const legal = currentTurn()?.legal.split(" ");
  if (!legal) return;
  const { chosen } = attempt;
  const choices = legal.filter((usi) => usi.startsWith(`${chosen}${spot}`));
  if (choices.length === 1) return play(choices[0]);
  if (choices.length > 1) return update({ undecided: `${chosen}${spot}`, status: "promotion" });
  if (!spot || spot === chosen) return update({ status: "your-move" });
  if (legal.some((usi) => usi.startsWith(spot)))
    return update({ chosen: spot, status: "your-move" });
  update({ status: chosen ? "illegal" : "your-move" });
}

/**
 * The move that is due, after taking back any wrong one.
 * @returns {string | undefined}
 */
function dueMove() {
  if (attempt.status === "check") return undefined;
  if (attempt.moves.length > attempt.rightMoves) undo();
  return problem().line[attempt.rightMoves]?.[0];
}

function hint() {
  const usi = dueMove();
  if (usi) update({ chosen: usi.slice(0, 2), status: "hinted" });
}

function showAnswer() {
  const usi = dueMove();
  if (!usi) return;
  attempt.hasSeenAnswer = true;
  play(usi);
}

/** @param {number} index */
function choose(index) {
  clearTimeout(replyTimer);
  attempt = newAttempt((index + data.problems.length) % data.problems.length);
  update({});
}

/** @param {Partial<typeof look>} change */
function restyle(change) {
  Object.assign(look, change);
  drawAttempt();
}

/** @type {Record<string, () => void>} */
const CLICKS = {
  previous: () => choose(attempt.index - 1),
  next: () => choose(attempt.index + 1),
  undo,
  hint,
  answer: showAnswer,
  promote: () => play(`${attempt.undecided}+`),
  decline: () => play(`${attempt.undecided}`),
  script: () => restyle({ script: 1 - look.script }),
  language: () => restyle({ language: 1 - look.language, script: 1 - look.language }),
};
for (const [id, act] of Object.entries(CLICKS)) byId(id).addEventListener("click", act);
menu.addEventListener("change", () => choose(menu.selectedIndex));
board.addEventListener("click", (event) => tap(spotAt(board, scene(), event)));
document.addEventListener("keydown", ({ key, ctrlKey, altKey, metaKey, target }) => {
  const id = { ArrowLeft: "previous", ArrowRight: "next", p: "script" }[key];
  if (id && !(ctrlKey || altKey || metaKey) && target !== menu) CLICKS[id]();
});
drawAttempt();
