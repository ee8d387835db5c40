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
   * What every crawl reads, such as MEILISEARCH_URL. A `.env` that was only found in a folder may be another app's,
   * so the only file that adds to this is one named with `--env-file`.
   */
  readonly env: Environment;
  readonly #own: Environment;
  readonly #files: EnvFile[];
  /** The user has named the file, so all in it is meant for us. */
  readonly #isNamed: boolean;
  readonly #passedOver = new Set<string>();
  readonly #taken = new Map<EnvFile, Set<string>>();

  /** Without `envFile`, the `.env` of each of `folders` is looked into, in that order. */
  constructor(env: Environment, envFile: string | undefined, folders: string[] = ['.']) {
    this.#own = env;
    this.#isNamed = envFile !== undefined;
    this.#files = envFile === undefined ? filesIn(folders) : [readEnvFile(envFile, '--env-file')];
    this.env = envFile === undefined ? env : new Proxy(env, { get: (_, name) => this.find(String(name))?.value });
  }

  /** `within` holds the variables whose values are being expanded, so that a circular reference counts as unset. */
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

  /**
   * For a name that other programs use too. In a `.env` that `--env-file` did not name, a value that `couldBeOurs`
   * rejects is another program's, as in `WORKER_COUNT=auto`, and counts as unset.
   */
  findShared(name: string, couldBeOurs: (value: string) => boolean): Variable | undefined {
    const file = this.#isNamed || this.#own[name] ? undefined : this.#files.find((each) => each.get(name)?.value);
    const written = file?.get(name)?.value;
    const meant = written?.replace(
      /\$\{(\w+)(?::?-([^}]*))?\}/g,
      (_, other: string, fallback = '') => (other === name ? undefined : this.find(other)?.value) ?? String(fallback),
    );
    if (meant === undefined || couldBeOurs(meant)) return this.find(name);
    this.#passedOver.add(`${name} in ${file?.name}`);
    return undefined;
  }

  /** One line on what the files have given so far, if anything. It has names and no values. */
  describeTaken(): string | undefined {
    const parts = [...this.#taken].map(([file, names]) => `${[...names].join(', ')} from ${file.name}`);
    const sentences = [
      ...(parts.length > 0 ? [`Took ${parts.join('; ')}.`] : []),
      ...(this.#passedOver.size > 0
        ? [`Left out ${[...this.#passedOver].join(', ')}, as meant for another program.`]
        : []),
    ];
    return sentences.join(' ') || undefined;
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
