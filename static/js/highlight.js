import { around } from './dom.js';

/** @param {Event} event */
function light(event) {
  for (const lit of document.querySelectorAll('[data-object].lit')) lit.classList.remove('lit');
  const object = around(event, '[data-object]')?.dataset.object;
  if (!object) return;
  for (const same of document.querySelectorAll(`[data-object="${CSS.escape(object)}"]`)) same.classList.add('lit');
}

/** Lights an object on both sides of a picture while it is hovered or focused. */
export function enableHighlighting() {
  document.addEventListener('pointerover', light);
  document.addEventListener('focusin', light);
}
