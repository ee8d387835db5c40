// The source of the hydrated site. Each block of a page is its MDX and the `texts` that a reader is shown, in order.
import { words } from './content.mjs';

const CHAPTERS = 12;
const PER_CHAPTER = 25;
const ENTRIES = CHAPTERS * PER_CHAPTER;
// Few and late, so that a crawler which judges a site by its first pages, or by a sample, gets them wrong.
const WITH_BROWSER_ONLY = [137, 222, 291];

const range = (length) => Array.from({ length }, (_, index) => index);
const pathOf = (id) => `/chapter-${Math.floor(id / PER_CHAPTER)}/entry-${id}/`;

const paragraph = (text) => ({ mdx: text, texts: [text] });
const heading = (level, text) => ({ mdx: `${'#'.repeat(level)} ${text}`, texts: [text] });
const tip = (title, text) => ({ mdx: `:::tip[${title}]\n\n${text}\n\n:::`, texts: [title, text] });
const code = (lines) => ({ mdx: ['```js', ...lines, '```'].join('\n'), texts: lines });

function links(ids) {
  return {
    mdx: ids.map((id) => `- [Entry ${id}](${pathOf(id)})`).join('\n'),
    texts: ids.map((id) => `Entry ${id}`),
  };
}

function table(head, ...rows) {
  return {
    mdx: [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    texts: [head, ...rows].flat(),
  };
}

function tabs(open, folded) {
  return {
    imports: ["import Tabs from '@theme/Tabs';", "import TabItem from '@theme/TabItem';"],
    mdx: `<Tabs>\n<TabItem value="Summer">${open}</TabItem>\n<TabItem value="Winter">${folded}</TabItem>\n</Tabs>`,
    texts: [open],
    // Crawlers differ on labels and on what is folded away, and either reading is right.
    optional: ['Summer', 'Winter', folded],
  };
}

function browserOnly(text) {
  return {
    imports: ["import BrowserOnly from '@docusaurus/BrowserOnly';"],
    mdx: `<BrowserOnly>{() => <p>${text}</p>}</BrowserOnly>`,
    texts: [text],
  };
}

function toPage({ path, file, title, position }, body) {
  const blocks = [heading(1, title), ...body];
  const imports = blocks.flatMap((block) => block.imports ?? []);
  return {
    path,
    file,
    title,
    mdx: `${[`---\nsidebar_position: ${position}\n---`, ...imports, ...blocks.map(({ mdx }) => mdx)].join('\n\n')}\n`,
    texts: blocks.flatMap(({ texts }) => texts),
    optional: blocks.flatMap(({ optional = [] }) => optional),
  };
}

function entry(id) {
  let seed = 100 * id;
  const text = (count) => words(seed++, count);
  const section = (name) => [heading(2, name), paragraph(text(55)), paragraph(text(45))];
  const path = pathOf(id);
  return toPage({ path, file: `${path.slice(1, -1)}.mdx`, title: `Entry ${id}`, position: id }, [
    paragraph(text(40)),
    ...section('Habitat'),
    code([`const survey${id} = await observe('${text(3)}');`, `report(survey${id}, { days: ${id % 28} });`]),
    ...section('Season'),
    ...(id % 4 === 0 ? [tabs(text(14), text(14))] : []),
    ...section('Signs'),
    ...(id % 3 === 0 ? [tip('In the field', text(16))] : []),
    ...(id % 2 === 0 ? [table(['Mark', 'Where'], [text(1), text(5)], [text(1), text(6)])] : []),
    ...(WITH_BROWSER_ONLY.includes(id) ? [browserOnly(`Sighting ${id} ${text(8)}`)] : []),
    ...section('Neighbours'),
    links([11, 97].map((step) => (id + step) % ENTRIES)),
  ]);
}

/** A home page and 300 entries of some 500 words, with the files that Docusaurus makes them from. */
export function handbook() {
  const home = toPage({ path: '/', file: 'index.mdx', title: 'Contents', position: 0 }, [
    paragraph(words(-2, 60)),
    links(range(CHAPTERS).map((chapter) => chapter * PER_CHAPTER)),
  ]);
  const pages = [home, ...range(ENTRIES).map(entry)];
  const categories = range(CHAPTERS).map((chapter) => [
    `chapter-${chapter}/_category_.json`,
    JSON.stringify({ label: `Chapter ${chapter}`, position: chapter + 1 }),
  ]);
  return { pages, files: [...pages.map(({ file, mdx }) => [file, mdx]), ...categories] };
}
