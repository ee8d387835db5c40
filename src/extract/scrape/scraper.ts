import { unescape } from 'node:querystring';
import { asHtml, type Scraped, type ScrapeRules, type SelectorSet, type StartUrl } from '../../model/docsearch.ts';
import { messageOf } from '../../model/errors.ts';
import { parseJson } from '../../model/parse-json.ts';
import type { Snapshot, SnapshotElement } from '../../model/snapshot.ts';
import { urlKey } from '../../url/normalize.ts';
import { select } from '../selector.ts';
import { textOf, tidy } from '../tree.ts';
import { createMatcher, htmlOf, type Matcher } from './match.ts';
import { readPassages } from './passages.ts';

const META_PREFIX = 'docs-scraper:';
/** Meilisearch refuses a whole batch for half a surrogate pair, or for one value that is nested deeply. */
const SPOILS_A_BATCH = /\\ud[89a-f]|^(?:[^[{]*[[{]){50}/;

/** Reads a page as a docs-scraper config says. Pure. */
export async function createScraper(rules: ScrapeRules): Promise<(snapshot: Snapshot) => Scraped> {
  const sets = Object.values(rules.selectorSets);
  const match = await createMatcher(
    sets.flatMap(({ levels, content, fields }) => [...levels, ...Object.values(fields), content ?? []].flat()),
  );
  const patterns = rules.startUrls.map(({ pattern }) => new RegExp(pattern));
  const unscraped = rules.startUrls.filter(({ scrape }) => !scrape || !rules.scrapeStartUrls);
  const unscrapedKeys = new Set(unscraped.map(({ seed }) => urlKey(seed)));

  function startUrlOf(url: string): StartUrl | undefined {
    return rules.startUrls[patterns.findIndex((pattern) => pattern.test(url) || pattern.test(unescape(url)))];
  }

  return ({ url, root }) => {
    if (URL.canParse(url) && unscrapedKeys.has(urlKey(url)))
      return refused('exclude', 'a start URL that is not to be scraped');
    const text = rules.stopContent.length > 0 ? tidy(textOf(root)) : '';
    const stop = rules.stopContent.find((words) => text.includes(tidy(words)));
    if (stop !== undefined) return refused('exclude', `holds the stop_content "${stop}"`);

    const { selectorsKey = 'default', fields = {}, variables = {} } = startUrlOf(url) ?? {};
    const set = rules.selectorSets[selectorsKey];
    if (!set) return refused('no-text', 'the config has no selectors for it');
    const page = rules.exclude.length > 0 ? without(root, select(root, rules.exclude.join(', '))) : root;
    try {
      const passages = readPassages({ url, root: page }, set, rules, match);
      if (passages.length === 0) return refused('no-text', "the config's selectors match nothing");
      return { passages, fields: { ...fields, ...selectedFields(page, set, match), ...metaFields(root) }, variables };
    } catch (error) {
      // XPath can be valid and still fail on what one page holds.
      return refused('no-text', `a selector failed: ${tidy(messageOf(error))}`);
    }
  };
}

function refused(rule: 'exclude' | 'no-text', reason: string): Scraped {
  return { passages: [], fields: {}, variables: {}, refusal: { rule, reason } };
}

function without(element: SnapshotElement, removed: ReadonlySet<SnapshotElement>): SnapshotElement {
  const children = element.children.flatMap<SnapshotElement | string>((child) => {
    if (typeof child === 'string') return child;
    return removed.has(child) ? [] : without(child, removed);
  });
  return { ...element, children };
}

function selectedFields(root: SnapshotElement, { fields }: SelectorSet, match: Matcher): Scraped['fields'] {
  return Object.fromEntries(
    Object.entries(fields).map(([name, selector]) => [
      name,
      htmlOf(match(root, selector), selector.stripChars, []) || asHtml(selector.defaultValue ?? '') || null,
    ]),
  );
}

function metaFields(root: SnapshotElement): Scraped['fields'] {
  const entries = [...select(root, `meta[name^="${META_PREFIX}"]`)].flatMap(
    ({ attrs: { name = '', content = '' } }) => {
      const [field, text] = [name.slice(META_PREFIX.length), tidy(content)];
      // Version 1.10 is not the number 1.1.
      return text === '' ? [] : [[field, field === 'version' ? text : parsedIfJson(text)] as const];
    },
  );
  return Object.fromEntries(entries);
}

function parsedIfJson(text: string): unknown {
  const value = parseJson(text);
  return value === undefined || SPOILS_A_BATCH.test(JSON.stringify(value)) ? text : value;
}
