import { announce, around, one } from './dom.js';
import { cancelSwap, swap, urlOf, whenTypingPauses } from './swap.js';

/**
 * Previews the Refactor tab as it is edited. The server still works out every answer.
 * The form holds every choice, and an answer is shown only if the form has not changed since it was asked for.
 */
export function enableRefactoring() {
  const tab = document.getElementById('refactor');
  if (!tab) return;
  const form = one(tab, 'form[data-live]', HTMLFormElement);
  const subject = one(tab, 'form[data-instant]', HTMLFormElement);
  const answer = one(tab, '#answer', HTMLElement);
  const key = one(form, 'input[name=key]', HTMLInputElement);
  const pin = one(form, 'input[name=pin]', HTMLInputElement);
  let shown = location.search;
  let isDue = false; // An edit waits for the typing to pause.

  /** Drops the answer that is on its way, and keeps the one on the page from being read or copied. */
  const outdate = () => {
    cancelSwap();
    isDue = false;
    tab.setAttribute('aria-busy', 'true');
    answer.inert = true;
  };

  /** @param {'push' | 'replace'} entry */
  const ask = async (entry) => {
    outdate();
    subject.reset();
    if (!(await swap(urlOf(form), entry, [400], () => holdStill(form, answer)))) return;
    shown = location.search;
    tab.removeAttribute('aria-busy');
    answer.inert = false;
    key.placeholder = one(form, '[data-default-key]', HTMLElement).dataset.defaultKey ?? '';
    announce(form.querySelector('.preview .counts')?.textContent ?? '');
  };
  const askAfterPause = whenTypingPauses(() => isDue && ask('replace'));
  const edited = () => {
    outdate();
    isDue = true;
    askAfterPause();
  };

  form.addEventListener('input', edited);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    ask('replace');
  });
  form.addEventListener('click', (event) => {
    const link = around(event, 'a[data-insert], a[data-sets]');
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.dataset.insert) {
      key.setRangeText(link.dataset.insert, key.selectionStart ?? 0, key.selectionEnd ?? 0, 'end');
      key.focus();
      edited();
      return;
    }
    // The rest of the link is as old as the last answer, so the form gives that.
    const wanted = new URL(link.href).searchParams;
    if (link.dataset.sets === 'key' || !key.value) key.value = wanted.get('key') ?? '';
    pin.value = wanted.get('pin') ?? '';
    ask('push');
  });
  subject.addEventListener('change', outdate); // It loads another page.
  subject.addEventListener('formdata', ({ formData }) => carryOver(new FormData(form), formData));
  addEventListener('popstate', () => {
    if (location.search === shown) return;
    outdate();
    location.reload();
  });
  addEventListener('pageshow', (event) => event.persisted && answer.inert && ask('replace'));

  key.setSelectionRange(key.value.length, key.value.length);
  if ([...form.querySelectorAll('input')].some(isEdited)) edited(); // On a slow line, the form is there before this script.
  if (subject.querySelector('option[selected]:not(:checked)')) {
    outdate();
    subject.requestSubmit();
  }
}

/**
 * Gives the request for another resource the search and the removals as they are now, and not as the page came with them.
 * @param {FormData} choices
 * @param {FormData} request
 */
function carryOver(choices, request) {
  request.delete('q');
  request.delete('carry');
  const search = choices.get('q');
  if (search) request.append('q', search);
  for (const address of choices.getAll('remove')) request.append('carry', address);
}

/**
 * @param {HTMLInputElement} input
 * @returns {boolean}
 */
function isEdited(input) {
  return input.checked !== input.defaultChecked || input.value !== input.defaultValue;
}

/**
 * Notes where the form is on the screen and which control has the focus. Returns the function that restores both after a swap.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} answer It stands above or below the form, and is about to get another height.
 * @returns {() => void}
 */
function holdStill(form, answer) {
  const { top } = form.getBoundingClientRect();
  const isAnswerBelow = answer.getBoundingClientRect().top > top;
  const name = document.activeElement?.getAttribute('data-name');
  const drift = () => form.getBoundingClientRect().top - top;
  return () => {
    answer.style.minHeight = '';
    if (top < innerHeight) {
      scrollBy(0, drift());
      // The page cannot scroll past its start or its end, so a shorter answer is padded.
      if (isAnswerBelow && drift() > 1) {
        answer.style.minHeight = `${innerHeight - answer.getBoundingClientRect().top + drift()}px`;
        scrollBy(0, drift());
      } else if (drift() < -1) {
        answer.style.minHeight = `${answer.offsetHeight - drift()}px`;
      }
    }
    const control = name ? form.querySelector(`[data-name="${CSS.escape(name)}"]`) : null;
    if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  };
}
