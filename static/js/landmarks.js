// A new picture has a new layout. Its cards and rows keep their names, so the reader's place is kept by one of them.

/**
 * A card or row, and where on the page its corner is.
 * @typedef {{selector: string, x: number, y: number, isPreferred?: boolean}} Landmark
 */

/** The list of what is folded moves about as it shrinks, so it is no landmark. */
const LANDMARKS = '[data-card]:not([data-card="folded"]), a[data-name]:not([data-opens])';

/**
 * Returns the selector of the elements that have a value in an attribute.
 * @param {string} attribute
 * @param {string | null | undefined} value
 * @returns {string}
 */
export function marked(attribute, value) {
  return `[${attribute}="${CSS.escape(value ?? '')}"]`;
}

/**
 * @param {Element} element
 * @returns {Landmark}
 */
function landmarkOf(element) {
  const attribute = element.hasAttribute('data-card') ? 'data-card' : 'data-name';
  const { left, top } = element.getBoundingClientRect();
  return { selector: marked(attribute, element.getAttribute(attribute)), x: left + scrollX, y: top + scrollY };
}

/**
 * Returns the landmarks of a picture: the preferred one first, and then those nearest to the middle of the canvas.
 * @param {HTMLElement} canvas
 * @param {Element | null | undefined} preferred
 * @returns {Landmark[]}
 */
export function noteLandmarks(canvas, preferred) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const distance = (/** @type {Landmark} */ { x, y }) => Math.hypot(x - scrollX - left - width / 2, y - scrollY - top - height / 2);
  const all = [...canvas.querySelectorAll(LANDMARKS)].map(landmarkOf).sort((a, b) => distance(a) - distance(b));
  return preferred?.matches(LANDMARKS) ? [{ ...landmarkOf(preferred), isPreferred: true }, ...all] : all;
}

/**
 * Puts the first landmark that the new picture still has back where it was.
 * @param {import('./viewport.js').Viewport} viewport
 * @param {Landmark[]} landmarks
 * @returns {boolean} Whether there was one.
 */
export function returnTo(viewport, landmarks) {
  viewport.apply();
  for (const was of landmarks) {
    const element = viewport.canvas.querySelector(was.selector);
    if (!element) continue;
    const is = landmarkOf(element);
    viewport.shift(was.x - is.x, was.y - is.y);
    return true;
  }
  return false;
}
