import type { ExportedPage } from '../../model/article.ts';
import { parseArticle } from '../article-tree.ts';
import { ABSOLUTE, type References } from '../folder/references.ts';
import type { FileFormat } from '../folder/write-folder.ts';
import { Anchors, anchorName } from './anchors.ts';
import { flowOf } from './flow.ts';
import { renderLlmsTxt } from './llms-txt.ts';
import { serialize } from './serialize.ts';

/** What YAML refuses or takes for the end of a line, and what a renderer that knows no front matter takes for markup. */
const UNSAFE_IN_FRONT_MATTER = /[\p{Cc}\p{Zl}\p{Zp}\ufeff\ufffe\uffff]|<(?=[a-z/!?])|\](?=\()/giu;

export const MARKDOWN_FILES: FileFormat = {
  extension: 'md',
  render: (page, references) => `${frontMatter(page)}\n${renderMarkdown(page, references)}`,
  anchorOf: anchorName,
  index: { name: 'llms.txt', render: renderLlmsTxt },
};

/** A page's article, under its title if it has no top heading of its own. */
export function renderMarkdown({ title, article }: ExportedPage, references: References = ABSOLUTE): string {
  const anchors = new Anchors(references);
  const needsTitle = title !== '' && !article.html.includes('<h1');
  if (needsTitle) anchors.slugOf(title);
  const blocks = flowOf(parseArticle(article.html).children, { references, anchors });
  if (needsTitle) blocks.unshift({ type: 'heading', depth: 1, children: [{ type: 'text', value: title }] });
  return serialize(blocks);
}

/** `fields` follow the page's own, and cannot replace them. Every value is written as JSON, which is also YAML. */
export function frontMatter({ title, url, description, lang }: ExportedPage, fields: object = {}): string {
  const own = { title, url, description, lang };
  const entries = [
    ...Object.entries(own).filter(([name, value]) => value !== '' || name === 'title'),
    ...Object.entries(fields).filter(([name]) => !Object.hasOwn(own, name)),
  ];
  const lines = entries.map(([name, value]) => `${/^[a-z]\w*$/i.test(name) ? name : quoted(name)}: ${quoted(value)}\n`);
  return `---\n${lines.join('')}---\n`;
}

function quoted(value: unknown): string {
  return JSON.stringify(value ?? null).replace(
    UNSAFE_IN_FRONT_MATTER,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
