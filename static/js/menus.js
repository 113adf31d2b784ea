import { around, one } from './dom.js';

/** @returns {NodeListOf<HTMLDetailsElement>} */
const openMenus = () => document.querySelectorAll('details.menu[open]');

/**
 * Submits a form as soon as something is picked from one of its lists. On a closed list, each arrow key or
 * letter picks something too, so there it waits for Enter, or for the reader to leave a form that shows no button.
 */
function applyChoices() {
  let isKeyDown = false;
  /** @type {HTMLSelectElement | null} */
  let pending = null;
  const submit = () => {
    pending?.form?.requestSubmit();
    pending = null;
  };
  const noteKey = () => {
    isKeyDown = true;
    setTimeout(() => (isKeyDown = false));
  };
  document.addEventListener('keypress', noteKey);
  document.addEventListener('keydown', (event) => {
    noteKey();
    if (event.key !== 'Enter' || event.target !== pending) return;
    event.preventDefault();
    submit();
  });
  document.addEventListener('change', (event) => {
    const choice = around(event, 'form[data-instant] select');
    if (!(choice instanceof HTMLSelectElement)) return;
    pending = choice;
    if (!isKeyDown) submit();
  });
  document.addEventListener('focusout', (event) => {
    if (event.target === pending && !pending?.form?.querySelector('button:not([type=button], .without-script)')) submit();
  });
}

/** Closes menus on Escape or a click elsewhere, and applies filters as they are chosen. */
export function enableMenus() {
  applyChoices();
  document.addEventListener('click', (event) => {
    for (const menu of openMenus()) menu.open = menu === around(event, 'details.menu');
  });
  document.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape') return;
    for (const menu of openMenus()) {
      menu.open = false;
      one(menu, 'summary', HTMLElement).focus();
    }
  });
}
