const WORDS =
  `amber birch cedar delta ember fjord grove heron inlet jetty knoll larch marsh north osier plume quill ridge
  shoal thyme upland vale wharf yarrow zephyr bramble clover estuary fallow gorse hollow isle`.split(/\s+/);
const PER_SHELF = 30;

/** The same words for the same seed. */
export function words(seed, count) {
  let state = Math.imul(seed + 1, 2654435761);
  return Array.from({ length: count }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return WORDS[(state >>> 16) % WORDS.length];
  }).join(' ');
}

/** A site of `size` pages: a home page, shelves that list items, and items of some 400 words that link to each other. */
export function catalogue(size) {
  const shelves = Math.ceil((size - 1) / (PER_SHELF + 1));
  const items = size - 1 - shelves;
  const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
  const shelfLink = (id) => ({ to: `/shelves/${id}`, label: `Shelf ${id}` });
  const itemLink = (id) => ({ to: `/items/${id}`, label: `Item ${id}` });
  const section = (heading, seed) => ({ heading, paragraphs: [words(seed, 70), words(seed + 1, 60)] });

  function page(path) {
    const [, kind, digits] = /^\/(shelves|items)\/(\d+)$/.exec(path) ?? [];
    const id = Number(digits);
    if (path === '/')
      return { title: 'Catalogue', sections: [section('Welcome', -2)], links: range(0, shelves).map(shelfLink) };
    if (kind === 'shelves' && id < shelves) {
      const links = range(id * PER_SHELF, Math.min(items, (id + 1) * PER_SHELF)).map(itemLink);
      return { title: `Shelf ${id}`, sections: [section('Overview', -4 - 2 * id)], links };
    }
    if (kind !== 'items' || id >= items) return undefined;
    return {
      title: `Item ${id}`,
      sections: ['Description', 'History', 'Care'].map((heading, index) => section(heading, 6 * id + 2 * index)),
      links: [shelfLink(Math.floor(id / PER_SHELF)), ...new Set([1, 7, 61].map((step) => (id + step) % items))].map(
        (link) => (typeof link === 'number' ? itemLink(link) : link),
      ),
    };
  }

  const paths = [
    '/',
    ...range(0, shelves).map((id) => shelfLink(id).to),
    ...range(0, items).map((id) => itemLink(id).to),
  ];
  return { paths, page };
}

/** A page of the catalogue as a server would render it. */
export function toHtml({ title, sections, links }) {
  const body = sections.map(
    ({ heading, paragraphs }) => `<h2>${heading}</h2>${paragraphs.map((text) => `<p>${text}</p>`).join('')}`,
  );
  const list = links.map(({ to, label }) => `<li><a href="${to}">${label}</a></li>`).join('');
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><nav><a href="/">Catalogue</a></nav><main><h1>${title}</h1>${body.join('')}<ul>${list}</ul></main>`;
}
