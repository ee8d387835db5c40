import type { ExportedPage } from '../../model/article.ts';
import type { ContentFormat, FieldValues, Step } from '../../model/pipeline.ts';
import { flatDocument } from '../../store/flat-document.ts';
import { renderMarkdown } from '../markdown/markdown.ts';
import { matchesOf } from './conditions.ts';

/** What the extractors add to a page's document, which has its text already. */
export interface Extras {
  markdown?: string;
  html?: string;
  fields?: FieldValues;
}

export function formatOf(steps: Step[]): ContentFormat | undefined {
  return steps.find((step) => step.kind === 'extractor')?.format;
}

export function fieldsOf(page: ExportedPage, steps: Step[]): Pick<Extras, 'fields'> {
  const fields = steps.flatMap((step) => (step.kind === 'fields' ? Object.entries(step.fields) : []));
  const values = fields.map(([name, { selector, all }]) => {
    const matches = matchesOf(page, selector);
    return [name, all ? matches : (matches[0] ?? null)] as const;
  });
  return values.length > 0 ? { fields: Object.fromEntries(values) } : {};
}

export function extrasOf(page: ExportedPage, steps: Step[]): Extras {
  const format = formatOf(steps);
  return {
    ...(format === 'markdown' && { markdown: renderMarkdown(page) }),
    ...(format === 'html' && { html: page.article.html }),
    ...fieldsOf(page, steps),
  };
}

/** A page as a line of JSONL and a webhook have it. */
export function recordOf(page: ExportedPage, steps: Step[]): object {
  return { ...flatDocument(page), ...extrasOf(page, steps) };
}
