const SMALLEST = 0.1;
const LARGEST = 3;
const LARGEST_FIT = 1.15;
const MARGIN = 12;
const DRAG_THRESHOLD = 4;

/** Zooming out this much further lets in the cards around rows that just fit. */
const SLACK = 0.98;

/** The smallest scale at which text is easy to read. */
export const READABLE = 0.75;

/** The smallest scale at which text can still be made out. */
export const LEGIBLE = 0.5;

/** By how much a key or a button zooms in. */
export const ZOOM_STEP = 1.25;

/**
 * Where the reader is in a picture.
 * @typedef {object} Place
 * @property {number} x Of the top left corner, in the picture's units.
 * @property {number} y
 * @property {number} scale
 * @property {boolean} panned Whether the reader chose the position,
 * @property {boolean} zoomed or the scale.
 */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
function union(a, b) {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

/** Pans and zooms the SVG inside an element, by changing its viewBox. */
export class Viewport {
  /**
   * @param {HTMLElement} canvas
   * @param {() => void} changed Called whenever the place is applied.
   */
  constructor(canvas, changed) {
    this.canvas = canvas;
    this.changed = changed;
    /** @type {Place} */
    this.place = { x: 0, y: 0, scale: 1, panned: false, zoomed: false };
    /** @type {Map<number, {x: number, y: number}>} */
    this.pointers = new Map();
    this.dragged = 0;
    this.followsFocus = true;
    canvas.classList.add('live');
    new ResizeObserver(() => this.apply()).observe(canvas);
    this.listen();
  }

  get svg() {
    return this.canvas.querySelector('svg');
  }

  /** @returns {number[]} The picture's width and height. */
  get size() {
    return ['width', 'height'].map((name) => Number(this.svg?.getAttribute(name) ?? 1));
  }

  /** @returns {number} The scale at which the whole picture is in sight. */
  get wholeScale() {
    const [width, height] = this.size;
    return Math.min(LARGEST_FIT, this.canvas.clientWidth / width, this.canvas.clientHeight / height);
  }

  apply() {
    const { clientWidth, clientHeight } = this.canvas;
    const { x, y, scale } = this.place;
    this.svg?.setAttribute('viewBox', `${x} ${y} ${clientWidth / scale} ${clientHeight / scale}`);
    this.changed();
  }

  /** @param {Place} place */
  goTo(place) {
    this.place = { ...place };
    this.apply();
  }

  /**
   * Shows the whole picture, or its top left if that would need a scale below `least`.
   * @param {number} least
   */
  fit(least = SMALLEST) {
    const [width, height] = this.size;
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.max(least, this.wholeScale);
    const x = Math.min(0, (width - clientWidth / scale) / 2);
    const y = Math.min(0, (height - clientHeight / scale) / 2);
    this.goTo({ x, y, scale, panned: false, zoomed: false });
  }

  /**
   * Moves the picture, in pixels of the screen.
   * @param {number} dx
   * @param {number} dy
   */
  shift(dx, dy) {
    this.place.x -= dx / this.place.scale;
    this.place.y -= dy / this.place.scale;
    this.apply();
  }

  /**
   * Changes the scale about a point of the screen, or about the middle.
   * @param {number} factor
   * @param {{x: number, y: number}} [about]
   */
  rescale(factor, about) {
    const { place } = this;
    const box = this.canvas.getBoundingClientRect();
    const x = about ? about.x - box.left : box.width / 2;
    const y = about ? about.y - box.top : box.height / 2;
    const scale = Math.min(LARGEST, Math.max(SMALLEST, place.scale * factor));
    place.x += x / place.scale - x / scale;
    place.y += y / place.scale - y / scale;
    place.scale = scale;
    this.apply();
  }

  /**
   * Shifts at the reader's wish.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.place.panned = true;
    this.shift(dx, dy);
  }

  /**
   * Rescales at the reader's wish.
   * @param {number} factor
   * @param {{x: number, y: number}} [about]
   */
  zoom(factor, about) {
    this.place.zoomed = true;
    this.rescale(factor, about);
  }

  /**
   * Moves just enough to bring the first element into sight, with as many of the others as there is room for.
   * It zooms out as far as `least` for them, unless the reader chose the scale.
   * @param {Element[]} elements
   * @param {number} least
   * @param {Element[]} urgent Those of the elements for which it zooms out as far as LEGIBLE, whoever chose the scale.
   */
  reveal(elements, least = READABLE, urgent = []) {
    if (elements.length === 0) return;
    const outer = this.canvas.getBoundingClientRect();
    const factorFor = (/** @type {Box} */ box) =>
      Math.min(1, (outer.width - 2 * MARGIN) / (box.right - box.left), (outer.height - 2 * MARGIN) / (box.bottom - box.top));
    let leastFactor = this.place.zoomed ? 1 : Math.min(1, least / this.place.scale);
    const chosen = [elements[0]];
    /** @type {Box} */
    let inner = elements[0].getBoundingClientRect();
    for (const element of elements.slice(1)) {
      const wider = union(inner, element.getBoundingClientRect());
      const factor = factorFor(wider);
      if (factor < leastFactor && urgent.includes(element) && factor * this.place.scale >= LEGIBLE) leastFactor = factor * SLACK;
      if (factor < leastFactor) continue;
      inner = wider;
      chosen.push(element);
    }
    this.rescale(Math.max(leastFactor, factorFor(inner)));
    inner = chosen.map((element) => /** @type {Box} */ (element.getBoundingClientRect())).reduce(union);
    this.shift(
      Math.max(0, outer.left + MARGIN - inner.left) || Math.min(0, outer.right - MARGIN - inner.right),
      Math.max(0, outer.top + MARGIN - inner.top) || Math.min(0, outer.bottom - MARGIN - inner.bottom),
    );
  }

  /**
   * If the left edge cuts through one of some elements, moves on to the next one that starts in sight.
   * @param {Element[]} elements
   */
  startAtEdge(elements) {
    const edge = this.canvas.getBoundingClientRect().left;
    const boxes = elements.map((element) => element.getBoundingClientRect());
    const starts = boxes.map((box) => box.left).filter((left) => left >= edge);
    const isCut = boxes.some((box) => box.left < edge && box.right > edge);
    if (isCut && starts.length > 0) this.shift(edge + MARGIN - Math.min(...starts), 0);
  }

  /**
   * Gives an element the keyboard's focus, and moves neither the page nor the picture for it.
   * @param {HTMLElement | SVGElement} element
   */
  focus(element) {
    this.followsFocus = false;
    element.focus({ preventScroll: true });
    this.followsFocus = true;
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const from = this.pointers.get(event.pointerId);
    if (!from) return;
    const to = { x: event.clientX, y: event.clientY };
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.pointers.set(event.pointerId, to);
    this.dragged += Math.hypot(to.x - from.x, to.y - from.y);
    if (this.dragged < DRAG_THRESHOLD) return;
    this.canvas.setPointerCapture(event.pointerId); // The click that ends a drag then hits no link.
    this.canvas.classList.add('panning');
    if (other) this.zoom(Math.hypot(to.x - other.x, to.y - other.y) / Math.hypot(from.x - other.x, from.y - other.y), other);
    else this.pan(to.x - from.x, to.y - from.y);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const step = 60;
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.pan(step, 0),
      ArrowRight: () => this.pan(-step, 0),
      ArrowUp: () => this.pan(0, step),
      ArrowDown: () => this.pan(0, -step),
      '+': () => this.zoom(ZOOM_STEP),
      '=': () => this.zoom(ZOOM_STEP),
      '-': () => this.zoom(1 / ZOOM_STEP),
      0: () => this.fit(),
    };
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  }

  listen() {
    const { canvas } = this;
    const release = (/** @type {PointerEvent} */ event) => {
      this.pointers.delete(event.pointerId);
      canvas.classList.remove('panning');
    };
    canvas.addEventListener('pointerdown', (event) => {
      this.dragged = 0;
      if (event.button === 0) this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    canvas.addEventListener('pointermove', (event) => this.drag(event));
    addEventListener('pointerup', release);
    addEventListener('pointercancel', release);
    canvas.addEventListener('dragstart', (event) => event.preventDefault());
    canvas.addEventListener('keydown', (event) => this.press(event));
    canvas.addEventListener('focusin', ({ target }) => {
      if (target instanceof SVGElement && this.followsFocus && this.pointers.size === 0) this.reveal([target]);
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.0015)), { x: event.clientX, y: event.clientY });
    }, { passive: false });
  }
}
