// The note on the current move: its verdict, the better line, comments and candidates.

import { button, html } from "./dom.js";
import { frameName } from "./panels.js";
import { currentGame, message, movesOf, place, translated, written } from "./view.js";

/** @typedef {(variation: import("./view.js").Variation) => void} OnVariation */

/**
 * A button for each move of a candidate of the frame `origin`.
 * @type {(origin: number, candidate: number, onVariation: OnVariation) => HTMLElement[]}
 */
function lineButtons(origin, candidate, onVariation) {
  const shown = place.variation;
  return movesOf({ origin, candidate, steps: 0 }).map(([, text], ply) => {
    const steps = ply + 1;
    const isShown =
      shown?.origin === origin && shown.candidate === candidate && shown.steps === steps;
    const id = `line-${origin}-${candidate}-${steps}`;
    const onClick = () => onVariation({ origin, candidate, steps });
    return button({ id, "aria-current": String(isShown) }, onClick, written(text));
  });
}

/** @type {(heading: string, origin: number, skipped: number | null, onVariation: OnVariation) => HTMLElement[]} */
function candidateList(heading, origin, skipped, onVariation) {
  const lines = currentGame().frames[origin].candidates.flatMap(({ value }, candidate) => {
    if (candidate === skipped) return [];
    const label = html("span", { class: "faint" }, translated(value));
    return [
      html("p", { class: "line candidate" }, label, ...lineButtons(origin, candidate, onVariation)),
    ];
  });
  return lines.length ? [html("h3", {}, message(heading)), ...lines] : [];
}

/** @type {(criticism: Criticism, onVariation: OnVariation) => HTMLElement[]} */
function verdict({ mark, cause, better }, onVariation) {
  const moves =
    better === null ? [message("declare")] : lineButtons(place.index - 1, better, onVariation);
  const parts = [
    html("p", { class: "verdict", "data-mark": mark }, translated(cause)),
    html("p", { class: "line better" }, `${message("better")}: `, ...moves),
  ];
  const hasArrows = place.isBefore && !place.variation && currentGame().frames[place.index].usi;
  return hasArrows ? [...parts, html("p", { class: "faint" }, message("before"))] : parts;
}

/** @type {(onVariation: OnVariation) => HTMLElement[]} */
export function note(onVariation) {
  const { index, isBefore } = place;
  const frame = currentGame().frames[index];
  const { number, criticism, threat, comments, engineComments } = frame;
  const name = html(
    "span",
    { "data-mark": criticism?.mark },
    number ? `${number}. ` : "",
    frameName(frame),
  );
  const value = html("span", { class: "faint value" }, translated(frame.value));
  const parts = [html("h2", {}, name, value)];
  if (criticism) parts.push(...verdict(criticism, onVariation));
  if (threat) {
    const tag = html("span", { class: "tag" }, translated(threat.name));
    const moves = threat.moves.map(([, text]) => html("span", { class: "move" }, written(text)));
    parts.push(html("p", { class: "line threat" }, tag, ...moves));
  }
  if (comments.length) parts.push(html("p", { class: "comments" }, comments.join("\n")));
  // The candidates are those of the position on the board.
  parts.push(
    ...(criticism && isBefore
      ? candidateList("candidates-before", index - 1, criticism.better, onVariation)
      : candidateList("candidates", index, null, onVariation)),
  );
  if (engineComments.length) {
    const heading = html("summary", { id: "engine-notes" }, message("engine-notes"));
    parts.push(html("details", { class: "faint" }, heading, engineComments.join("\n")));
  }
  return parts;
}
