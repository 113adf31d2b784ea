// Chooses which files to send. What each of them is, the server decides.
import { request } from './session.js';

/**
 * A file that was given. It has a path if it was found in a folder rather than chosen.
 * @typedef {{file: File, path: string}} Pick
 */

const SKIPPED = /(^|\/)(\.git|node_modules|\.terraform\/(?!modules(\/|$))[^/]+)(\/|$)/;
const INSTALLED = /(^|\/)\.terraform\//;
const NOT_CALLED = /\.terraform\/modules\/[^/]+\/(.*\/)?(examples|tests?)\//;
const CODE = /(\.(tf|tofu)(\.json)?|\.terraform\/modules\/modules\.json)$/;
// Files of variables hold secrets, so only those that Terraform reads unasked are sent.
const READ_UNASKED = /((^|\/)terraform|\.auto)\.tfvars(\.json)?$/;

/** @param {string} path */
const isSource = (path) => (CODE.test(path) && !NOT_CALLED.test(path)) || (READ_UNASKED.test(path) && !INSTALLED.test(path));

/**
 * Returns the files of an input, or those of its folder.
 * @param {Iterable<File>} files
 * @returns {Pick[]}
 */
export function picked(files) {
  return [...files].map((file) => ({ file, path: file.webkitRelativePath })).filter(({ path }) => !SKIPPED.test(path));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Pick[]>}
 */
async function search(entry) {
  const path = entry.fullPath.slice(1);
  if (SKIPPED.test(path)) return [];
  if (entry.isFile) {
    // A file that cannot be opened counts as an empty one, which is left out by name or passed over.
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    return [{ path, file: await new Promise((done) => fileEntry.file(done, () => done(new File([], entry.name)))) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(search))));
  }
}

/**
 * Returns the files of a drop, looking inside folders.
 * @param {DataTransfer} transfer
 * @returns {Promise<Pick[]>}
 */
export async function dropped(transfer) {
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found = await Promise.all(items.map(({ entry, file }) => (entry?.isDirectory ? search(entry) : picked(file ? [file] : []))));
  return found.flat();
}

/**
 * @param {File} file
 * @param {number} size
 * @returns {Promise<string>} Its first bytes, or nothing if it cannot be read.
 */
const headOf = (file, size) => file.slice(0, size).text().catch(() => '');

/**
 * Returns those of a folder's files that the server wants to see, sorted by path. The rules are those of its package folder.
 * @param {Pick[]} picks
 * @param {URL} rulesURL
 * @returns {Promise<Pick[]>}
 */
async function candidatesAmong(picks, rulesURL) {
  if (picks.length === 0) return [];
  const rules = await (await request(rulesURL.href)).json();
  const [never, paths, heads] = [rules.never, rules.paths, rules.heads].map((pattern) => new RegExp(pattern, 'i'));
  /** @param {Pick} pick */
  const isCandidate = async ({ file, path }) => !never.test(path) && (paths.test(path) || heads.test(await headOf(file, rules.head_size)));
  const answers = await Promise.all(picks.map(isCandidate));
  return picks.filter((_, i) => answers[i]).sort((a, b) => (a.path < b.path ? -1 : 1));
}

/**
 * Tells which part of the form a file is.
 * @param {Pick} pick
 * @returns {Promise<'source' | 'file' | 'found'>}
 */
async function fieldOf({ file, path }) {
  if (isSource(path || file.name)) return 'source';
  if (path) return 'found';
  return (await headOf(file, 4)) === 'PK\x03\x04' ? 'source' : 'file';
}

/**
 * Puts files into a form, the sources first. Beside a plan that was chosen, a folder gives only its sources.
 * @param {Pick[]} picks
 * @param {URL} rulesURL
 * @returns {Promise<FormData>}
 */
export async function formOf(picks, rulesURL) {
  const fields = await Promise.all(picks.map(fieldOf));
  const [source, file, found] = ['source', 'file', 'found'].map((field) => picks.filter((_, i) => fields[i] === field));
  const givesOnlySources = file.length > 0 && source.some(({ path }) => path);
  const parts = { source, file, found: givesOnlySources ? [] : await candidatesAmong(found, rulesURL) };
  const form = new FormData();
  for (const [field, own] of Object.entries(parts)) {
    for (const pick of own) form.append(field, pick.file, pick.path || pick.file.name);
  }
  return form;
}
