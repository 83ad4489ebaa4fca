// The parts of the page that list a whole game: its moves, the worst of them, and the summary.

import { button, html } from "./dom.js";
import { message, translated, written } from "./view.js";

/** @type {(game: Game, side: number) => string} */
const player = ({ names, sides }, side) =>
  `${"▲△"[side]} ${names[side] || translated(sides[side])}`;

/** @param {Game} game */
export function gameTitle(game) {
  const players = `${player(game, 0)} – ${player(game, 1)}`;
  return game.title ? `${game.title}: ${players}` : players;
}

/**
 * The move or the ending, and its mark.
 * @param {Frame} frame
 */
export function frameName({ move, ending, criticism }) {
  const words = [move && written(move), ending && translated(ending), criticism?.symbol];
  return words.filter(Boolean).join(" ") || message("start");
}

/** @param {Frame} frame */
const moveNumber = ({ number }) => html("span", { class: "number" }, String(number ?? ""));

/** @type {(game: Game, firstMover: number, onChoice: (index: number) => void) => HTMLElement[]} */
export function moveList(game, firstMover, onChoice) {
  return game.frames.map((frame, index) => {
    const attributes = {
      id: `move-${index}`,
      class: index === 0 ? "start" : ["white", "black"][(index + firstMover) % 2],
      "data-mark": frame.criticism?.mark,
      title: frame.criticism ? translated(frame.criticism.cause) : undefined,
      // The arrow keys move through the list, so Tab need not.
      tabindex: -1,
    };
    const name = frameName(frame) + (frame.comments.length ? " *" : "");
    const tags = frame.threat
      ? [html("small", { class: "tag" }, translated(frame.threat.name))]
      : [];
    return button(attributes, () => onChoice(index), moveNumber(frame), name, ...tags);
  });
}

/** @type {(game: Game, onChoice: (index: number) => void) => HTMLElement[]} */
export function worstMoves(game, onChoice) {
  const lists = game.worst.map((indices, side) => {
    const entries = indices.map((index) => {
      const frame = game.frames[index];
      const loss = html("span", { class: "loss" }, `−${frame.criticism?.loss}%`);
      const name = html("span", {}, frameName(frame));
      const attributes = { id: `worst-${index}`, "data-mark": frame.criticism?.mark };
      return button(attributes, () => onChoice(index), moveNumber(frame), name, loss);
    });
    const body = entries.length ? entries : [html("p", { class: "faint" }, message("none"))];
    return html("div", { "data-side": side }, html("h3", {}, player(game, side)), ...body);
  });
  return [html("h2", {}, message("worst")), ...lists];
}

/** @param {Game} game */
export function summary({ figures, headers, sides }) {
  /** @type {(tag: string, texts: string[]) => HTMLElement} */
  const row = (tag, [heading, ...cells]) =>
    html("tr", {}, html("th", {}, heading), ...cells.map((cell) => html(tag, {}, cell)));
  const names = sides.map((side, index) => `${"▲△"[index]} ${translated(side)}`);
  const rows = figures.map((texts) => row("td", texts.map(translated)));
  return [
    html("table", {}, row("th", ["", ...names]), ...rows),
    ...headers.map(([key, value]) => html("p", { class: "faint" }, `${translated(key)}: ${value}`)),
  ];
}
