// The board and the hands, drawn as one picture so that an arrow can run between them.

import { svg } from "./dom.js";
import { parseMove, RANKS } from "./position.js";

/**
 * @typedef {object} Scene
 * @property {import("./position.js").Position} position
 * @property {string | null} last The move that led here.
 * @property {Record<string, string | null | undefined>} arrows Moves of the side to move, by class.
 * @property {string | null} [chosen] A square, or a piece in hand as `G*`, that has been picked up.
 * @property {number} bottom The side that is drawn at the bottom.
 * @property {number} script 0 for Latin letters and 1 for kanji.
 * @property {Record<string, string>} kanji
 * @property {string[]} sides What Black and White are called.
 */

const CELL = 40;
const MARGIN = 15;
const HAND_WIDTH = 46;
const GRID = 9 * CELL;
const HEIGHT = GRID + 2 * MARGIN;
const BOARD_LEFT = HAND_WIDTH + 3;
const WIDTH = HEIGHT + 2 * BOARD_LEFT;
const HAND_KINDS = [..."RBGSNLP"];
const PIECE_SHAPE = "M0-18 12.5-13.5 16 17H-16L-12.5-13.5Z";

/**
 * Where a place on Black's view is on this one.
 * @type {(x: number, y: number, bottom: number) => number[]}
 */
const turned = (x, y, bottom) => (bottom === 0 ? [x, y] : [WIDTH - x, HEIGHT - y]);

/** @type {(square: string, bottom: number) => number[]} */
function squareCentre(square, bottom) {
  const x = BOARD_LEFT + MARGIN + (9.5 - Number(square[0])) * CELL;
  return turned(x, MARGIN + (RANKS.indexOf(square[1]) + 0.5) * CELL, bottom);
}

/**
 * Each kind has its own place, held or not, so that pieces do not move about in the hand.
 * @type {(slot: number, side: number, bottom: number) => number[]}
 */
const handCentre = (slot, side, bottom) =>
  turned(WIDTH - HAND_WIDTH / 2, 72 + slot * 48, side ^ bottom);

/** @type {(text: string, at: number[], classes?: string) => SVGElement} */
const label = (text, [x, y], classes = "") =>
  svg("text", { class: `label ${classes}`, x, y }, text);

/** @type {(scene: Scene, piece: import("./position.js").Piece, at: number[], classes: string) => SVGElement} */
function pieceShape({ bottom, script, kanji }, { kind, side }, [x, y], classes) {
  const turn = `rotate(${side === bottom ? 0 : 180})`;
  // Letters are hard to read upside down, so there the shape and its shade show the owner.
  const face = script
    ? svg("text", { y: 1.5, transform: turn }, kanji[kind])
    : svg("text", { y: side === bottom ? 2 : -2 }, kind);
  const look = script ? "" : `latin ${side ? "white" : "black"}`;
  const attributes = { class: `piece ${look} ${classes}`, transform: `translate(${x} ${y})` };
  return svg("g", attributes, svg("path", { d: PIECE_SHAPE, transform: turn }), face);
}

/** @param {Scene} scene */
function emptyBoard({ bottom, script }) {
  const left = BOARD_LEFT + MARGIN;
  let d = "";
  for (let offset = 0; offset <= GRID; offset += CELL) {
    d += `M${left + offset} ${MARGIN}v${GRID}M${left} ${MARGIN + offset}h${GRID}`;
  }
  const labels = [...RANKS].flatMap((rank, index) => {
    const [x, y] = squareCentre(index + 1 + rank, bottom);
    return [
      label(String(index + 1), [x, MARGIN / 2]),
      label(script ? "一二三四五六七八九"[index] : rank, [left + GRID + MARGIN / 2, y]),
    ];
  });
  const wood = [
    [0, HAND_WIDTH],
    [BOARD_LEFT, HEIGHT],
    [WIDTH - HAND_WIDTH, HAND_WIDTH],
  ].map(([x, width]) => svg("rect", { class: "wood", x, width, height: HEIGHT, rx: 4 }));
  return [...wood, svg("path", { class: "grid", d }), ...labels];
}

/** @type {(scene: Scene, side: number) => SVGElement} */
function handShapes(scene, side) {
  const { position, bottom, sides } = scene;
  const shapes = HAND_KINDS.flatMap((kind, slot) => {
    const count = position.hands[side][kind] ?? 0;
    const [x, y] = handCentre(slot, side, bottom);
    const shape = pieceShape(scene, { kind, side }, [x, y], count ? "held" : "absent");
    shape.dataset.kind = kind;
    return count > 1 ? [shape, label(String(count), [x + 13, y + 16], "count")] : [shape];
  });
  const [x, y] = handCentre(-1, side, bottom);
  const name = [label("▲△"[side], [x, y - 7]), label(sides[side], [x, y + 8])];
  return svg("g", { "data-hand": side }, ...name, ...shapes);
}

/**
 * The arrow, and a tag if the move promotes. Two that differ only in that run side by side.
 * @type {(scene: Scene, usi: string, classes: string) => SVGElement[]}
 */
function arrowShapes({ position, bottom, script, arrows }, usi, classes) {
  const { from, to, dropped, promotes } = parseMove(usi);
  const hasTwin = Object.values(arrows).includes(promotes ? from + to : `${usi}+`);
  const aside = hasTwin ? (promotes ? 1 : -1) : 0;
  const [x, y] = dropped
    ? handCentre(HAND_KINDS.indexOf(dropped), position.turn, bottom)
    : squareCentre(from, bottom);
  const [toX, toY] = squareCentre(to, bottom);
  const tip = Math.hypot(toX - x, toY - y);
  const neck = tip - 16;
  const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  const along = `translate(${x} ${y}) rotate(${angle})`;
  const arrow = svg("path", {
    class: `arrow ${classes}`,
    "data-move": usi,
    d: `M8-4H${neck}V-11L${tip} 0 ${neck} 11V4H8Z`,
    transform: `${along} translate(0 ${10 * aside})`,
  });
  if (!promotes && !hasTwin) return [arrow];
  const text = (promotes ? ["+", "成"] : ["=", "不成"])[script];
  const width = 6 + 11 * text.length;
  const transform = `${along} translate(${neck - 10} ${24 * aside}) rotate(${-angle})`;
  const plate = svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 });
  return [
    arrow,
    svg("g", { class: `promotion ${classes}`, transform }, plate, label(text, [0, 0])),
  ];
}

/**
 * Where a move can start or end, as in USI, with the centre of each.
 * @type {(scene: Scene) => Map<string, number[]>}
 */
function spots({ position, bottom }) {
  const squares = [...RANKS].flatMap((rank) => [..."123456789"].map((file) => file + rank));
  const centres = new Map(squares.map((square) => [square, squareCentre(square, bottom)]));
  for (const [slot, kind] of HAND_KINDS.entries()) {
    centres.set(`${kind}*`, handCentre(slot, position.turn, bottom));
  }
  return centres;
}

/**
 * The square, or the place in the mover's hand, that is under a pointer.
 * @type {(element: SVGGraphicsElement, scene: Scene, event: MouseEvent) => string | undefined}
 */
export function spotAt(element, scene, { clientX, clientY }) {
  const point = new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM()?.inverse());
  /** @param {number[]} centre */
  const isNear = ([x, y]) => Math.max(Math.abs(x - point.x), Math.abs(y - point.y)) <= CELL / 2;
  return [...spots(scene)].find(([, centre]) => isNear(centre))?.[0];
}

/** @type {(element: Element, scene: Scene) => void} */
export function drawBoard(element, scene) {
  const { position, last, chosen, bottom } = scene;
  const touched = [...spots(scene)].flatMap(([spot, centre]) => {
    if (spot !== chosen && !last?.match(/\d[a-i]/g)?.includes(spot)) return [];
    const [x, y] = centre.map((middle) => middle - CELL / 2);
    const classes = spot === chosen ? "chosen" : "touched";
    return [svg("rect", { class: classes, x, y, width: CELL, height: CELL })];
  });
  const pieces = [...position.board].map(([square, piece]) => {
    const classes = piece.kind.startsWith("+") ? "promoted" : "";
    const shape = pieceShape(scene, piece, squareCentre(square, bottom), classes);
    shape.dataset.square = square;
    return shape;
  });
  const hands = [0, 1].map((side) => handShapes(scene, side));
  const arrows = Object.entries(scene.arrows).flatMap(([classes, usi]) =>
    usi ? arrowShapes(scene, usi, classes) : [],
  );
  element.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  element.replaceChildren(...emptyBoard(scene), ...touched, ...pieces, ...hands, ...arrows);
}
