import type { ListItem, RootContent } from 'mdast';
import type { WrittenPage } from '../folder/write-folder.ts';
import { homeOf } from '../home.ts';
import { readTitles } from '../titles.ts';
import { serialize } from './serialize.ts';

/** The site's name and summary, then a list of the files for each of its folders. */
export function renderLlmsTxt(written: WrittenPage[]): string {
  const homeUrl = homeOf(written.map(({ url }) => url));
  const homeFirst = written.toSorted((a, b) => Number(b.url === homeUrl) - Number(a.url === homeUrl));
  const titles = readTitles(homeFirst);
  const pages = homeFirst.map((page, index) => ({ ...page, title: titles.pages[index] ?? page.url }));
  const [home] = pages;
  const hosts = [...new Set(pages.map(({ url }) => new URL(url).host))];
  const title = (hosts.length === 1 && titles.site) || hosts.join(', ') || 'No pages';
  const blocks: RootContent[] = [{ type: 'heading', depth: 1, children: [{ type: 'text', value: title }] }];
  const summary = hosts.length === 1 ? home?.description : undefined;
  if (summary)
    blocks.push({
      type: 'blockquote',
      children: [{ type: 'paragraph', children: [{ type: 'text', value: summary }] }],
    });

  for (const [name, group] of byFolder(pages)) {
    if (group.length === 0) continue;
    blocks.push(
      { type: 'heading', depth: 2, children: [{ type: 'text', value: name || 'Pages' }] },
      { type: 'list', spread: false, children: group.map((page) => itemOf(page, summary)) },
    );
  }
  return serialize(blocks);
}

/** By the first folder that not all of them share. A folder that has only its index is a page of the one above. */
function byFolder(pages: WrittenPage[]): Map<string, WrittenPage[]> {
  const folders = pages.map(({ path }) => path.split('/').slice(0, -1));
  const [first = []] = folders;
  const parting = first.findIndex((name, depth) => folders.some((other) => other[depth] !== name));
  const depth = parting < 0 ? first.length : parting;
  const sections = new Set(
    pages.flatMap(
      ({ path }) =>
        path
          .replace(/\/index\.md$/, '')
          .split('/')
          .slice(0, -1)[depth] ?? [],
    ),
  );
  const groups = new Map<string, WrittenPage[]>([['', []]]);
  for (const [index, page] of pages.entries()) {
    const folder = folders[index]?.[depth] ?? '';
    const name = sections.has(folder) ? folder : '';
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(page);
  }
  return groups;
}

/** Many sites give every page the same description. */
function itemOf({ path, title, description }: WrittenPage, summary: string | undefined): ListItem {
  const note = description === '' || description === summary ? '' : `: ${description}`;
  return {
    type: 'listItem',
    children: [
      {
        type: 'paragraph',
        children: [
          { type: 'link', url: path, children: [{ type: 'text', value: title }] },
          { type: 'text', value: note },
        ],
      },
    ],
  };
}
