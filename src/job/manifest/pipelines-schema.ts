import { z } from 'zod';
import { parseAddress, parseServer } from '../address.ts';
import { DATABASE_URL_FORM, isDatabaseUrl } from '../database-url.ts';
import { DEFAULTS, LOCAL_MEILI_URL } from '../defaults.ts';
import { count, headers, indexName, list, meiliKey, pattern, text, timeout, toggle } from '../values.ts';

// Every message finishes a sentence that starts with the field's name. No message may repeat a `writeOnly` value.

/** Fields under `params` whose values are, or may hold, a secret. */
export const SECRET_PARAMS: ReadonlySet<string> = new Set(['url', 'key', 'database_url', 'headers', 'secret']);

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
        file: text.default(DEFAULTS.pdfFile).describe('The file. A number is added if it exists.'),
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
          .refine(
            (input) => parseServer(input) !== undefined,
            'must be an http or https URL without a password or a query',
          )
          .optional()
          .describe(`The server. By default MEILISEARCH_URL, or else ${LOCAL_MEILI_URL}.`),
        key: meiliKey
          .optional()
          .meta({ description: 'The API key. For the default server, MEILISEARCH_API_KEY.', writeOnly: true }),
        index: indexName.default(DEFAULTS.index).describe('The name of the index.'),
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
