import { createHash } from 'node:crypto';
import type { PageDocument } from '../../src/model/document.ts';

export const SITE = 'https://docs.example';

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Lines of `content` that start with `# ` become sections. */
export function documentAt(path: string, fields: Partial<PageDocument> = {}): PageDocument {
  const { site = SITE, title = `Page ${path}`, content: source = `The text of ${path}` } = fields;
  const document = { site, url: site + path, title, description: '', lang: 'en', facets: {}, ...fields };
  const sections = [...source.matchAll(/^# (.*)$/gm)].map(({ 1: heading = '', index }, earlier) => ({
    heading,
    level: 2,
    anchor: heading.toLowerCase().replaceAll(' ', '-'),
    offset: index - earlier * 2,
  }));
  return {
    ...document,
    id: sha256(document.url),
    content: source.replace(/^# /gm, ''),
    headings: sections.map(({ heading }) => heading),
    sections,
    hash: sha256(JSON.stringify([document, source])),
    textHash: sha256(title + source),
  };
}
