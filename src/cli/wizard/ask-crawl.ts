import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseAddress } from '../../job/address.ts';
import { MAX_DURATION_MS } from '../../job/duration.ts';
import { readSeedFile } from '../../job/seed-file.ts';
import { quote } from '../../job/usage-error.ts';
import { variableDefaults } from '../../job/variable-defaults.ts';
import type { Variables } from '../../job/variables.ts';
import { formatCount } from '../../model/count.ts';
import { RenderCrawlError } from '../../model/errors.ts';
import type { Prompts } from './prompts.ts';

export type Seeds = { file: string } | { urls: string[] };

export interface Limits {
  depth: number;
  delayMs: number;
  workers: number;
  pages: number;
}

const SEED_FILE = 'seeds.txt';

export async function askSeeds(prompts: Prompts, folder: string): Promise<Seeds> {
  const listed = listedSeeds(prompts, join(folder, SEED_FILE));
  if (listed > 0 && (await prompts.confirm(`Start from the ${formatCount(listed, 'URL')} in ${SEED_FILE}?`))) {
    return { file: SEED_FILE };
  }
  const typed = await prompts.text('Where does the crawl start? Put a space between URLs.', checkSeeds);
  return { urls: [...new Set(split(typed).flatMap((seed) => parseAddress(seed)?.href ?? []))] };
}

function listedSeeds(prompts: Prompts, file: string): number {
  try {
    return existsSync(file) ? readSeedFile(file, 'The wizard').length : 0;
  } catch (error) {
    if (!(error instanceof RenderCrawlError)) throw error;
    prompts.say('warn', error.message);
    return 0;
  }
}

/** A comma may be part of a URL, so it parts two only before a space or a scheme. */
function split(typed: string): string[] {
  return typed.split(/,?\s+|,(?=https?:\/\/)|,$/).filter(Boolean);
}

function checkSeeds(typed: string): string | undefined {
  const seeds = split(typed);
  if (seeds.length === 0) return 'Type a URL, such as docs.example.com.';
  for (const seed of seeds) {
    const url = parseAddress(seed);
    // A bare word would pass for a host.
    if (!url || /^(?!localhost$)[\w-]+$/.test(seed)) return `${quote(seed)} is not an http or https URL.`;
    if (url.username || url.password) return 'Leave the password out of the URL; a manifest takes it as basic_auth.';
  }
  return undefined;
}

export function defaultLimits(variables: Variables): Limits {
  const { maxDepth = 3, delay = '1000ms', concurrency = 5, maxPages = 1000 } = variableDefaults({}, variables).options;
  return { depth: maxDepth, delayMs: Number.parseInt(delay, 10), workers: concurrency, pages: maxPages };
}

export async function askLimits(prompts: Prompts, defaults: Limits): Promise<Limits> {
  async function number(message: string, fallback: number, least = 0): Promise<number> {
    const check = (answer: string): string | undefined => {
      if (!/^\d+$/.test(answer) || Number(answer) < least) return `Type a whole number of ${least} or more.`;
      return Number(answer) > MAX_DURATION_MS ? 'That is too large.' : undefined;
    };
    return Number(await prompts.text(message, check, String(fallback)));
  }
  return {
    depth: await number('Depth: how many links to follow from a seed?', defaults.depth),
    delayMs: await number('Delay: how many milliseconds between pages of one site?', defaults.delayMs),
    workers: await number('Workers: how many pages at once?', defaults.workers, 1),
    pages: await number('Page limit: how many pages at most? 0 is no limit.', defaults.pages),
  };
}
