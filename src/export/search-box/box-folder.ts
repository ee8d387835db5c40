import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { escapeHtml } from '../../extract/article/markup.ts';
import { RenderCrawlError } from '../../model/errors.ts';
import { OutputFolder } from '../folder/output-folder.ts';
import { asWriteError } from '../replace-file.ts';

/** Resolves to the same folder from src/ and from dist/. */
const BUILT = new URL('../../../dist/web/', import.meta.url);

/** The folder that is deployed with the site. It replaces the files of an earlier export, and touches no others. */
export class BoxFolder {
  readonly #root: string;
  readonly #folder: OutputFolder;

  constructor(root: string) {
    this.#root = root;
    this.#folder = this.#explained(() => new OutputFolder(root, 'search-box'));
  }

  write(path: string, content: string | Uint8Array): void {
    const folders = path.split('/');
    const name = folders.pop() ?? '';
    if (this.#explained(() => this.#folder.claim(folders, name)) !== path)
      throw new RenderCrawlError(
        'usage',
        `${join(this.#root, path)} cannot be written: a file of yours is in its way. Choose another --output.`,
      );
    this.#explained(() => this.#folder.write(path, content));
  }

  /** Writes the box itself, removes what is stale, and returns the tag for a site that has this folder at its root. */
  finish(source: 'files' | 'meilisearch', data: Record<string, string> = {}): string {
    this.write('search-box.js', readFileSync(new URL(`box-from-${source}.js`, BUILT)));
    this.#explained(() => this.#folder.sweep());
    const attributes = Object.entries(data).map(([name, value]) => ` data-${name}="${escapeHtml(value)}"`);
    const src = `/${encodeURIComponent(basename(resolve(this.#root)))}/search-box.js`;
    return `<script src="${src}"${attributes.join('')} defer></script>`;
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw asWriteError(error, this.#root);
    }
  }
}
