import type { BlockContent, PhrasingContent } from 'mdast';
import type { ExportedPage, PageSet } from '../../model/article.ts';
import { isElement, moveToTop, parseArticle } from '../article-tree.ts';
import { headingOfTitle, nestBeneath, topHeading } from '../first-heading.ts';
import { ABSOLUTE, type References } from '../folder/references.ts';
import type { FileFormat, WrittenPage } from '../folder/write-folder.ts';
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
  indexes: [
    { name: 'llms.txt', render: (written) => [renderLlmsTxt(written)] },
    { name: 'llms-full.txt', render: renderLlmsFull },
  ],
};

/** A page's article under one top heading: its own, or else its title. */
export function renderMarkdown(page: ExportedPage, references: References = ABSOLUTE): string {
  return serialize(blocksOf(page, references));
}

/** All pages as one text. Each has its address under its heading, and its links lead to the site. */
function* renderLlmsFull(written: WrittenPage[], pages: PageSet): Iterable<string> {
  for (const [index, { url }] of written.entries()) {
    const blocks = blocksOf(pages.page(url), ABSOLUTE);
    const address: PhrasingContent = { type: 'link', url, children: [{ type: 'text', value: url }] };
    blocks.splice(1, 0, { type: 'paragraph', children: [{ type: 'text', value: 'Source: ' }, address] });
    yield (index > 0 ? '\n' : '') + serialize(blocks);
  }
}

function blocksOf({ title, url, article }: ExportedPage, references: References): BlockContent[] {
  const root = parseArticle(article.html);
  const context = { references, anchors: new Anchors(references) };
  const own = headingOfTitle(root, title) ?? topHeading(root);
  nestBeneath(root, own);
  if (own) {
    // A table that holds the page's heading is its layout, and without it might be taken for data.
    for (let outer = own.parent; outer && isElement(outer); outer = outer.parent)
      if (outer.name === 'table') outer.name = 'div';
    own.name = 'h1';
    moveToTop(own, root);
    return flowOf(root.children, context);
  }
  const value = title || url;
  context.anchors.slugOf(value);
  return [{ type: 'heading', depth: 1, children: [{ type: 'text', value }] }, ...flowOf(root.children, context)];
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
