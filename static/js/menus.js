import { around, one } from './dom.js';

/** @returns {NodeListOf<HTMLDetailsElement>} */
const openMenus = () => document.querySelectorAll('details.menu[open]');

/** Closes menus on Escape or a click elsewhere, applies filters as they are chosen, and asks before a form destroys something. */
export function enableMenus() {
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
  document.addEventListener('change', (event) => {
    const choice = around(event, 'form[data-instant] select');
    if (choice instanceof HTMLSelectElement) choice.form?.requestSubmit();
  });
  document.addEventListener('submit', (event) => {
    const question = around(event, 'form[data-confirm]')?.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });
}
