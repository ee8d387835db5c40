// What makes a document right. A check has the site's `paths`, and `isRight(document, path)`.
import { catalogue } from './content.mjs';
import { handbook } from './handbook.mjs';

const LEAST_SHARE = 0.95;

export const pathOf = ({ url }) => new URL(url).pathname;

// Text that is taken from HTML without layout has no space between blocks, and no contender is faulted for that.
// Docusaurus ends each heading with a zero-width space.
const squeeze = (text) => text.replace(/[\s\u200b]+/g, '');

/** The text is the source's, no more and no less. */
export function catalogueCheck(size) {
  const truth = catalogue(size);
  function isRight({ title, content }, path) {
    const page = truth.page(path);
    const texts = [
      page.title,
      ...page.sections.flatMap(({ heading, paragraphs }) => [heading, ...paragraphs]),
      ...page.links.map(({ label }) => label),
    ];
    return title === page.title && squeeze(content) === squeeze(texts.join(''));
  }
  return { paths: truth.paths, isRight };
}

/** The text is the source's, with or without its optional parts. Case is ignored, since the theme's CSS changes it. */
export function handbookCheck() {
  const pages = new Map(handbook().pages.map((page) => [page.path, page]));
  const plain = (text) => squeeze(text).toLowerCase();
  function isRight({ title, content }, path) {
    const page = pages.get(path);
    const required = page.optional.reduce((text, part) => text.replaceAll(plain(part), ''), plain(content));
    return title === `${page.title} | Field guide` && required === plain(page.texts.join(''));
  }
  return { paths: [...pages.keys()], isRight };
}

function againstFullLoad(documents, agree) {
  const full = new Map(documents.map((document) => [pathOf(document), document]));
  return { paths: [...full.keys()], isRight: (document, path) => agree(document, full.get(path)) };
}

/** For a site whose text has no source at hand: the document equals that of render-crawl's full load. */
export function sameDocumentCheck(fullLoad) {
  return againstFullLoad(fullLoad, (document, full) => document.hash === full.hash);
}

/** The share of the words of `wanted` that `text` has, each counted as often as it occurs. */
function shareOfWords(text, wanted) {
  const wordsOf = (string) => string.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const counts = new Map();
  for (const word of wordsOf(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const words = wordsOf(wanted);
  let found = 0;
  for (const word of words) {
    if (!counts.get(word)) continue;
    counts.set(word, counts.get(word) - 1);
    found++;
  }
  return words.length === 0 ? 1 : found / words.length;
}

/** The same for a peer, which extracts in its own way: it has the title and nearly all the words of the full load. */
export function sameWordsCheck(fullLoad) {
  return againstFullLoad(
    fullLoad,
    ({ title, content }, full) =>
      squeeze(title) === squeeze(full.title) && shareOfWords(content, full.content) >= LEAST_SHARE,
  );
}
