import { around, one } from './dom.js';
import { dropped, formOf, picked } from './folders.js';
import { offerSignIn, SessionEnded, sessionHasEnded } from './session.js';

/** @typedef {import('./folders.js').Pick} Pick */

/**
 * Posts a form, and resolves to the page of what it made.
 * @param {string} url
 * @param {FormData} body
 * @param {(fraction: number) => void} progress
 * @returns {Promise<string>}
 */
function post(url, body, progress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot report the progress of an upload
    request.open('POST', url);
    request.setRequestHeader('Accept', 'application/json');
    request.responseType = 'json';
    request.upload.onprogress = (event) => progress(event.loaded / event.total);
    request.onerror = async () => {
      // The server does not read a file that it refuses, and a browser that is still sending may miss the answer.
      if (await sessionHasEnded()) reject(new SessionEnded());
      else reject(new Error('The upload did not reach the server. Check that Keyshift is running, and try again.'));
    };
    request.onload = () => {
      if (request.response?.url) resolve(request.response.url);
      else if (request.status === 401) reject(new SessionEnded());
      else reject(new Error(request.response?.error?.message ?? `The server answered ${request.status} ${request.statusText}.`));
    };
    request.send(body);
  });
}

/**
 * Shows a message in which commands stand between backticks.
 * @param {HTMLElement} box
 * @param {string} message
 */
function showProblem(box, message) {
  box.replaceChildren(
    ...message.split('`').map((text, i) => (i % 2 ? Object.assign(document.createElement('code'), { textContent: text }) : text)),
  );
  box.hidden = false;
  box.scrollIntoView({ block: 'nearest' });
}

/**
 * Shows the progress in place of the last problem and turns the buttons off, or readies the form for another file.
 * @param {HTMLFormElement} form
 * @param {boolean} isBusy
 */
function setBusy(form, isBusy) {
  one(form, '.progress', HTMLElement).hidden = !isBusy;
  one(form, '.problem', HTMLElement).hidden = true;
  for (const button of form.querySelectorAll('button')) button.disabled = isBusy;
  if (isBusy) return;
  for (const input of form.querySelectorAll('input')) if (input.type === 'file') input.value = '';
}

/**
 * Uploads files and opens the result. The form stays busy until that page replaces this one.
 * @param {HTMLFormElement} form
 * @param {Pick[] | Promise<Pick[]>} files
 */
async function upload(form, files) {
  const status = one(form, '.progress', HTMLElement);
  if (!status.hidden) return;
  /** @param {number} fraction */
  const progress = (fraction) => {
    one(status, 'progress', HTMLProgressElement).value = fraction;
    one(status, 'span', HTMLElement).textContent = fraction < 1 ? `Uploading… ${Math.floor(fraction * 100)}%` : 'Reading…';
  };
  progress(0);
  setBusy(form, true);
  status.scrollIntoView({ block: 'nearest' });
  try {
    const body = await formOf(await files, new URL('folder-rules.json', form.action));
    const fields = new FormData(form);
    for (const name of ['title', 'form_key']) body.append(name, fields.get(name) ?? '');
    const page = new URL(await post(form.action, body, progress), location.href);
    location.assign(page.pathname + page.search);
  } catch (error) {
    setBusy(form, false);
    if (error instanceof SessionEnded && offerSignIn('Nothing was uploaded.')) return;
    showProblem(one(form, '.problem', HTMLElement), error instanceof Error ? error.message : String(error));
  }
}

/** Lets a file be picked, dropped anywhere on the page, or pasted. */
export function enableUploading() {
  const form = document.querySelector('form[data-upload]');
  if (!(form instanceof HTMLFormElement)) return;
  const pasted = (/** @type {string} */ text) => picked([new File([text], '')]); // The server names it by its content.
  const carriesFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes('Files') ?? false;

  // The Back button may bring the page back as it was left.
  window.addEventListener('pageshow', (event) => {
    if (event.persisted) setBusy(form, false);
  });
  form.addEventListener('change', (event) => {
    if (event.target instanceof HTMLInputElement && event.target.files?.length) upload(form, picked(event.target.files));
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const text = form.querySelector('textarea')?.value ?? '';
    const isInName = document.activeElement?.matches('input[name=title]');
    // Enter in the name field asks for the file that is still missing.
    if (text === '' && isInName) one(form, 'input[name=file]', HTMLInputElement).click();
    else upload(form, pasted(text));
  });
  document.addEventListener('dragover', (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.add('dragging');
  });
  document.addEventListener('dragleave', () => document.body.classList.remove('dragging'));
  document.addEventListener('drop', (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove('dragging');
    if (event.dataTransfer) upload(form, dropped(event.dataTransfer));
  });
  document.addEventListener('paste', (event) => {
    const isForField = around(event, 'input[type=search], input[type=text], textarea');
    if (isForField || !form.querySelector('textarea') || !event.clipboardData) return;
    const text = event.clipboardData.getData('text');
    if (event.clipboardData.files.length > 0) upload(form, picked(event.clipboardData.files));
    else if (text.trim() !== '') upload(form, pasted(text));
  });
}
