import { z } from 'zod';

// Every message finishes a sentence that starts with the key's path.

const text = z.string('must be text');
const toggle = z.union([z.boolean(), z.stringbool(), z.literal([0, 1]).transform(Boolean)], 'must be true or false');
const whole = z.union(
  [z.int(), text.regex(/^-?\d+$/, 'must be a whole number').transform(Number)],
  'must be a whole number',
);
const object = z.record(z.string(), z.unknown(), 'must be an object');
const list = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item, 'must be a list').default([]);

/** A string is short for an object with just this key. */
const shortFor =
  (key: string) =>
  (value: unknown): unknown =>
    typeof value === 'string' ? { [key]: value } : value;

export const selectorKeys = z.looseObject(
  {
    selector: text,
    type: z.enum(['css', 'xpath'], 'must be css or xpath').default('css'),
    global: toggle.default(false),
    default_value: text.nullish(),
    strip_chars: text.nullish(),
  },
  'must be a selector, or an object with one',
);

export const startUrlKeys = z.looseObject(
  {
    url: text.trim(),
    page_rank: whole.default(0),
    tags: z.preprocess((tags) => (typeof tags === 'string' ? [tags] : tags), list(text)),
    selectors_key: text.default('default'),
    extra_attributes: object.default({}),
    variables: z
      .record(
        z.string(),
        z.array(
          z.union([text, z.number().transform(String)], 'must be text'),
          'must list its values, as in ["1.0", "2.0"]; no script is run to find them',
        ),
        'must be an object',
      )
      .default({}),
    scrape: toggle.default(true),
  },
  'must be a URL, or an object with one',
);

export const selectorSetSchema = z.record(
  z.string(),
  z.preprocess(shortFor('selector'), selectorKeys),
  'must be an object',
);

/** The keys that are honoured. Any other is named in a warning. */
export const configSchema = z.looseObject({
  index_uid: text.optional(),
  index_name: text.optional(),
  start_urls: list(z.preprocess(shortFor('url'), startUrlKeys)),
  stop_urls: list(text),
  stop_content: list(text),
  scrape_start_urls: toggle.optional(),
  scrap_start_urls: toggle.optional(),
  sitemap_urls: list(text),
  sitemap_urls_regexs: list(text),
  sitemap_alternate_links: toggle.default(false),
  force_sitemap_urls_crawling: toggle.default(false),
  selectors: object.optional(),
  selectors_exclude: list(text),
  strip_chars: text.default('.,;:§¶'),
  keep_tags: list(text.regex(/^[a-z][a-z\d-]*$/i, 'must be the name of a tag').toLowerCase()),
  min_indexed_level: z
    .union([whole, z.record(z.string(), whole)], 'must be a whole number, or one for each set of selectors')
    .default(0),
  only_content_level: toggle.default(false),
  extra_records: list(object),
  custom_settings: object.optional(),
  user_agent: text.optional(),

  // Any crawl does what these ask for: it renders, waits, follows hash routes and keeps to its seeds' origins.
  js_render: z.unknown().optional(),
  js_wait: z.unknown().optional(),
  use_anchors: z.unknown().optional(),
  allowed_domains: z.unknown().optional(),
});

export type Config = z.output<typeof configSchema>;
export type SelectorEntry = z.output<typeof selectorKeys>;
