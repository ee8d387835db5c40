import { existsSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { type EnvFile, readEnvFile } from './env-file.ts';
import type { Environment } from './front-end.ts';
import { interpolate } from './interpolate.ts';
import { usageError } from './usage-error.ts';

export interface Variable {
  value: string;
  /** For the start of a message: its name, behind its file and line if it has them. */
  label: string;
}

/** The environment, and behind it `.env`. An empty variable counts as unset, as CI systems leave missing secrets. */
export class Variables {
  /**
   * What every crawl reads, such as MEILISEARCH_URL. A `.env` that merely lies there may be some app's own, so only
   * a file that was named has a say in it.
   */
  readonly env: Environment;
  readonly #own: Environment;
  readonly #files: EnvFile[];
  readonly #taken = new Map<EnvFile, Set<string>>();

  /** Without `envFile`, the `.env` of each of `folders` is looked into, in that order. */
  constructor(env: Environment, envFile: string | undefined, folders: string[] = ['.']) {
    this.#own = env;
    this.#files = envFile === undefined ? filesIn(folders) : [readEnvFile(envFile, '--env-file')];
    this.env = envFile === undefined ? env : new Proxy(env, { get: (_, name) => this.find(String(name))?.value });
  }

  find(name: string, within: string[] = []): Variable | undefined {
    const own = Object.hasOwn(this.#own, name) ? this.#own[name] : undefined;
    if (own) return { value: own, label: name };
    for (const file of this.#files) {
      const entry = file.get(name);
      if (!entry?.value) continue;
      const label = `${file.name}:${entry.line}: ${name}`;
      const value = entry.isLiteral
        ? entry.value
        : interpolate(
            entry.value,
            (other) => ([...within, name].includes(other) ? undefined : this.find(other, [...within, name])?.value),
            (problem) => usageError(`${label} ${problem}.`),
          );
      if (value === '') continue;
      this.#taken.set(file, (this.#taken.get(file) ?? new Set()).add(name));
      return { value, label };
    }
    return undefined;
  }

  /** One line on what the files have given so far, if anything. It has names and no values. */
  describeTaken(): string | undefined {
    const parts = [...this.#taken].map(([file, names]) => `${[...names].join(', ')} from ${file.name}`);
    return parts.length === 0 ? undefined : `Took ${parts.join('; ')}.`;
  }
}

/** `.env` may also be a Python environment's folder, or another user's file. */
function filesIn(folders: string[]): EnvFile[] {
  const names = new Set(folders.map((folder) => relative('.', resolve(join(folder, '.env')))));
  return [...names].flatMap((name) => {
    try {
      return existsSync(name) && statSync(name).isFile() ? readEnvFile(name, '.env') : [];
    } catch {
      return [];
    }
  });
}
