import { z } from 'zod';
import { RenderCrawlError } from '../../model/errors.ts';

/** The keys and list positions that lead to a value. */
export type Path = readonly (string | number)[];

/** Such as `config.seeds[0].kind`. */
export function fieldName(path: Path): string {
  return z.core.toDotPath(path) || 'The manifest';
}

/** A mistake in a manifest's content. Whoever read the manifest from a file can tell the line by `path`. */
export class ManifestError extends RenderCrawlError {
  readonly path: Path;

  constructor(path: Path, message: string) {
    super('usage', message);
    this.path = path;
  }
}

/** `problem` finishes a sentence that starts with the field's name. */
export function mistakeAt(path: Path, problem: string): ManifestError {
  return new ManifestError(path, `${fieldName(path)} ${problem}${problem.endsWith('?') ? '' : '.'}`);
}
