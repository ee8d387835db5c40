import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { type Against, type Baseline, type CheckJob, type Requirement, RULE_NAMES } from '../model/finding.ts';
import { parseJson } from '../model/parse-json.ts';
import { parseAddress } from './address.ts';
import { checkOptions } from './check-options.ts';
import { createJob } from './create-job.ts';
import { CHECK_DEFAULTS } from './defaults.ts';
import { durationMs } from './duration.ts';
import { type FrontEnd, LIBRARY } from './front-end.ts';
import { crawlSchema } from './options.ts';
import { readTextFile } from './text-file.ts';
import { quote, usageError } from './usage-error.ts';
import { count, list, parsed, timeout } from './values.ts';

const { include: patterns, ownSite: toggle, waitFor: text } = crawlSchema.shape;
const NAME_A_RULE = `must name a rule (${RULE_NAMES.join(', ')})`;
const rule = z.enum(RULE_NAMES, NAME_A_RULE);

/** A path, perhaps with a query, and after the next `=` a selector. */
const REQUIREMENT = /^(\/[^?=]*(?:\?[^=&]+=[^=&]*(?:&[^=&]+=[^=&]*)*)?)=(.+)$/s;

function parseRequirement(input: string): Requirement | undefined {
  const [, path, selector] = REQUIREMENT.exec(input.trim()) ?? [];
  return path && selector ? { path: path.trim(), selector: selector.trim() } : undefined;
}

const ownOptions = {
  failOn: z.enum(['error', 'warning', 'never'], 'must be error, warning or never').default(CHECK_DEFAULTS.failOn),
  /** Also checks the links that lead out of the crawl. */
  external: toggle,
  minPages: count(0).default(0),
  /** Fails a check that a cap or anything else has kept from pages. */
  requireComplete: toggle,
  /** The origin of production, or a data directory with a crawl of it. */
  against: text,
  /** Regular expressions, searched for in each line that a page shows. */
  forbidTexts: patterns,
  /** Each is `PATH=SELECTOR`. A `*` in the path stands for anything. */
  require: list(parsed(parseRequirement, 'must have the form "/path=selector"')).default([]),
  /** Adds the serious findings of axe-core. */
  a11y: toggle,
  /** How long the server may keep a page waiting; a duration such as `3s`. */
  slowPage: timeout.default(CHECK_DEFAULTS.slowPage),
  disableRules: z.array(rule, 'must be a list').default([]),
  /** For each rule that is named, in place of its own. */
  levels: z
    .custom<CheckJob['levels']>((value) => typeof value === 'object' && value !== null, 'must be an object')
    .refine((levels) => Object.keys(levels).every((name) => rule.safeParse(name).success), NAME_A_RULE)
    .refine(
      (levels) => Object.values(levels).every((level) => level === 'error' || level === 'warning'),
      'must set a rule to error or warning',
    )
    .default({}),
  /** Regular expressions, searched for in a finding's message and in its URL. */
  ignoreMessages: patterns,
  ignoreUrls: patterns,
  /** The file of known findings. */
  baseline: text,
  updateBaseline: toggle,
  /** Files to write. */
  junit: text,
  sarif: text,
  html: text,
};

export const checkSchema = crawlSchema
  .omit({ render: true, dataDir: true, resume: true, forcePrune: true, publishPrivate: true, dryRun: true, site: true })
  .omit({
    meili: true,
    meiliUrl: true,
    meiliKey: true,
    index: true,
    format: true,
    expect: true,
    boost: true,
    synonyms: true,
    revisit: true,
  })
  .omit({ files: true })
  .extend(ownOptions);

const baselineSchema = z.object({
  version: z.literal(1),
  pages: z.int().min(0).optional(),
  findings: z.array(z.object({ rule, subject: z.string() })),
});

export type CheckOptions = z.input<typeof checkSchema>;

/** Throws a `usage` error for the first option that is unknown or wrong. */
export function createCheckJob(input: CheckOptions, frontEnd: FrontEnd = LIBRARY): CheckJob {
  const options = checkOptions(checkSchema, input, frontEnd);
  const { failOn, external, minPages, disableRules, ignoreMessages, ignoreUrls, junit, sarif, html } = options;
  const { nameOf } = frontEnd;
  const shared = Object.fromEntries(Object.entries(input).filter(([name]) => !(name in ownOptions)));
  const crawl = createJob({ ...shared, seeds: input.seeds, render: 'always', meili: false }, frontEnd);

  if (crawl.maxPages > 0 && minPages > crawl.maxPages) {
    throw usageError(`${nameOf('minPages')} asks for more pages than ${nameOf('maxPages')} allows.`);
  }
  const files = [options.baseline, junit, sarif, html].flatMap((file) => (file === undefined ? [] : resolve(file)));
  const twice = files.find((file, index) => files.indexOf(file) < index);
  if (twice !== undefined)
    throw usageError(`Each report and the baseline need a file of their own, but two name ${quote(twice)}.`);

  return {
    crawl,
    failOn,
    external,
    minPages,
    slowPageMs: durationMs(options.slowPage),
    requireComplete: options.requireComplete,
    a11y: options.a11y,
    against: options.against === undefined ? undefined : againstOf(options.against, crawl.seeds, frontEnd),
    requirements: options.require,
    forbidTexts: options.forbidTexts,
    levels: options.levels,
    disableRules,
    ignoreMessages,
    ignoreUrls,
    baseline: baselineOf(options, frontEnd),
    reports: { junit, sarif, html },
  };
}

function againstOf(input: string, seeds: string[], { nameOf }: FrontEnd): Against {
  const [option, [seed, ...others]] = [nameOf('against'), seeds.map((url) => new URL(url))];
  if (others.some(({ origin }) => origin !== seed?.origin)) throw usageError(`${option} needs seeds of one origin.`);
  if (statSync(input, { throwIfNoEntry: false })?.isDirectory()) return { dataDir: resolve(input) };
  const url = /^[./\\]/.test(input) ? undefined : parseAddress(input);
  if (!url) throw usageError(`${option} must be the URL of production or a data directory, not ${quote(input)}.`);
  if (url.username || url.password)
    throw usageError(`${option} takes no password: production is read as anyone sees it.`);
  if (url.pathname !== '/' && url.pathname !== seed?.pathname)
    throw usageError(`${option} must be an origin, such as ${url.origin}, since pages are compared path by path.`);
  return { origin: url.origin };
}

function baselineOf(
  { baseline: file, updateBaseline: update }: z.output<typeof checkSchema>,
  { nameOf }: FrontEnd,
): CheckJob['baseline'] {
  if (file === undefined) {
    if (update) throw usageError(`${nameOf('updateBaseline')} needs ${nameOf('baseline')} to name the file.`);
    return undefined;
  }
  if (existsSync(file)) {
    const { findings: entries, pages } = readBaseline(file, nameOf('baseline'));
    return { file, update, entries, pages };
  }
  if (update) return { file, update, entries: [] };
  throw usageError(`There is no baseline ${quote(file)}. Add ${nameOf('updateBaseline')} to create it.`);
}

function readBaseline(file: string, option: string): Baseline {
  const content = readTextFile(file, option);
  if (content.trim() === '') return { findings: [] };
  const json = parseJson(content);
  if (json === undefined) throw usageError(`${option} cannot read ${quote(file)}: it is not JSON.`);
  const { data } = baselineSchema.safeParse(json);
  if (data) return data;
  const isNewer = z.object({ version: z.number().gt(1) }).safeParse(json).success;
  const cause = isNewer ? 'it was written by a newer version of render-crawl' : 'it is not a baseline';
  throw usageError(`${option} cannot read ${quote(file)}: ${cause}.`);
}
