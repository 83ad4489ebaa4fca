// What is being shown, and the keys and clicks that change it.

import { drawBoard } from "./board.js";
import { byId, html } from "./dom.js";
import { drawGraph, frameAt } from "./graph.js";
import { facts, gameTitle, moveList, note } from "./panels.js";
import { after, parseSfen } from "./position.js";

/** @type {Reviews} */
const reviews = JSON.parse(byId("reviews").textContent ?? "");
const graph = byId("graph");
const view = {
  game: reviews.games[0],
  /** @type {import("./position.js").Position[]} One for each frame. */
  positions: [],
  index: 0,
  /** @type {import("./panels.js").Detour | null} */
  detour: null,
  bottom: 0,
};

/** @param {Game} game */
function openGame(game) {
  let position = parseSfen(game.start);
  view.game = game;
  view.positions = game.frames.map(({ usi }) => {
    position = usi ? after(position, usi) : position;
    return position;
  });
  document.title = gameTitle(game);
  byId("title").textContent = gameTitle(game);
  byId("outline").textContent = game.outline;
  byId("moves").replaceChildren(...moveList(game, view.positions[0].turn, goTo));
  byId("facts").replaceChildren(...facts(game));
  goTo(0);
}

/** @param {number} index */
function goTo(index) {
  view.index = Math.max(0, Math.min(index, view.game.frames.length - 1));
  show(null);
}

/** @returns {import("./board.js").Scene} */
function currentScene() {
  const { game, positions, index, detour, bottom } = view;
  if (detour) {
    const moves = game.frames[detour.origin].line.slice(0, detour.steps).map(({ usi }) => usi);
    const position = moves.reduce(after, positions[detour.origin]);
    return { position, last: moves[moves.length - 1], arrow: null, bottom };
  }
  const better = game.frames[index].criticism && game.frames[index - 1].line[0];
  const arrow = better ? { usi: better.usi, side: positions[index - 1].turn } : null;
  return { position: positions[index], last: game.frames[index].usi, arrow, bottom };
}

/** @param {import("./panels.js").Detour | null} detour */
function show(detour) {
  view.detour = detour;
  const { game, index } = view;
  drawBoard(byId("board"), currentScene(), reviews.kanji);
  byId("board").classList.toggle("exploring", detour !== null);
  drawGraph(graph, game.frames, index);
  byId("note").replaceChildren(...note(game, index, detour, show));
  const list = byId("moves");
  const chosen = /** @type {HTMLElement} */ (list.children[index]);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chosen.setAttribute("aria-current", "true");
  // Only the list scrolls: on a phone, the board must stay where it is.
  const lowest = chosen.offsetTop + 2 * chosen.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(
    Math.max(list.scrollTop, lowest),
    chosen.offsetTop - chosen.offsetHeight,
  );
  byId("previous-mark").toggleAttribute("disabled", nearestMark(-1) === undefined);
  byId("next-mark").toggleAttribute("disabled", nearestMark(1) === undefined);
}

/** @param {number} direction */
function nearestMark(direction) {
  const { frames } = view.game;
  for (let index = view.index + direction; frames[index]; index += direction) {
    if (frames[index].criticism) return index;
  }
  return undefined;
}

/**
 * Along the line that is being shown, or else along the game.
 * @param {number} direction
 */
function stepBy(direction) {
  if (!view.detour) return goTo(view.index + direction);
  const { origin } = view.detour;
  const steps = Math.min(view.detour.steps + direction, view.game.frames[origin].line.length);
  show(steps > 0 ? { origin, steps } : null);
}

function flipBoard() {
  view.bottom = 1 - view.bottom;
  show(view.detour);
}

/** @type {[id: string | null, key: string, act: () => void][]} */
const CONTROLS = [
  ["first", "home", () => goTo(0)],
  ["previous-mark", "arrowup", () => goTo(nearestMark(-1) ?? view.index)],
  ["previous", "arrowleft", () => stepBy(-1)],
  ["next", "arrowright", () => stepBy(1)],
  ["next-mark", "arrowdown", () => goTo(nearestMark(1) ?? view.index)],
  ["last", "end", () => goTo(Infinity)],
  ["flip", "f", flipBoard],
  [null, "escape", () => show(null)],
];

for (const [id, , act] of CONTROLS) {
  if (id) byId(id).addEventListener("click", act);
}

document.addEventListener("keydown", (event) => {
  const control = CONTROLS.find(([, key]) => key === event.key.toLowerCase());
  const isTheirs = event.ctrlKey || event.altKey || event.metaKey || event.target === byId("games");
  if (!control || isTheirs) return;
  event.preventDefault();
  control[2]();
});

/** @param {MouseEvent} event */
const seek = (event) => goTo(frameAt(graph, view.game.frames, event.clientX));
graph.addEventListener("pointerdown", (event) => {
  graph.setPointerCapture(event.pointerId);
  // A finger may only be starting to scroll the page.
  if (event.pointerType === "mouse") seek(event);
});
graph.addEventListener("pointermove", (event) => {
  const isSideways = Math.abs(event.movementX) > Math.abs(event.movementY);
  if (graph.hasPointerCapture(event.pointerId) && isSideways) seek(event);
});
graph.addEventListener("pointerup", seek);
new ResizeObserver(() => drawGraph(graph, view.game.frames, view.index)).observe(graph);

const menu = /** @type {HTMLSelectElement} */ (byId("games"));
menu.hidden = reviews.games.length < 2;
menu.append(
  ...reviews.games.map((game, index) => html("option", {}, `${index + 1}. ${gameTitle(game)}`)),
);
menu.addEventListener("change", () => openGame(reviews.games[menu.selectedIndex]));
openGame(view.game);
