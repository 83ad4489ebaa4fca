// What is being shown. It is kept in the address, so that Reload and Back return to it.

import { byId } from "./dom.js";

/**
 * A place in a line: after `steps` moves of a candidate of the frame `origin`.
 * @typedef {{ origin: number, candidate: number, steps: number }} Variation
 *
 * @typedef {object} Place
 * @property {number} game
 * @property {number} index Of the frame.
 * @property {boolean} isBefore The board is before a marked move, where its arrows belong.
 * @property {Variation | null} variation
 */

/** @type {Reviews} */
export const reviews = JSON.parse(byId("reviews").textContent ?? "");

/** @type {Place} */
export const place = { game: 0, index: 0, isBefore: false, variation: null };

/** Each is 0 or 1. Back does not undo them. */
export const settings = { language: reviews.language, script: reviews.script, bottom: 0 };

export const currentGame = () => reviews.games[place.game];

/** @param {Translated} text */
export const translated = (text) => text[settings.language];

/** @param {Written} move */
export const written = (move) => move[settings.script];

/** @param {string} name */
export const message = (name) => translated(reviews.messages[name]);

/** @param {Variation} variation */
export const movesOf = ({ origin, candidate }) =>
  currentGame().frames[origin]?.candidates[candidate]?.moves ?? [];

/**
 * Anyone can edit an address, so what is out of range is 0.
 * @type {(text: string | null | undefined, count: number) => number}
 */
const indexBelow = (text, count) =>
  /^\d+$/.test(text ?? "") && Number(text) < count ? Number(text) : 0;

const addressFields = () => new URLSearchParams(location.hash.slice(1));

export function readSettings() {
  const fields = addressFields();
  for (const name of /** @type {const} */ (["language", "script", "bottom"])) {
    if (fields.has(name)) settings[name] = indexBelow(fields.get(name), 2);
  }
}

export function readPlace() {
  const fields = addressFields();
  place.game = indexBelow(fields.get("game"), reviews.games.length);
  const { frames } = currentGame();
  place.index = indexBelow(fields.get("move"), frames.length);
  place.isBefore = frames[place.index].criticism !== null && !fields.has("after");
  const numbers = (fields.get("line") ?? "").split(".");
  const [origin, candidate, steps] = [0, 1, 2].map((at) => indexBelow(numbers[at], Infinity));
  const variation = { origin, candidate, steps };
  place.variation = steps > 0 && steps <= movesOf(variation).length ? variation : null;
}

/** The fields of the address that say where the reader is. */
function placeFields() {
  const { game, index, isBefore, variation } = place;
  const fields = [`game=${game}`, `move=${index}`];
  if (currentGame().frames[index].criticism && !isBefore) fields.push("after");
  if (variation) fields.push(`line=${variation.origin}.${variation.candidate}.${variation.steps}`);
  return fields.join("&");
}

/** The history's current entry: how many of this page's come before it, and its place. */
let entry = { depth: history.state?.depth ?? 0, fields: "" };

/** @param {boolean} isJump Whether Back should return to where the reader was. */
export function writeAddress(isJump) {
  const fields = placeFields();
  const isNew = isJump && fields !== entry.fields;
  entry = { depth: entry.depth + Number(isNew), fields };
  const hash = [`#${fields}`, ...Object.entries(settings).map((pair) => pair.join("="))].join("&");
  if (hash === location.hash && history.state) return;
  try {
    history[isNew ? "pushState" : "replaceState"](entry, "", hash);
  } catch {
    // Safari refuses when a key is held down, and previews refuse always. The page still works.
  }
}

/**
 * Has `restore` called on Back and Forward. They pass over an entry that would change nothing,
 * as that before a line does once the reader has left the line.
 * @param {() => void} restore
 */
export function onTravel(restore) {
  addEventListener("popstate", ({ state }) => {
    const left = entry;
    // An address that was typed has no state.
    entry = state ?? { depth: left.depth + 1, fields: "" };
    restore();
    if (state && entry.fields === left.fields) history.go(entry.depth < left.depth ? -1 : 1);
  });
}
