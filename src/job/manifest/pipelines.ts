import { z } from 'zod';
import type { Action, Pipeline, Step } from '../../model/pipeline.ts';
import { parseAddress } from '../address.ts';
import { DATABASE_URL_FORM, databaseUrl, isDatabaseUrl } from '../database-url.ts';
import { DEFAULTS, LOCAL_MEILI_URL } from '../defaults.ts';
import { durationMs } from '../duration.ts';
import type { Environment } from '../front-end.ts';
import { count, headers, list, pattern, text, timeout, toggle } from '../options.ts';
import { usageError } from '../usage-error.ts';
import { resolvePath } from './paths.ts';

// Every message finishes a sentence that starts with the field's name. No message may repeat a `writeOnly` value.

/** Fields under `params` whose values are, or may hold, a secret. */
export const SECRET_PARAMS: ReadonlySet<string> = new Set(['url', 'key', 'database_url', 'headers', 'secret']);

const isServer = (input: string): boolean => {
  const url = parseAddress(input);
  return url !== undefined && url.href === url.origin + url.pathname;
};

const isEndpoint = (input: string): boolean => {
  const url = parseAddress(input);
  return url !== undefined && url.username === '' && url.password === '';
};

const condition = z
  .strictObject({
    kind: z.literal('condition'),
    params: z
      .strictObject({
        url: pattern.optional().describe('A regular expression, searched for in the whole URL.'),
        selector: text.optional().describe('A CSS selector that must match an element of the page.'),
        text: text.optional().describe('Words that the title or the text must contain, in any case.'),
        negate: toggle.default(false).describe('Keeps the other pages instead.'),
      })
      .refine((tests) => (tests.url ?? tests.selector ?? tests.text) !== undefined, 'must have url, selector or text'),
  })
  .describe('Keeps the pages that pass all of its tests.');

const field = z.union(
  [text, z.strictObject({ selector: text, all: toggle.default(false).describe('Lists every match.') })],
  'must be a CSS selector, or have selector and all',
);

const extractor = z
  .strictObject({
    kind: z.literal('extractor'),
    params: z.discriminatedUnion('kind', [
      z.strictObject({ kind: z.literal('markdown').describe('The content as Markdown.') }),
      z.strictObject({ kind: z.literal('text').describe('The content as plain text.') }),
      z.strictObject({ kind: z.literal('html').describe('The content as HTML without scripts or styles.') }),
      z.strictObject({
        kind: z.literal('fields').describe('Named values, beside the content.'),
        fields: z
          .record(text, field, 'must map names to CSS selectors')
          .refine((fields) => Object.keys(fields).length > 0, 'must name a field')
          .describe('For each name, the CSS selector whose text is its value.'),
      }),
    ]),
  })
  .describe('Chooses the form of the content, or picks out fields.');

const assetResolver = z
  .strictObject({ kind: z.literal('asset_resolver'), params: z.strictObject({}).optional() })
  .describe('Downloads images into the folder of to_blob, and points the pages at the copies.');

function actionOf<Kind extends string, Params extends z.ZodType>(
  kind: Kind,
  description: string,
  params: Params,
): z.ZodObject<{ kind: z.ZodLiteral<Kind>; params: Params }, z.core.$strict> {
  return z.strictObject({ kind: z.literal(kind), params }).describe(description);
}

const action = z.discriminatedUnion('kind', [
  actionOf(
    'to_blob',
    'Writes a file for each page into a folder that mirrors the site.',
    z.strictObject({ directory: text.default('output').describe('The folder.') }).prefault({}),
  ),
  actionOf(
    'jsonl',
    'Writes one file with a line of JSON for each page.',
    z.strictObject({ file: text.default('output/pages.jsonl').describe('The file, which is replaced.') }).prefault({}),
  ),
  actionOf(
    'pdf',
    'Prints the pages as one book.',
    z
      .strictObject({
        file: text.default('output/documentation.pdf').describe('The file. A number is added if it exists.'),
        title: text.optional().describe("For the cover. By default the site's name."),
      })
      .prefault({}),
  ),
  actionOf(
    'meilisearch',
    'Keeps a Meilisearch index in step.',
    z
      .strictObject({
        url: text
          .refine(isServer, 'must be an http or https URL without a password or a query')
          .optional()
          .describe(`The server. By default MEILISEARCH_URL, or else ${LOCAL_MEILI_URL}.`),
        key: z
          .string('must be printable ASCII')
          .regex(/^[\x20-\x7e]*$/)
          .optional()
          .meta({ description: 'The API key. For the default server, MEILISEARCH_API_KEY.', writeOnly: true }),
        index: z
          .string('must be a name of letters, digits, - and _')
          .regex(/^[\w-]{1,400}$/)
          .default(DEFAULTS.index)
          .describe('The name of the index.'),
      })
      .prefault({}),
  ),
  actionOf(
    'postgres',
    'Keeps the tables urls, crawled_pages, links and domain_stats in step.',
    z
      .strictObject({
        database_url: text
          .refine(isDatabaseUrl, DATABASE_URL_FORM)
          .optional()
          .meta({ description: 'The connection URL. By default DATABASE_URL.', writeOnly: true }),
      })
      .prefault({}),
  ),
  actionOf(
    'webhook',
    'Posts new, changed and removed pages as JSON.',
    z.strictObject({
      url: text
        .refine(isEndpoint, 'must be an http or https URL without a password, which belongs in headers')
        .describe('Where to post. Redirects are not followed.'),
      headers: headers.default({}).meta({ description: 'Sent with each request.', writeOnly: true }),
      secret: text.optional().meta({ description: 'Signs each request with HMAC-SHA256.', writeOnly: true }),
      batch_size: count(1).default(50).describe('The most pages and removals in one request.'),
      timeout: timeout.default('30s').describe('For one request.'),
      max_retries: count(0).max(10, 'must be at most 10').default(3).describe('For one request.'),
    }),
  ),
]);

const pipeline = z
  .strictObject({
    name: text.optional().describe('What messages call this pipeline.'),
    navigator: z
      .strictObject({ kind: z.literal('anchor'), params: z.strictObject({}).optional() })
      .optional()
      .describe('How pages are found: by their links.'),
    steps: list(z.discriminatedUnion('kind', [condition, extractor, assetResolver]))
      .default([])
      .describe('What happens to each page, in order.'),
    actions: list(action).min(1, 'must have an action').describe('Where the pages go.'),
  })
  .superRefine(({ steps, actions }, context) => {
    const refuse = (index: number, message: string): void =>
      context.addIssue({ code: 'custom', path: ['steps', index], message });
    const formats = steps.flatMap((step, index) =>
      step.kind === 'extractor' && step.params.kind !== 'fields' ? index : [],
    );
    if (formats[1] !== undefined) refuse(formats[1], 'is a second form of the content, which needs its own pipeline');
    const resolver = steps.findIndex(({ kind }) => kind === 'asset_resolver');
    if (resolver >= 0 && !actions.some(({ kind }) => kind === 'to_blob')) {
      refuse(resolver, 'needs a to_blob action, whose folder takes the images');
    }
  });

export const pipelinesSchema = list(pipeline)
  .min(1, 'must have a pipeline, or be left out')
  .describe('What to deliver, and where. With pipelines, pages go only where their actions say.');

export type ManifestPipelines = z.output<typeof pipelinesSchema>;
type ManifestPipeline = ManifestPipelines[number];

export interface PipelineContext {
  /** Relative paths start here. */
  baseDir: string;
  /** Gives a `meilisearch` or `postgres` action the server that it does not name. */
  env: Environment;
}

/** Throws a `usage` error if an action is left without a destination. */
export function toPipelines(pipelines: ManifestPipelines, context: PipelineContext): Pipeline[] {
  return pipelines.map(({ name, steps, actions }, index) => ({
    name: name ?? `pipeline ${index + 1}`,
    steps: steps.map(toStep),
    actions: actions.map((each) => toAction(each, context)),
  }));
}

function toStep(step: ManifestPipeline['steps'][number]): Step {
  if (step.kind === 'asset_resolver') return { kind: step.kind };
  if (step.kind === 'condition') return { kind: step.kind, ...step.params };
  if (step.params.kind !== 'fields') return { kind: step.kind, format: step.params.kind };
  const fields = Object.entries(step.params.fields).map(
    ([name, value]) => [name, typeof value === 'string' ? { selector: value, all: false } : value] as const,
  );
  return { kind: 'fields', fields: Object.fromEntries(fields) };
}

function toAction({ kind, params }: ManifestPipeline['actions'][number], { baseDir, env }: PipelineContext): Action {
  const absolute = (path: string): string => resolvePath(path, 'write', [], { folder: baseDir });
  switch (kind) {
    case 'to_blob':
      return { kind, path: absolute(params.directory) };
    case 'jsonl':
      return { kind, path: absolute(params.file) };
    case 'pdf':
      return { kind, path: absolute(params.file), title: params.title };
    case 'meilisearch': {
      const usual = env.MEILISEARCH_URL || LOCAL_MEILI_URL;
      if (params.url === undefined && !isServer(usual)) {
        throw usageError('MEILISEARCH_URL must be an http or https URL without a password or a query.');
      }
      const url = hrefOf(params.url ?? usual).replace(/\/$/, '');
      // The environment's key belongs to the environment's server.
      const usualKey = parseAddress(usual)?.origin === new URL(url).origin ? env.MEILISEARCH_API_KEY : undefined;
      return { kind, url, key: params.key?.trim() || usualKey?.trim() || undefined, index: params.index };
    }
    case 'postgres':
      return {
        kind,
        url: databaseUrl(params.database_url, { env, nameOf: () => "the postgres action's database_url" }),
      };
    case 'webhook':
      return {
        kind,
        url: hrefOf(params.url),
        headers: params.headers,
        secret: params.secret,
        batchSize: params.batch_size,
        timeoutMs: durationMs(params.timeout),
        maxRetries: params.max_retries,
      };
  }
}

function hrefOf(address: string): string {
  return parseAddress(address)?.href ?? address;
}
