import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { RenderCrawlError } from '../../model/errors.ts';
import { renameWhenFree } from '../../runtime/rename.ts';
import { foldName } from './file-names.ts';

/** What stands under a name, or is going to. */
interface Entry {
  name: string;
  /** `other` is a link, a device or the like. */
  kind: 'file' | 'folder' | 'other';
  isClaimed?: boolean;
}

/**
 * A folder that is shared with its user. A list in it names the files that are ours, and no others are replaced or
 * removed. No link inside it is followed. Paths are relative to it, with `/`.
 */
export class OutputFolder {
  /** The paths that were wanted, but are somebody else's. */
  readonly obstacles: Set<string> = new Set();
  readonly #root: string;
  readonly #list: string;
  readonly #draft: string;
  readonly #ours: Set<string>;
  readonly #claimed = new Set<string>();
  /** For each folder, its entries by their folded names. */
  readonly #listings = new Map<string, Map<string, Entry[]>>();

  /** Writers that share a folder have different `owner`s, and leave each other's files alone. */
  constructor(root: string, owner: string) {
    this.#root = root;
    this.#list = join(root, `.render-crawl-${owner}`);
    this.#draft = `${this.#list}.tmp`;
    fs.mkdirSync(root, { recursive: true });
    const list = fs.lstatSync(this.#list, { throwIfNoEntry: false });
    if (list?.isFile() === false)
      throw new RenderCrawlError('usage', `${this.#list} must be a regular file. Remove it, or choose another folder.`);
    const listed = list ? fs.readFileSync(this.#list, 'utf8').split(/\r?\n/) : [];
    this.#ours = new Set(listed.filter((path) => this.#isFile(path)));
  }

  /** Our files from earlier runs, and those written since. */
  get files(): ReadonlySet<string> {
    return this.#ours;
  }

  /** Reserves a file of that name and returns its path, unless it is taken on any kind of file system. */
  claim(folders: string[], name: string): string | undefined {
    const folder = folders.reduce((parent, child) => this.#subfolder(parent, child), '');
    const entries = this.#entries(folder, name);
    if (entries.some(({ isClaimed }) => isClaimed)) return undefined;
    const foreign = entries.find((entry) => !this.#ours.has(posix.join(folder, entry.name)));
    if (foreign) {
      this.obstacles.add(posix.join(folder, foreign.name));
      return undefined;
    }
    // Where case does not count, a new spelling would be written to the old file, and then removed as that.
    const own = entries.find((entry) => entry.name === name) ?? entries[0] ?? { name, kind: 'file' };
    if (entries.length === 0) entries.push(own);
    own.isClaimed = true;
    const path = posix.join(folder, own.name);
    this.#claimed.add(path);
    return path;
  }

  /** Writes a file that was claimed, whole or not at all. One that would not change is not touched. */
  write(path: string, content: string | Uint8Array): void {
    const file = join(this.#root, path);
    const bytes = Buffer.from(content);
    if (this.#ours.has(path) && fs.readFileSync(file).equals(bytes)) return;
    this.#adopt(path);
    replace(file, this.#draft, bytes);
  }

  /** The same for a file that may be too large for memory. */
  async writeParts(path: string, parts: Iterable<string>, signal: AbortSignal): Promise<void> {
    const file = join(this.#root, path);
    try {
      fs.rmSync(this.#draft, { force: true });
      await fs.promises.writeFile(this.#draft, parts, { flag: 'wx', signal });
      if (this.#ours.has(path) && (await hashOf(file)) === (await hashOf(this.#draft))) return;
      this.#adopt(path);
      renameWhenFree(this.#draft, file);
    } finally {
      fs.rmSync(this.#draft, { force: true });
    }
  }

  /** Removes our files that were not claimed again, with the folders that this empties, and returns their paths. */
  sweep(): string[] {
    const stale = [...this.#ours].filter((path) => !this.#claimed.has(path));
    for (const path of stale) {
      fs.rmSync(join(this.#root, path), { force: true });
      this.#ours.delete(path);
      for (let folder = posix.dirname(path); folder !== '.' && this.#removeIfEmpty(folder); )
        folder = posix.dirname(folder);
    }
    replace(this.#list, this.#draft, [...this.#ours].sort().join('\n').concat('\n'));
    return stale;
  }

  /** A file is listed before it exists, so that a run that is killed leaves none that the next takes for the user's. */
  #adopt(path: string): void {
    if (this.#ours.has(path)) return;
    fs.appendFileSync(this.#list, `\n${path}`);
    this.#ours.add(path);
    fs.mkdirSync(dirname(join(this.#root, path)), { recursive: true });
  }

  #removeIfEmpty(folder: string): boolean {
    try {
      fs.rmdirSync(join(this.#root, folder));
      return true;
    } catch {
      return false;
    }
  }

  #subfolder(parent: string, name: string): string {
    const entries = this.#entries(parent, name);
    if (entries.length === 0) {
      entries.push({ name, kind: 'folder', isClaimed: true });
      this.#listings.set(posix.join(parent, name), new Map());
    }
    const folders = entries.filter(({ kind }) => kind === 'folder');
    const found = folders.find((entry) => entry.name === name) ?? folders[0];
    if (found) return posix.join(parent, found.name);
    for (const entry of entries) {
      const path = posix.join(parent, entry.name);
      if (!entry.isClaimed && !this.#ours.has(path)) this.obstacles.add(path);
    }
    return this.#subfolder(parent, `${name}_`);
  }

  /** The list may have been edited, so each step of a path is looked up among what is really there. */
  #isFile(path: string): boolean {
    const names = path.split('/');
    return names.every((name, depth) => {
      const kind = depth === names.length - 1 ? 'file' : 'folder';
      const entries = name.startsWith('.') ? [] : this.#entries(names.slice(0, depth).join('/'), name);
      return entries.some((entry) => entry.name === name && entry.kind === kind);
    });
  }

  #entries(folder: string, name: string): Entry[] {
    let listing = this.#listings.get(folder);
    if (!listing) {
      listing = new Map<string, Entry[]>();
      this.#listings.set(folder, listing);
      for (const entry of fs.readdirSync(join(this.#root, folder), { withFileTypes: true })) {
        const kind = entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : 'other';
        this.#entries(folder, entry.name).push({ name: entry.name.normalize('NFC'), kind });
      }
    }
    const folded = foldName(name);
    const entries = listing.get(folded) ?? [];
    listing.set(folded, entries);
    return entries;
  }
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of fs.createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

function replace(file: string, draft: string, content: string | Uint8Array): void {
  fs.rmSync(draft, { force: true });
  fs.writeFileSync(draft, content, { flag: 'wx' });
  renameWhenFree(draft, file);
}
