import { z } from 'zod';
import { isFreeFieldName } from '../../model/docsearch.ts';
import type { RenderCrawlError } from '../../model/errors.ts';
import { nearestName } from '../nearest-name.ts';
import { usageError } from '../usage-error.ts';

/** Describes what is wrong with one config, by the path of the key. */
export class ConfigFile {
  readonly warnings: string[] = [];
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  nameOf(path: string): string {
    return `${this.#name}: ${path}`;
  }

  error(path: string, problem: string): RenderCrawlError {
    return usageError(`${this.nameOf(path)} ${problem}.`);
  }

  warn(path: string, problem: string): void {
    this.warnings.push(`${this.nameOf(path)} ${problem}.`);
  }

  parse<Schema extends z.ZodType>(schema: Schema, value: unknown, at: string[] = []): z.output<Schema> {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const [{ path, message } = { path: [], message: 'is not valid' }] = result.error.issues;
    throw this.error(z.core.toDotPath([...at, ...path]), message);
  }

  warnOfTakenNames(names: string[], path: string): void {
    for (const name of names.filter((each) => !isFreeFieldName(each))) {
      this.warn(`${path}.${name}`, 'has no effect: a record cannot have a further field of that name');
    }
  }

  warnOfOtherKeys(value: object, { shape }: z.ZodObject, prefix = ''): void {
    const known = Object.keys(shape);
    for (const key of Object.keys(value).filter((name) => !known.includes(name))) {
      const meant = nearestName(key, known);
      this.warn(prefix + key, `is not supported and has no effect${meant ? ` (a slip for ${meant}?)` : ''}`);
    }
  }
}
