import type { ListItem, Paragraph, PhrasingContent, RootContent } from 'mdast';
import { formatCount } from '../../model/count.ts';
import type { WrittenPage } from '../folder/write-folder.ts';
import { readTitles } from '../titles.ts';
import { serialize } from './serialize.ts';

const OTHER_PAGES = 'Pages';
/** The format tells readers to skip a section of this name. */
const RESERVED = 'Optional';

interface Section {
  name: string;
  pages: WrittenPage[];
}

/** The site's name and summary, then lists of the files, as llmstxt.org has it. `written` is in reading order. */
export function renderLlmsTxt(written: WrittenPage[]): string {
  const titles = readTitles(written);
  const pages = written.map((page, index) => ({ ...page, title: titles.pages[index] ?? page.url }));
  const hosts = [...new Set(pages.map(({ url }) => new URL(url).host))];
  const title = (hosts.length === 1 && titles.site) || hosts.join(', ') || 'No pages';
  const summary = hosts.length === 1 ? pages[0]?.description : undefined;

  const blocks: RootContent[] = [{ type: 'heading', depth: 1, children: [text(title)] }];
  if (summary) blocks.push({ type: 'blockquote', children: [paragraph(text(summary))] });
  // The format's reference parser fails on a file with no paragraph here.
  blocks.push(paragraph(text(`${formatCount(pages.length, 'page')}, in the order of the site.`)));
  for (const section of withUniqueNames(sectionsOf(pages))) {
    blocks.push(
      { type: 'heading', depth: 2, children: [text(section.name)] },
      { type: 'list', spread: false, children: section.pages.map((page) => itemOf(page, summary)) },
    );
  }
  return serialize(blocks);
}

/** A page and those that the site lists beneath it are a section. The others go by their folder, as they come. */
function sectionsOf(pages: WrittenPage[]): Section[] {
  const folders = foldersOf(pages);
  const sections: Section[] = [];
  let openFolder: string | undefined;
  for (const [index, page] of pages.entries()) {
    if (page.depth === 0) {
      const folder = (pages[index + 1]?.depth ?? 0) > 0 ? undefined : (folders[index] ?? '');
      if (folder === undefined || folder !== openFolder)
        sections.push({ name: (folder ?? page.title) || OTHER_PAGES, pages: [] });
      openFolder = folder;
    }
    sections.at(-1)?.pages.push(page);
  }
  return sections;
}

/** For each page, the first folder that not all of them share. A folder that has only its index counts as none. */
function foldersOf(pages: WrittenPage[]): string[] {
  const folders = pages.map(({ path }) => path.split('/').slice(0, -1));
  const [first = []] = folders;
  const parting = first.findIndex((name, depth) => folders.some((other) => other[depth] !== name));
  const depth = parting < 0 ? first.length : parting;
  const parents = pages.map(({ path }) => path.replace(/\/index\.md$/, '').split('/'));
  const filled = new Set(parents.map((names) => names.slice(0, -1)[depth]));
  return folders.map((names) => (filled.has(names[depth]) ? (names[depth] ?? '') : ''));
}

/** Parsers keep the sections by name, so a second one of a name would replace the first. */
function withUniqueNames(sections: Section[]): Section[] {
  const uses = new Map([[RESERVED, 1]]);
  return sections.map(({ name: wanted, pages }) => {
    let name = wanted;
    for (let count = uses.get(wanted) ?? 0; uses.has(name); uses.set(wanted, count)) name = `${wanted} (${++count})`;
    uses.set(name, 1);
    return { name, pages };
  });
}

/** Many sites give every page the same description. */
function itemOf({ path, title, description }: WrittenPage, summary: string | undefined): ListItem {
  const note = description === '' || description === summary ? '' : `: ${description}`;
  return { type: 'listItem', children: [paragraph({ type: 'link', url: path, children: label(title) }, text(note))] };
}

/** The reference parser ends a link's text at any `]`, escaped or not, so brackets are written as entities. */
function label(title: string): PhrasingContent[] {
  return title
    .split(/([[\]])/)
    .map((part, index) => (index % 2 === 0 ? text(part) : { type: 'html', value: `&#${part.charCodeAt(0)};` }));
}

function paragraph(...children: PhrasingContent[]): Paragraph {
  return { type: 'paragraph', children };
}

function text(value: string): PhrasingContent {
  return { type: 'text', value };
}
