const SMALLEST = 0.1;
const LARGEST = 3;
const READABLE = 0.75;
const DRAG_THRESHOLD = 4;

/** Pans and zooms the SVG inside an element, by changing its viewBox. */
export class Viewport {
  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.x = 0; // of the top left corner, in the picture's units
    this.y = 0;
    this.scale = 1;
    /** @type {Map<number, {x: number, y: number}>} */
    this.pointers = new Map();
    this.dragged = 0;
    this.overflows = false; // whether the last fit left a part out
    canvas.classList.add('live');
    new ResizeObserver(() => this.apply()).observe(canvas);
    this.listen();
  }

  get svg() {
    return this.canvas.querySelector('svg');
  }

  apply() {
    const { clientWidth, clientHeight } = this.canvas;
    this.svg?.setAttribute('viewBox', `${this.x} ${this.y} ${clientWidth / this.scale} ${clientHeight / this.scale}`);
  }

  /**
   * Shows the whole picture, or its top left if that would need a scale below `least`.
   * @param {number} least
   */
  fit(least = SMALLEST) {
    const [width, height] = ['width', 'height'].map((name) => Number(this.svg?.getAttribute(name) ?? 1));
    const { clientWidth, clientHeight } = this.canvas;
    this.scale = Math.max(least, Math.min(1.15, clientWidth / width, clientHeight / height));
    this.overflows = this.scale > Math.min(clientWidth / width, clientHeight / height);
    this.x = Math.min(0, (width - clientWidth / this.scale) / 2);
    this.y = Math.min(0, (height - clientHeight / this.scale) / 2);
    this.apply();
  }

  /** Fits, but never so far that text cannot be read. */
  start() {
    this.fit(READABLE);
  }

  /**
   * Moves the picture, in pixels of the screen.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
    this.apply();
  }

  /**
   * Zooms about a point of the screen, or about the middle.
   * @param {number} factor
   * @param {{x: number, y: number}} [about]
   */
  zoom(factor, about) {
    const box = this.canvas.getBoundingClientRect();
    const x = about ? about.x - box.left : box.width / 2;
    const y = about ? about.y - box.top : box.height / 2;
    const scale = Math.min(LARGEST, Math.max(SMALLEST, this.scale * factor));
    this.x += x / this.scale - x / scale;
    this.y += y / this.scale - y / scale;
    this.scale = scale;
    this.apply();
  }

  /**
   * Pans just enough to bring an element into sight.
   * @param {Element} element
   */
  reveal(element) {
    const margin = 24;
    const outer = this.canvas.getBoundingClientRect();
    const inner = element.getBoundingClientRect();
    this.pan(
      Math.max(0, outer.left + margin - inner.left) || Math.min(0, outer.right - margin - inner.right),
      Math.max(0, outer.top + margin - inner.top) || Math.min(0, outer.bottom - margin - inner.bottom),
    );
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
      '+': () => this.zoom(1.25),
      '=': () => this.zoom(1.25),
      '-': () => this.zoom(0.8),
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
      if (target instanceof SVGElement && this.pointers.size === 0) this.reveal(target);
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.0015)), { x: event.clientX, y: event.clientY });
    }, { passive: false });
  }
}
