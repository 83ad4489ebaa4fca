// The page that reviews a game or solves a mating problem, on the reader's own device.

import { drawBoard } from "../../../tools/review/page/board.js";
import { button, byId, html, svg } from "../../../tools/review/page/dom.js";
import { after, parseSfen } from "../../../tools/review/page/position.js";
import { review, solve } from "../package/hisshi.js";

const QUICK_NODES = 50_000;

const root = document.documentElement;
const games = /** @type {HTMLTextAreaElement} */ (byId("games"));
const file = /** @type {HTMLInputElement} */ (byId("file"));
const thorough = /** @type {HTMLInputElement} */ (byId("thorough"));
const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
const save = /** @type {HTMLAnchorElement} */ (byId("save"));
let stopper = new AbortController();

/** @param {boolean} isBusy */
function setBusy(isBusy) {
  for (const id of ["review", "solve"]) byId(id).toggleAttribute("disabled", isBusy);
  byId("stop").hidden = progress.hidden = !isBusy;
  progress.removeAttribute("value");
}

/**
 * Gives `work` what the reader has entered, and shows its progress and its error.
 * @param {(games: string | Uint8Array, options: import("../package/hisshi.js").StudyOptions) => Promise<void>} work
 */
async function run(work) {
  stopper = new AbortController();
  const { signal } = stopper;
  /** @type {(done: number, total: number) => void} */
  const onProgress = (done, total) => Object.assign(progress, { max: total, value: done });
  for (const id of ["error", "solutions"]) byId(id).replaceChildren();
  setBusy(true);
  try {
    const chosen = file.files?.[0];
    const entered = chosen ? new Uint8Array(await chosen.arrayBuffer()) : games.value;
    await work(entered, { language: root.lang, signal, onProgress });
  } catch (error) {
    if (!signal.aborted) byId("error").textContent = /** @type {Error} */ (error).message;
  }
  setBusy(false);
}

/** @param {string | null} page That of a review, or none to return to the form. */
function showReview(page) {
  byId("asking").hidden = page !== null;
  byId("reviewing").hidden = page === null;
  document.querySelector("iframe")?.remove();
  URL.revokeObjectURL(save.href);
  if (page === null) return byId("review").focus();
  save.href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  const frame = html("iframe", { src: save.href, title: "Hisshi" });
  // The review's keys work only while it has the focus.
  frame.addEventListener("load", () => frame.focus());
  byId("reviewing").append(frame);
}

/** @param {import("../package/hisshi.js").Solution} solution */
function solutionPanel({ report, sfen, moves, sides, kanji }) {
  const board = svg("svg", { class: "board", lang: "ja", role: "img", "aria-label": sfen });
  const start = parseSfen(sfen);
  const look = { bottom: start.turn, script: Number(root.lang === "ja"), sides, kanji };
  const steps = ["|‹", ...moves.map(([, written]) => written)].map((label, count) =>
    button({}, () => show(count), label),
  );
  /** @param {number} count The moves that are played. */
  function show(count) {
    const played = moves.slice(0, count).map(([usi]) => usi);
    const arrows = { better: moves[count]?.[0] };
    const position = played.reduce(after, start);
    drawBoard(board, { ...look, position, last: played.at(-1) ?? null, arrows });
    for (const [index, step] of steps.entries()) step.ariaCurrent = String(index === count);
  }
  show(0);
  const line = moves.length > 0 ? [html("nav", {}, ...steps)] : [];
  return html("section", {}, html("p", {}, report), board, ...line);
}

/** @type {Record<string, () => void>} */
const clicks = {
  language: () => root.setAttribute("lang", root.lang === "ja" ? "en" : "ja"),
  stop: () => stopper.abort(),
  another: () => showReview(null),
  review: () =>
    run(async (entered, options) => {
      const nodes = thorough.checked ? undefined : QUICK_NODES;
      showReview(await review(entered, { ...options, nodes }));
    }),
  solve: () =>
    run(async (entered, options) => {
      byId("solutions").append(...(await solve(entered, options)).map(solutionPanel));
      byId("solutions").scrollIntoView();
    }),
};
for (const [id, click] of Object.entries(clicks)) byId(id).addEventListener("click", click);

// Whichever was given last is the one that counts.
games.addEventListener("input", () => Object.assign(file, { value: "" }));
file.addEventListener("change", () => Object.assign(games, { value: "" }));
root.lang = navigator.language.startsWith("ja") ? "ja" : "en";
