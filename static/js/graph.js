import { around, one } from './dom.js';
import { swap, urlOf, whenTypingPauses } from './swap.js';
import { Viewport } from './viewport.js';

/**
 * @param {string} attribute
 * @param {string | null | undefined} value
 * @returns {HTMLElement | null}
 */
const marked = (attribute, value) => (value ? document.querySelector(`#graph [${attribute}="${CSS.escape(value)}"]`) : null);

const searched = () => new URLSearchParams(location.search).get('q') ?? '';

/** Makes the Graph tab pan, zoom and change in place. The server still draws every view. */
export function enableGraph() {
  const root = document.querySelector('#graph');
  if (!root) return;
  const canvas = one(root, '#canvas', HTMLElement);
  const panel = one(root, '#panel', HTMLElement);
  const form = one(root, 'form', HTMLFormElement);
  const search = one(form, 'input[type=search]', HTMLInputElement);
  const viewport = new Viewport(canvas);

  const rows = () => [...canvas.querySelectorAll('a:has(> rect)')].filter((row) => row instanceof SVGElement);
  const revealSelection = () => {
    const row = canvas.querySelector('.g-selected') ?? canvas.querySelector('.g-found');
    if (row) viewport.reveal(row);
  };
  const start = () => {
    viewport.start();
    const worst = canvas.querySelector('.g-destroy, .g-replace'); // for a screen that shows only a part
    if (worst && viewport.overflows) viewport.reveal(worst);
    revealSelection();
  };
  const restart = () => {
    search.value = searched();
    start();
  };

  /**
   * Follows a link, and keeps the card that was clicked where it is on the screen.
   * @param {Element} link
   */
  const follow = async (link) => {
    const card = link.closest('[data-card]');
    const was = card?.getBoundingClientRect();
    const drawn = new Set(rows().map((row) => row.dataset.name));
    if (!(await swap(link.getAttribute('href') ?? '', 'push'))) return;
    panel.scrollTop = 0;
    const now = marked('data-card', card?.getAttribute('data-card'));
    if (was && now && now.getAttribute('data-card') !== 'folded') {
      viewport.apply();
      const is = now.getBoundingClientRect();
      viewport.pan(was.left - is.left, was.top - is.top);
      revealSelection();
    } else {
      restart();
    }
    const unfolded = link.querySelector('.g-opens') && rows().find((row) => !drawn.has(row.dataset.name));
    (unfolded ?? marked('data-name', link.getAttribute('data-name')) ?? canvas).focus({ preventScroll: true });
  };
  const find = async () => {
    const choosing = document.activeElement instanceof HTMLSelectElement;
    // One search is one step of the history, however many keys it takes.
    if (!(await swap(urlOf(form), searched() && !choosing ? 'replace' : 'push'))) return;
    panel.scrollTop = 0;
    start();
    if (choosing) form.querySelector('select')?.focus();
  };

  root.addEventListener('click', (event) => {
    const zoom = around(event, '[data-zoom]')?.dataset.zoom;
    if (zoom === 'fit') viewport.fit();
    else if (zoom) viewport.zoom(zoom === 'in' ? 1.25 : 0.8);
    const link = around(event, 'a[href]');
    const modified = event instanceof MouseEvent && (event.ctrlKey || event.metaKey || event.shiftKey);
    if (!link || modified || new URL(link.getAttribute('href') ?? '', location.href).pathname !== location.pathname) return;
    event.preventDefault();
    follow(link);
  });
  search.addEventListener('input', whenTypingPauses(() => search.value !== searched() && find()));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    find();
  });
  document.addEventListener('keydown', (event) => {
    const close = root.querySelector('#panel:not([hidden]) [data-close]');
    if (event.key === 'Escape' && close) follow(close);
    if (event.key === '/' && !around(event, 'input')) {
      event.preventDefault();
      search.focus();
    }
  });
  addEventListener('popstate', async () => (await swap(location.href, 'none')) && restart());
  start();
}
