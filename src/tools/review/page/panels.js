// The parts of the page that are text: the move list, the note on a move, and the summary.

import { button, html } from "./dom.js";

/**
 * A place in the best line of the frame `origin`, after `steps` of its moves.
 * @typedef {{ origin: number, steps: number }} Detour
 */

/** @param {Game} game */
export function gameTitle({ title, names }) {
  const players = `▲ ${names[0] || "Black"} – △ ${names[1] || "White"}`;
  return title ? `${title}: ${players}` : players;
}

/** @param {Frame} frame */
const marked = ({ text, criticism }) => (criticism ? `${text} ${criticism.symbol}` : text);

/** @type {(game: Game, firstMover: number, onChoice: (index: number) => void) => HTMLElement[]} */
export function moveList(game, firstMover, onChoice) {
  return game.frames.map((frame, index) => {
    const attributes = {
      class: index === 0 ? "start" : ["white", "black"][(index + firstMover) % 2],
      "data-mark": frame.criticism?.mark,
      title: frame.criticism?.cause,
      // The arrow keys move through the list, so Tab need not.
      tabindex: -1,
    };
    const number = html("span", { class: "faint" }, String(frame.number ?? ""));
    const hasComment = frame.comments.some((comment) => !/^[*#]/.test(comment));
    return button(attributes, () => onChoice(index), number, marked(frame), hasComment ? " *" : "");
  });
}

/** @type {(game: Game, index: number, detour: Detour | null, onDetour: (detour: Detour) => void) => HTMLElement[]} */
export function note({ frames }, index, detour, onDetour) {
  /** @type {(heading: string, origin: number) => HTMLElement} */
  const line = (heading, origin) => {
    const moves = frames[origin].line.map(({ text }, ply) => {
      const isShown = detour?.origin === origin && detour.steps === ply + 1;
      const show = () => onDetour({ origin, steps: ply + 1 });
      return button({ "aria-current": String(isShown) }, show, text);
    });
    const attributes = { class: origin < index ? "line better" : "line" };
    return html("p", attributes, heading, ...(moves.length ? moves : ["declare a win"]));
  };
  const frame = frames[index];
  const mark = { "data-mark": frame.criticism?.mark };
  const name = html("span", mark, frame.number === null ? "" : `${frame.number}. `, marked(frame));
  const parts = [html("h2", {}, name, html("span", { class: "faint" }, frame.value))];
  if (frame.criticism) {
    parts.push(html("p", mark, frame.criticism.cause), line("Better: ", index - 1));
  }
  parts.push(html("p", { class: "comments" }, frame.comments.join("\n")));
  // After an ending, the best play is the same line as the better one.
  if (frame.line.length && (frame.usi || !frame.criticism)) parts.push(line("Best next: ", index));
  return parts;
}

/** @param {Game} game */
export function facts({ figures: [black, white], headers }) {
  /** @type {(tag: string, heading: string, ...cells: string[]) => HTMLElement} */
  const row = (tag, heading, ...cells) =>
    html("tr", {}, html("th", {}, heading), ...cells.map((cell) => html(tag, {}, cell)));
  const rows = black.map(([heading, figure], index) => row("td", heading, figure, white[index][1]));
  return [
    html("table", {}, row("th", "", "▲ Black", "△ White"), ...rows),
    ...headers.map(([key, value]) => html("p", { class: "faint" }, `${key}: ${value}`)),
  ];
}
