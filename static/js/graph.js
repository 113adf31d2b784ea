import { around, one } from './dom.js';
import { marked, noteLandmarks, returnTo } from './landmarks.js';
import { swap, urlOf, whenTypingPauses } from './swap.js';
import { LEGIBLE, READABLE, Viewport, ZOOM_STEP } from './viewport.js';

/** The width of a card with a neighbour on either side. A focus zooms out until that fits, even on a phone. */
const FOCUS_WIDTH = 1100;

/** A canvas narrower than this has room for only one or two cards at a readable scale. */
const NARROW = 600;

const ROWS = 'a:has(> rect)';

/** @param {string} name */
const parameter = (name) => new URLSearchParams(location.search).get(name) ?? '';

/** Views that differ in this draw other things, so a place in one means nothing in the other. */
const scope = () => ['focus', 'depth', 'module'].map(parameter).join('\n');

/** The Graph tab, which changes in place. The server still draws every view. */
class GraphTab {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.canvas = one(root, '#canvas', HTMLElement);
    this.panel = one(root, '#panel', HTMLElement);
    this.form = one(root, 'form', HTMLFormElement);
    this.search = one(this.form, 'input[type=search]', HTMLInputElement);
    this.viewport = new Viewport(this.canvas, whenTypingPauses(() => this.savePlace()));
    this.shown = location.search;
    this.listen();
    this.resume(history.state?.place);
  }

  /**
   * @param {string} selector
   * @returns {SVGElement[]}
   */
  drawn(selector) {
    return [...this.canvas.querySelectorAll(selector)].filter((element) => element instanceof SVGElement);
  }

  /** @returns {SVGElement | undefined} */
  get selectedRow() {
    return this.drawn('a:has(> .g-selected)')[0];
  }

  /** @returns {number} The smallest scale that the picture goes to by itself. */
  get leastScale() {
    return parameter('focus') ? Math.min(READABLE, this.canvas.clientWidth / FOCUS_WIDTH) : READABLE;
  }

  /** Keeps the place in the browser's history, for Back, Forward and reloading. */
  savePlace() {
    if (this.shown === location.search) history.replaceState({ ...history.state, place: this.viewport.place }, '');
  }

  /** @param {import('./viewport.js').Place | undefined} place */
  resume(place) {
    if (place) this.viewport.goTo(place);
    else this.start();
  }

  /** Fits the picture as far as it stays readable, and shows what matters most if that leaves a part out. */
  start() {
    const nearlyFits = this.canvas.clientWidth < NARROW && this.viewport.wholeScale >= LEGIBLE;
    this.viewport.fit(nearlyFits ? Math.min(LEGIBLE, this.leastScale) : this.leastScale);
    if (nearlyFits) return;
    this.revealLead();
    this.revealSelection();
    this.viewport.startAtEdge(this.drawn('[data-card]'));
  }

  /** Brings the selection and its neighbours into sight, or else what a search found. */
  revealSelection() {
    if (this.selectedRow) this.revealLead();
    else this.reveal(this.drawn('.g-found'));
  }

  /** Brings the selection, or else the first row that destroys something, into sight with its neighbours. Links that change come first. */
  revealLead() {
    const relinked = this.drawn('[data-relinked]');
    this.reveal([...this.drawn('[data-leads]'), ...relinked, ...this.drawn('[data-adjacent]')], relinked);
  }

  /**
   * Brings rows into sight, with the rest of their cards where there is room.
   * @param {Element[]} rows
   * @param {Element[]} urgent Those of them that are worth smaller text.
   */
  reveal(rows, urgent = []) {
    this.viewport.reveal([...rows, ...rows.flatMap((row) => row.closest('[data-card]') ?? [])], this.leastScale, urgent);
  }

  /**
   * Shows another view, and keeps the reader's place in it.
   * @param {string} url
   * @param {'push' | 'replace'} entry
   * @param {Element | null | undefined} anchor The card or row to hold still.
   * @returns {Promise<boolean>} Whether the page now shows that view.
   */
  async show(url, entry, anchor) {
    this.savePlace();
    const { panned, zoomed } = this.viewport.place;
    const all = noteLandmarks(this.canvas, anchor);
    // A reader who has chosen no place is better served by a new fit than by some other landmark.
    const landmarks = panned || zoomed ? all : all.filter((landmark) => landmark.isPreferred);
    const oldScope = scope();
    if (!(await swap(url, entry))) return false;
    this.shown = location.search;
    if (scope() !== oldScope || !returnTo(this.viewport, landmarks)) this.start();
    return true;
  }

  /** On a narrow screen the panel lies beneath the picture, and the page scrolls so that both are in sight. */
  revealPanel() {
    this.panel.scrollTop = 0;
    const isBeneath = this.panel.getBoundingClientRect().top > this.canvas.getBoundingClientRect().top;
    if (!this.panel.hidden && isBeneath) this.root.scrollIntoView();
  }

  /**
   * Opens a fold, and goes on at the first thing that it shows.
   * @param {string} url
   * @param {Element} link
   */
  async openFold(url, link) {
    const oldRows = new Set(this.drawn(ROWS).map((row) => row.dataset.name));
    if (!(await this.show(url, 'push', link.closest('[data-card]')))) return;
    const first = this.drawn(ROWS).find((row) => !oldRows.has(row.dataset.name));
    if (first) this.viewport.reveal([first]);
    this.viewport.focus(first ?? this.canvas);
  }

  /**
   * Closes a fold, and goes on at the link that opens it again.
   * @param {string} url
   * @param {Element} link In the picture, or in the list of open folds.
   */
  async closeFold(url, link) {
    const fold = link.getAttribute('data-closes');
    const sign = this.canvas.contains(link) ? link : this.canvas.querySelector(marked('data-closes', fold));
    if (!(await this.show(url, 'push', sign?.closest('[data-card]')))) return;
    this.viewport.focus(this.drawn(marked('data-name', fold))[0] ?? this.canvas);
  }

  /**
   * Closes the panel, and goes back to the row or the search that opened it.
   * @param {string} url
   */
  async closePanel(url) {
    const row = this.selectedRow;
    if (!(await this.show(url, 'push', row?.closest('[data-card]')))) return;
    this.search.value = '';
    this.viewport.focus(row ? (this.drawn(marked('data-name', row.dataset.name))[0] ?? this.canvas) : this.search);
  }

  /**
   * Selects a row of the picture, and goes on in the panel.
   * @param {string} url
   * @param {Element} row
   */
  async select(url, row) {
    if (!(await this.show(url, 'push', row))) return;
    this.revealSelection();
    this.revealPanel();
    this.viewport.focus(this.panel);
  }

  /**
   * Follows a link of the tools or the panel, which keeps the focus if the new view has it too.
   * @param {string} url
   * @param {Element} link
   */
  async choose(url, link) {
    const name = link.getAttribute('data-name');
    const isInPanel = this.panel.contains(link);
    if (!(await this.show(url, 'push', isInPanel ? this.selectedRow : null))) return;
    this.search.value = parameter('q');
    if (name === 'reset') this.start();
    this.revealSelection();
    if (isInPanel) this.revealPanel();
    const again = this.root.querySelector(marked('data-name', name));
    this.viewport.focus(again instanceof HTMLElement ? again : isInPanel ? this.panel : this.canvas);
  }

  /** @param {Element} link */
  follow(link) {
    const url = link.getAttribute('href') ?? '';
    if (link.hasAttribute('data-opens')) this.openFold(url, link);
    else if (link.hasAttribute('data-closes')) this.closeFold(url, link);
    else if (link.hasAttribute('data-close')) this.closePanel(url);
    else if (this.canvas.contains(link)) this.select(url, link);
    else this.choose(url, link);
  }

  /** Applies the search field and the list of modules. */
  async find() {
    const isChoosing = document.activeElement instanceof HTMLSelectElement;
    // One search is one step of the history, however many keys it takes.
    if (!(await this.show(urlOf(this.form), parameter('q') && !isChoosing ? 'replace' : 'push', null))) return;
    this.revealSelection();
    this.revealPanel();
    if (isChoosing) this.form.querySelector('select')?.focus();
  }

  /** Shows the view that Back or Forward has led to. */
  async revisit() {
    const place = history.state?.place;
    if (this.shown === location.search || !(await swap(location.href, 'none'))) return;
    this.shown = location.search;
    this.search.value = parameter('q');
    this.resume(place);
  }

  /** @param {MouseEvent} event */
  click(event) {
    const zoom = around(event, '[data-zoom]')?.dataset.zoom;
    if (zoom === 'fit') this.viewport.fit();
    else if (zoom) this.viewport.zoom(zoom === 'in' ? ZOOM_STEP : 1 / ZOOM_STEP);
    const link = around(event, 'a[href]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (new URL(link.getAttribute('href') ?? '', location.href).pathname !== location.pathname) return;
    event.preventDefault();
    this.follow(link);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const close = this.root.querySelector('#panel:not([hidden]) [data-close]');
    if (event.key === 'Escape' && close && !document.querySelector('details.menu[open]')) this.follow(close);
    if (event.key === '/' && !around(event, 'input')) {
      event.preventDefault();
      this.search.focus();
    }
    if (around(event, '#panel') && !event.key.startsWith('Arrow')) this.viewport.press(event); // Arrows scroll the panel.
  }

  listen() {
    this.root.addEventListener('click', (event) => this.click(event));
    this.search.addEventListener('input', whenTypingPauses(() => this.search.value !== parameter('q') && this.find()));
    this.form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.find();
    });
    document.addEventListener('keydown', (event) => this.press(event), { capture: true }); // before a menu closes on Escape
    addEventListener('popstate', () => this.revisit());
  }
}

/** Makes the Graph tab pan, zoom and change in place. */
export function enableGraph() {
  const root = document.querySelector('#graph');
  if (root instanceof HTMLElement) new GraphTab(root);
}
