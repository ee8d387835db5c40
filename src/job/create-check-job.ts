import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { type BaselineEntry, type CheckJob, RULE_NAMES } from '../model/finding.ts';
import { parseJson } from '../model/parse-json.ts';
import { checkOptions } from './check-options.ts';
import { createJob } from './create-job.ts';
import { CHECK_DEFAULTS } from './defaults.ts';
import { durationMs } from './duration.ts';
import { type FrontEnd, LIBRARY } from './front-end.ts';
import { crawlSchema } from './options.ts';
import { readTextFile } from './text-file.ts';
import { quote, usageError } from './usage-error.ts';
import { count, timeout } from './values.ts';

const { include: patterns, ownSite: toggle, waitFor: text } = crawlSchema.shape;
const rule = z.enum(RULE_NAMES, `must name a rule (${RULE_NAMES.join(', ')})`);

const ownOptions = {
  failOn: z.enum(['error', 'warning', 'never'], 'must be error, warning or never').default(CHECK_DEFAULTS.failOn),
  /** Also checks the links that lead out of the crawl. */
  external: toggle,
  minPages: count(0).default(0),
  /** How long the server may keep a page waiting; a duration such as `3s`. */
  slowPage: timeout.default(CHECK_DEFAULTS.slowPage),
  disableRules: z.array(rule, 'must be a list').default([]),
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
  .omit({ meili: true, meiliUrl: true, meiliKey: true, index: true, format: true, expect: true, revisit: true })
  .omit({ files: true })
  .extend(ownOptions);

const baselineSchema = z.object({ version: z.literal(1), findings: z.array(z.object({ rule, subject: z.string() })) });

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
    disableRules,
    ignoreMessages,
    ignoreUrls,
    baseline: baselineOf(options, frontEnd),
    reports: { junit, sarif, html },
  };
}

function baselineOf(
  { baseline: file, updateBaseline: update }: z.output<typeof checkSchema>,
  { nameOf }: FrontEnd,
): CheckJob['baseline'] {
  if (file === undefined) {
    if (update) throw usageError(`${nameOf('updateBaseline')} needs ${nameOf('baseline')} to name the file.`);
    return undefined;
  }
  if (existsSync(file)) return { file, update, entries: readBaseline(file, nameOf('baseline')) };
  if (update) return { file, update, entries: [] };
  throw usageError(`There is no baseline ${quote(file)}. Add ${nameOf('updateBaseline')} to create it.`);
}

function readBaseline(file: string, option: string): BaselineEntry[] {
  const content = readTextFile(file, option);
  if (content.trim() === '') return [];
  const parsed = parseJson(content);
  if (parsed === undefined) throw usageError(`${option} cannot read ${quote(file)}: it is not JSON.`);
  const { data } = baselineSchema.safeParse(parsed);
  if (data) return data.findings;
  const isNewer = z.object({ version: z.number().gt(1) }).safeParse(parsed).success;
  const cause = isNewer ? 'it was written by a newer version of render-crawl' : 'it is not a baseline';
  throw usageError(`${option} cannot read ${quote(file)}: ${cause}.`);
}
