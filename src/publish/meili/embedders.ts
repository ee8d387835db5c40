import type { Settings } from 'meilisearch';
import { RenderCrawlError } from '../../model/errors.ts';

/** The fields that a template may print without a guard: those of page records and of section records. */
const FIELDS =
  /^(?:id|objectID|site|url\w*|title|description|lang|headings|content|sections|identifiers|hierarchy_\w+|anchor|type|tags)$/;

/** Says before the crawl what the index's embedders will make of our records. Throws if they would refuse them. */
export function checkEmbedders(name: string, { embedders }: Settings, warn: (message: string) => void): void {
  for (const [embedder, settings] of Object.entries(embedders ?? {})) {
    const subject = `${name} has the embedder "${embedder}"`;
    const template = (settings && 'documentTemplate' in settings && settings.documentTemplate) || '';
    const printed = Array.from(template.matchAll(/\{\{-?\s*doc\.(\w+)/g), ([, field = '']) => field);
    const isGuarded = (field: string): boolean =>
      new RegExp(`\\{%-?\\s*(?:if|elsif|unless)\\b[^%]*doc\\.${field}\\b`).test(template);
    const lacking = printed.find((field) => !FIELDS.test(field) && !isGuarded(field));
    if (lacking !== undefined) {
      const remedy = `Put it inside {% if doc.${lacking} %}, or name another index with --index.`;
      throw new RenderCrawlError(
        'index',
        `${subject}, whose template needs "${lacking}", which a page may lack. ${remedy}`,
      );
    }
    if (settings?.source === 'userProvided')
      warn(`${subject}, whose vectors are yours to send. A new page gets none, and a changed one keeps its old one.`);
    else if (printed.length === 0)
      warn(`${subject}, which gets each page's whole text. A documentTemplate can shorten that.`);
  }
}

/** For a new record. Without it, an embedder that makes no vectors itself fails the whole batch. */
export function withoutVectors({ embedders }: Settings): { _vectors?: Record<string, null> } {
  const own = Object.entries(embedders ?? {}).filter(([, settings]) => settings?.source === 'userProvided');
  return own.length > 0 ? { _vectors: Object.fromEntries(own.map(([name]) => [name, null])) } : {};
}
