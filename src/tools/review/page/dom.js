// Making elements. Text only ever goes in as text nodes, so nothing in a record can become markup.

/** @typedef {Record<string, string | number | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(attributes: Attributes, onClick: () => void, ...children: (Node | string)[]) => HTMLElement} */
export function button(attributes, onClick, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Fills in the words that the page's own elements name.
 * @type {(language: number, message: (name: string) => string) => void}
 */
export function translatePage(language, message) {
  document.documentElement.lang = ["en", "ja"][language];
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = message(element.getAttribute("data-text") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    const label = message(element.getAttribute("data-label") ?? "");
    for (const name of ["aria-label", "title"]) element.setAttribute(name, label);
  }
}

/**
 * If `draw` replaces or hides the element that has the focus, its successor of the same id gets
 * it, or else `fallback`.
 * @type {(fallback: HTMLElement, draw: () => void) => void}
 */
export function keepingFocus(fallback, draw) {
  const focused = document.activeElement;
  draw();
  if (!focused || focused.getClientRects().length > 0) return;
  const successor = document.getElementById(focused.id);
  (successor?.getClientRects().length ? successor : fallback).focus({ preventScroll: true });
}
