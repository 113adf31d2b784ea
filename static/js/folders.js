/**
 * A file to upload. It has a path if it was found in a folder rather than chosen.
 * @typedef {{file: File, path: string}} Pick
 */

const SKIPPED = /(^|\/)(\.git|\.terraform|node_modules)(\/|$)/;
const CANDIDATE = /\.(json|tfstate)(\.gz)?$/;
const VARIABLES = /\.tfvars\.json$/; // They hold secrets and are no plans, so they are not even sent.

/** @param {string} path */
const isCandidate = (path) => CANDIDATE.test(path) && !VARIABLES.test(path) && !SKIPPED.test(path);

/**
 * Returns the files of an input, or those of its folder that could be plans or states.
 * @param {Iterable<File>} files
 * @returns {Pick[]}
 */
export function picked(files) {
  return [...files].map((file) => ({ file, path: file.webkitRelativePath })).filter(({ path }) => !path || isCandidate(path));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Pick[]>}
 */
async function search(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    return isCandidate(path) ? [{ path, file: await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail)) }] : [];
  }
  if (SKIPPED.test(path)) return [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return found;
    for (const child of batch) found.push(...(await search(child)));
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
