// Drawing the current place, and the keys and clicks that change it.

import { drawBoard } from "./board.js";
import { byId, html } from "./dom.js";
import { drawGraph, frameAt } from "./graph.js";
import { note } from "./note.js";
import { gameTitle, moveList, summary, worstMoves } from "./panels.js";
import { after, parseSfen } from "./position.js";
import {
  currentGame,
  message,
  movesOf,
  place,
  readPlace,
  readSettings,
  reviews,
  settings,
  translated,
  writeAddress,
} from "./view.js";

const graph = byId("graph");
const menu = /** @type {HTMLSelectElement} */ (byId("games"));
/** @type {import("./position.js").Position[]} One for each frame of the current game. */
let positions = [];

/** Draws what changes only with the game, the language or the script. */
function drawGame() {
  const game = currentGame();
  let position = parseSfen(game.start);
  positions = game.frames.map(({ usi }) => {
    position = usi ? after(position, usi) : position;
    return position;
  });
  document.documentElement.lang = ["en", "ja"][settings.language];
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = message(element.getAttribute("data-text") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    const label = message(element.getAttribute("data-label") ?? "");
    for (const name of ["aria-label", "title"]) element.setAttribute(name, label);
  }
  byId("script").textContent = ["歩", "P"][settings.script];
  document.title = gameTitle(game);
  byId("title").textContent = gameTitle(game);
  byId("outline").textContent = translated(game.outline);
  menu.replaceChildren(
    ...reviews.games.map((each, index) => html("option", {}, `${index + 1}. ${gameTitle(each)}`)),
  );
  menu.selectedIndex = place.game;
  byId("moves").replaceChildren(...moveList(game, positions[0].turn, goTo));
  byId("worst").replaceChildren(...worstMoves(game, jumpTo));
  byId("summary").replaceChildren(...summary(game));
}

/** @returns {import("./board.js").Scene} */
function currentScene() {
  const { frames, sides } = currentGame();
  const { index, isBefore, variation } = place;
  const look = { ...settings, sides: sides.map(translated), kanji: reviews.kanji };
  if (variation) {
    const moves = movesOf(variation)
      .slice(0, variation.steps)
      .map(([usi]) => usi);
    const position = moves.reduce(after, positions[variation.origin]);
    return { ...look, position, last: moves[moves.length - 1], arrows: {} };
  }
  const { usi, criticism } = frames[index];
  if (!isBefore) return { ...look, position: positions[index], last: usi, arrows: {} };
  const better = frames[index - 1].candidates[criticism?.better ?? -1]?.moves[0][0];
  const arrows = { played: usi, better };
  return { ...look, position: positions[index - 1], last: frames[index - 1].usi, arrows };
}

function drawPlace() {
  drawBoard(byId("board"), currentScene());
  document.body.classList.toggle("in-variation", place.variation !== null);
  drawGraph(graph, currentGame(), place.index);
  byId("note").replaceChildren(...note(showVariation));
  const list = byId("moves");
  const chosen = /** @type {HTMLElement} */ (list.children[place.index]);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chosen.setAttribute("aria-current", "true");
  // Only the list scrolls, sideways on a phone: the board must stay where it is.
  const lowest = chosen.offsetTop + 2 * chosen.offsetHeight - list.clientHeight;
  const highest = chosen.offsetTop - chosen.offsetHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), highest);
  list.scrollLeft = chosen.offsetLeft + (chosen.offsetWidth - list.clientWidth) / 2;
  byId("previous-mark").toggleAttribute("disabled", nearestMark(-1) === undefined);
  byId("next-mark").toggleAttribute("disabled", nearestMark(1) === undefined);
}

/** @type {(change: Partial<import("./view.js").Place>, isJump?: boolean) => void} */
function show(change, isJump = false) {
  Object.assign(place, change);
  drawPlace();
  writeAddress(isJump);
}

/** @type {(wanted: number, isJump?: boolean) => void} */
function goTo(wanted, isJump = false) {
  const { frames } = currentGame();
  const index = Math.max(0, Math.min(wanted, frames.length - 1));
  show({ index, isBefore: frames[index].criticism !== null, variation: null }, isJump);
}

/** @param {number} index */
function jumpTo(index) {
  goTo(index, true);
  scrollTo(0, 0);
}

/** @param {import("./view.js").Variation} variation */
const showVariation = (variation) => show({ variation }, place.variation === null);

/** @param {number} direction */
function nearestMark(direction) {
  const { frames } = currentGame();
  for (let index = place.index + direction; frames[index]; index += direction) {
    if (frames[index].criticism) return index;
  }
  return undefined;
}

/**
 * Along the line that is being shown, or else along the game, where a marked move takes two steps:
 * the position before it, with the arrows, and the position after it.
 * @param {number} direction
 */
function stepBy(direction) {
  const { frames } = currentGame();
  const { index, isBefore, variation } = place;
  /** @param {Frame | undefined} frame */
  const hasTwoSteps = (frame) => Boolean(frame?.criticism && frame.usi);
  if (variation) {
    const steps = Math.min(variation.steps + direction, movesOf(variation).length);
    show({ variation: steps > 0 ? { ...variation, steps } : null });
  } else if (hasTwoSteps(frames[index]) && isBefore === direction > 0) {
    show({ isBefore: !isBefore });
  } else if (direction < 0 && hasTwoSteps(frames[index - 1])) {
    show({ index: index - 1, isBefore: false });
  } else if (frames[index + direction]) {
    goTo(index + direction);
  }
}

/** @param {keyof typeof settings} name */
function toggle(name) {
  settings[name] = 1 - settings[name];
  drawGame();
  show({});
}

/** @type {[id: string, key: string | null, act: () => void][]} */
const CONTROLS = [
  ["first", "home", () => goTo(0)],
  ["previous-mark", "arrowup", () => goTo(nearestMark(-1) ?? place.index)],
  ["previous", "arrowleft", () => stepBy(-1)],
  ["next", "arrowright", () => stepBy(1)],
  ["next-mark", "arrowdown", () => goTo(nearestMark(1) ?? place.index)],
  ["last", "end", () => goTo(Infinity)],
  ["back", "escape", () => show({ variation: null })],
  ["flip", "f", () => toggle("bottom")],
  ["script", "p", () => toggle("script")],
  ["language", null, () => toggle("language")],
];

for (const [id, , act] of CONTROLS) byId(id).addEventListener("click", act);

// The keys are taken even from the menu of games, which Space or a click still opens.
document.addEventListener("keydown", (event) => {
  const control = CONTROLS.find(([, key]) => key === event.key.toLowerCase());
  const isMenuOpen = CSS.supports("selector(:open)") && menu.matches(":open");
  if (!control || isMenuOpen || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  control[2]();
});

/** @param {MouseEvent} event */
const seek = (event) => goTo(frameAt(graph, currentGame().frames, event.clientX));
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
new ResizeObserver(() => drawGraph(graph, currentGame(), place.index)).observe(graph);

document.body.classList.toggle("many-games", reviews.games.length > 1);
menu.addEventListener("change", () => {
  place.game = menu.selectedIndex;
  drawGame();
  goTo(0, true);
});

function restore() {
  readPlace();
  drawGame();
  show({});
}

addEventListener("popstate", restore);
readSettings();
restore();
