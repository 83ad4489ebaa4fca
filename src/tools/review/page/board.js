// The board and the hands, drawn as one picture so that an arrow can run between them.

import { svg } from "./dom.js";
import { parseMove, RANKS } from "./position.js";

/**
 * @typedef {object} Scene
 * @property {import("./position.js").Position} position
 * @property {string | null} last The move that led here.
 * @property {{ usi: string, side: number } | null} arrow
 * @property {number} bottom The side that is drawn at the bottom.
 */

const CELL = 40;
const MARGIN = 18;
const HAND_HEIGHT = 44;
const GRID = 9 * CELL;
const WIDTH = GRID + 2 * MARGIN;
const BOARD_TOP = HAND_HEIGHT + 4;
const HEIGHT = WIDTH + 2 * BOARD_TOP;
const HAND_KINDS = [..."RBGSNLP"];
const PIECE_SHAPE = "M0-18 12.5-13.5 16 17H-16L-12.5-13.5Z";

/**
 * Where a place on Black's view is on this one.
 * @type {(x: number, y: number, bottom: number) => number[]}
 */
const turned = (x, y, bottom) => (bottom === 0 ? [x, y] : [WIDTH - x, HEIGHT - y]);

/** @type {(square: string, bottom: number) => number[]} */
function squareCentre(square, bottom) {
  const x = MARGIN + (9.5 - Number(square[0])) * CELL;
  return turned(x, BOARD_TOP + MARGIN + (RANKS.indexOf(square[1]) + 0.5) * CELL, bottom);
}

/**
 * Each kind has its own place, held or not, so that an arrow always has one to start from.
 * @type {(slot: number, side: number, bottom: number) => number[]}
 */
const handCentre = (slot, side, bottom) =>
  turned(MARGIN + 58 + slot * 47, HEIGHT - HAND_HEIGHT / 2, side ^ bottom);

/** @type {(text: string, at: number[]) => SVGElement} */
const label = (text, [x, y]) => svg("text", { class: "label", x, y }, text);

/** @type {(kanji: string, at: number[], isFar: boolean, classes: string) => SVGElement} */
function pieceShape(kanji, [x, y], isFar, classes) {
  const transform = `translate(${x} ${y}) rotate(${isFar ? 180 : 0})`;
  const parts = [svg("path", { d: PIECE_SHAPE }), svg("text", { y: 1.5 }, kanji)];
  return svg("g", { class: `piece ${classes}`, transform }, ...parts);
}

/** @param {number} bottom */
function emptyBoard(bottom) {
  const top = BOARD_TOP + MARGIN;
  let d = "";
  for (let offset = 0; offset <= GRID; offset += CELL) {
    d += `M${MARGIN + offset} ${top}v${GRID}M${MARGIN} ${top + offset}h${GRID}`;
  }
  const labels = [...RANKS].flatMap((rank, index) => {
    const [x, y] = squareCentre(index + 1 + rank, bottom);
    return [
      label(String(index + 1), [x, top - MARGIN / 2]),
      label("一二三四五六七八九"[index], [WIDTH - MARGIN / 2, y]),
      label(rank, [MARGIN / 2, y]),
    ];
  });
  const wood = [
    [0, HAND_HEIGHT],
    [BOARD_TOP, WIDTH],
    [HEIGHT - HAND_HEIGHT, HAND_HEIGHT],
  ].map(([y, height]) => svg("rect", { class: "wood", y, width: WIDTH, height, rx: 4 }));
  return [...wood, svg("path", { class: "grid", d }), ...labels];
}

/** @type {(scene: Scene, side: number, kanji: Record<string, string>) => SVGElement} */
function handShapes({ position, bottom }, side, kanji) {
  const shapes = HAND_KINDS.flatMap((kind, slot) => {
    const count = position.hands[side][kind] ?? 0;
    const [x, y] = handCentre(slot, side, bottom);
    const shape = pieceShape(kanji[kind], [x, y], side !== bottom, count ? "held" : "absent");
    return count > 1 ? [shape, label(String(count), [x + 23, y + 11])] : [shape];
  });
  const name = label(["▲ Black", "△ White"][side], handCentre(-1, side, bottom));
  return svg("g", { "data-hand": side }, name, ...shapes);
}

/** @type {(arrow: { usi: string, side: number }, bottom: number) => SVGElement} */
function arrowShape({ usi, side }, bottom) {
  const { from, to, dropped } = parseMove(usi);
  const [x, y] = dropped
    ? handCentre(HAND_KINDS.indexOf(dropped), side, bottom)
    : squareCentre(from, bottom);
  const [toX, toY] = squareCentre(to, bottom);
  const tip = Math.hypot(toX - x, toY - y);
  const neck = tip - 16;
  const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return svg("path", {
    class: "arrow",
    "data-move": usi,
    d: `M8-4H${neck}V-11L${tip} 0 ${neck} 11V4H8Z`,
    transform: `translate(${x} ${y}) rotate(${angle})`,
  });
}

/** @type {(element: Element, scene: Scene, kanji: Record<string, string>) => void} */
export function drawBoard(element, scene, kanji) {
  const { position, last, arrow, bottom } = scene;
  const touched = (last?.match(/\d[a-i]/g) ?? []).map((square) => {
    const [x, y] = squareCentre(square, bottom).map((middle) => middle - CELL / 2);
    return svg("rect", { class: "touched", x, y, width: CELL, height: CELL });
  });
  const pieces = [...position.board].map(([square, { kind, side }]) => {
    const classes = kind.startsWith("+") ? "promoted" : "";
    const shape = pieceShape(kanji[kind], squareCentre(square, bottom), side !== bottom, classes);
    shape.dataset.square = square;
    return shape;
  });
  const hands = [0, 1].map((side) => handShapes(scene, side, kanji));
  element.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  element.replaceChildren(...emptyBoard(bottom), ...touched, ...pieces, ...hands);
  if (arrow) element.append(arrowShape(arrow, bottom));
}
