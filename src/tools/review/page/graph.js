// The graph of Black's winning chance. It is drawn in pixels, so its dots stay round at any size.

import { svg } from "./dom.js";
import { translated } from "./view.js";

const INSET = 8;

/** @type {(element: Element, frames: Frame[]) => number} */
const frameWidth = (element, frames) =>
  (element.clientWidth - 2 * INSET) / Math.max(frames.length - 1, 1);

/**
 * The index of the frame under a pointer.
 * @type {(element: Element, frames: Frame[], clientX: number) => number}
 */
export function frameAt(element, frames, clientX) {
  const left = element.getBoundingClientRect().left + element.clientLeft + INSET;
  return Math.round((clientX - left) / frameWidth(element, frames));
}

/** @type {(element: Element, game: Game, current: number) => void} */
export function drawGraph(element, { frames, sides }, current) {
  const height = element.clientHeight;
  const step = frameWidth(element, frames);
  /** @param {number} index */
  const x = (index) => INSET + index * step;
  /** @param {number} chance */
  const y = (chance) => INSET + (1 - chance) * (height - 2 * INSET);
  const curve = frames.map((frame, index) => `L${x(index)} ${y(frame.chance)}`).join("");
  const dots = frames.flatMap(({ criticism, chance }, index) =>
    criticism
      ? [svg("circle", { "data-mark": criticism.mark, cx: x(index), cy: y(chance), r: 4 })]
      : [],
  );
  element.replaceChildren(
    svg("path", { class: "share", d: `M${INSET} ${y(0.5)}${curve}V${y(0.5)}Z` }),
    svg("path", { class: "axis", d: `M0 ${y(0.5)}H${element.clientWidth}` }),
    svg("text", { x: INSET + 4, y: 13 }, `▲ ${translated(sides[0])}`),
    svg("text", { x: INSET + 4, y: height - 5 }, `△ ${translated(sides[1])}`),
    svg("path", { class: "cursor", d: `M${x(current)} 0V${height}` }),
    ...dots,
  );
}
