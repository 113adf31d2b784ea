import { around } from './dom.js';
import { aimSignInLinks, request } from './session.js';

/** @type {AbortController | undefined} */
let running;

/** Settles once no control in a swapped part is held down. If one were replaced between press and release, its click would be lost. */
let released = Promise.resolve();
addEventListener('pointerdown', (event) => {
  if (!around(event, '[data-swap] :is(a, input, label)')) return;
  released = new Promise((resolve) => {
    for (const end of ['pointerup', 'pointercancel', 'contextmenu']) addEventListener(end, () => setTimeout(resolve), { once: true });
  });
});

/**
 * Loads a page in the background, and takes over its [data-swap] parts. A newer
 * call cancels an older one, and a failure becomes an ordinary navigation.
 * If the session has ended, that leads through the sign-in page to the same URL.
 * @param {string} url
 * @param {'push' | 'replace' | 'none'} entry What happens to the browser's history.
 * @param {number[]} [accepted] Error statuses whose page has the same parts.
 * @param {() => () => void} [preserve] Is called just before the parts are replaced, and what it returns just after.
 * @returns {Promise<boolean>} Whether the page now shows that URL.
 */
export async function swap(url, entry, accepted = [], preserve = undefined) {
  running?.abort();
  const { signal } = (running = new AbortController());
  try {
    const response = await request(url, { signal });
    if (!response.ok && !accepted.includes(response.status)) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), 'text/html');
    await released;
    signal.throwIfAborted();
    const restore = preserve?.();
    for (const part of document.querySelectorAll('[data-swap]')) {
      const next = page.getElementById(part.id);
      part.replaceChildren(...(next?.childNodes ?? []));
      part.toggleAttribute('hidden', next?.hasAttribute('hidden') ?? true);
    }
    restore?.();
    const reached = response.redirected ? response.url : url;
    if (entry === 'push') history.pushState(null, '', reached);
    if (entry === 'replace') history.replaceState(null, '', reached);
    aimSignInLinks();
    return true;
  } catch {
    if (!signal.aborted) location.assign(url);
    return false;
  }
}

/** Gives up on the page that is being loaded, if any. */
export function cancelSwap() {
  running?.abort();
}

/**
 * Returns the URL that a form would open, without its empty fields.
 * @param {HTMLFormElement} form
 * @returns {string}
 */
export function urlOf(form) {
  const url = new URL(form.getAttribute('action') ?? '', location.href);
  for (const [name, value] of new FormData(form)) if (value !== '') url.searchParams.append(name, String(value));
  return url.href;
}

/**
 * Returns a function that calls `action` once calls to it have paused.
 * @param {() => void} action
 * @returns {() => void}
 */
export function whenTypingPauses(action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 180);
  };
}
