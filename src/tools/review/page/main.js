// Drawing the current place, and the keys and clicks that change it.

import { drawBoard } from "./board.js";
import { byId, html, keepingFocus, translatePage } from "./dom.js";
import { drawGraph, frameAt } from "./graph.js";
import { note } from "./note.js";
import { gameTitle, moveList, summary, worstMoves } from "./panels.js";
import { after, parseSfen } from "./position.js";
import {
  currentGame,
  message,
  movesOf,
  onTravel,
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
  translatePage(settings.language, message);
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
  if (!place.variation) byId("note").scrollTop = 0;
  const list = byId("moves");
  const chosen = /** @type {HTMLElement} */ (list.children[place.index]);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chosen.setAttribute("aria-current", "true");
  // Only the list scrolls, sideways on a phone: the board must stay where it is.
  const lowest = chosen.offsetTop + 2 * chosen.offsetHeight - list.clientHeight;
  const highest = chosen.offsetTop - chosen.offsetHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), highest);
  list.scrollLeft = chosen.offsetLeft + (chosen.offsetWidth - list.clientWidth) / 2;
  // A button that is really disabled would lose the focus.
  byId("previous-mark").ariaDisabled = String(nearestMark(-1) === undefined);
  byId("next-mark").ariaDisabled = String(nearestMark(1) === undefined);
}

/**
 * Chooses the one panel that a phone has room for.
 * @param {string | null} chosen
 */
function showTab(chosen) {
  for (const tab of byId("tabs").children) {
    const name = tab.getAttribute("data-tab") ?? "";
    tab.ariaCurrent = String(name === chosen);
    byId(name).classList.toggle("shown", name === chosen);
  }
}

/** @param {Partial<import("./view.js").Place>} change */
function draw(change) {
  Object.assign(place, change);
  keepingFocus(byId("note"), () => {
    showTab("note");
    drawPlace();
  });
}

/** @type {(change: Partial<import("./view.js").Place>, isJump?: boolean) => void} */
function show(change, isJump = false) {
  draw(change);
  writeAddress(isJump);
}

/** @param {number} wanted */
function framePlace(wanted) {
  const { frames } = currentGame();
  const index = Math.max(0, Math.min(wanted, frames.length - 1));
  return { index, isBefore: frames[index].criticism !== null, variation: null };
}

/** @type {(index: number, isJump?: boolean) => void} */
const goTo = (index, isJump) => show(framePlace(index), isJump);

/** The last move is played, even if it has a mark. */
function goToEnd() {
  const end = framePlace(Infinity);
  show({ ...end, isBefore: end.isBefore && !currentGame().frames[end.index].usi });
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
  // Whoever asks for English may not read kanji.
  if (name === "language") settings.script = settings.language;
  keepingFocus(byId("note"), () => {
    drawGame();
    drawPlace();
  });
  writeAddress(false);
}

/** @type {[id: string, key: string | null, act: () => void][]} */
const CONTROLS = [
  ["first", "home", () => goTo(0)],
  ["previous-mark", "arrowup", () => goTo(nearestMark(-1) ?? place.index)],
  ["previous", "arrowleft", () => stepBy(-1)],
  ["next", "arrowright", () => stepBy(1)],
  ["next-mark", "arrowdown", () => goTo(nearestMark(1) ?? place.index)],
  ["last", "end", goToEnd],
  ["back", "escape", () => show({ variation: null })],
  ["flip", "f", () => toggle("bottom")],
  ["script", "p", () => toggle("script")],
  ["language", null, () => toggle("language")],
];

for (const [id, , act] of CONTROLS) byId(id).addEventListener("click", act);
for (const tab of byId("tabs").children) {
  tab.addEventListener("click", () => showTab(tab.getAttribute("data-tab")));
}

// The keys are taken even from the menu of games, which Space or a click still opens.
document.addEventListener("keydown", (event) => {
  const control = CONTROLS.find(([, key]) => key === event.key.toLowerCase());
  const isMenuOpen = CSS.supports("selector(:open)") && menu.matches(":open");
  if (!control || isMenuOpen || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  control[2]();
});

/** @param {PointerEvent} event */
function seek(event) {
  if (!graph.hasPointerCapture(event.pointerId)) return;
  draw(framePlace(frameAt(graph, currentGame().frames, event.clientX)));
}

graph.addEventListener("pointerdown", (event) => {
  graph.setPointerCapture(event.pointerId);
  // A finger may only be starting to scroll the page.
  if (event.pointerType === "mouse") seek(event);
});
graph.addEventListener("pointermove", (event) => {
  if (Math.abs(event.movementX) > Math.abs(event.movementY)) seek(event);
});
graph.addEventListener("pointerup", seek);
// Browsers list every address in their history, so only the last place of a drag gets one.
graph.addEventListener("lostpointercapture", () => writeAddress(false));
new ResizeObserver(() => drawGraph(graph, currentGame(), place.index)).observe(graph);

document.body.classList.toggle("many-games", reviews.games.length > 1);
menu.addEventListener("change", () => {
  place.game = menu.selectedIndex;
  drawGame();
  goTo(0, true);
});

function restore() {
  readPlace();
  keepingFocus(byId("note"), drawGame);
  show({});
}

onTravel(restore);
readSettings();
restore();
