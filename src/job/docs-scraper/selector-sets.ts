import { createMatcher } from '../../extract/scrape/match.ts';
import { LEVELS, type Selector, type SelectorSet } from '../../model/docsearch.ts';
import type { SnapshotElement } from '../../model/snapshot.ts';
import type { ConfigFile } from './config-file.ts';
import { type Config, type SelectorEntry, selectorKeys, selectorSetSchema } from './schema.ts';

const EMPTY_PAGE: SnapshotElement = { tag: 'html', attrs: {}, children: [], marks: 0 };
const LEVEL = /^lvl\d+$/;
const CONTENT = /^(?:text|content)$/;

/** `selectors` is one set, or several by name. */
export async function selectorSetsOf(config: Config, file: ConfigFile): Promise<Record<string, SelectorSet>> {
  const { selectors = {}, min_indexed_level: least } = config;
  const isOneSet = Object.keys(selectors).some((key) => LEVEL.test(key) || CONTENT.test(key));
  const sets: [string, SelectorSet][] = [];
  for (const [name, given] of Object.entries(isOneSet ? { default: selectors } : selectors)) {
    const at = isOneSet ? ['selectors'] : ['selectors', name];
    const set = await setOf(file.parse(selectorSetSchema, given, at), at.join('.'), config, file);
    sets.push([
      name,
      { ...set, minIndexedLevel: typeof least === 'number' ? least : (least[name] ?? least.default ?? 0) },
    ]);
  }
  return Object.fromEntries(sets);
}

async function setOf(
  entries: Record<string, SelectorEntry>,
  path: string,
  config: Config,
  file: ConfigFile,
): Promise<Omit<SelectorSet, 'minIndexedLevel'>> {
  const selectors = new Map<string, Selector>();
  for (const [key, entry] of Object.entries(entries)) {
    const { selector, type, global } = entry;
    file.warnOfOtherKeys(entry, selectorKeys, `${path}.${key}.`);
    await checkSelector(entry, `${path}.${key}`, file);
    const stripChars = entry.strip_chars ?? config.strip_chars;
    selectors.set(key, { selector, type, global, defaultValue: entry.default_value ?? undefined, stripChars });
  }

  const levels: Selector[] = [];
  for (let next = selectors.get('lvl0'); next && levels.length < LEVELS; next = selectors.get(`lvl${levels.length}`)) {
    selectors.delete(`lvl${levels.length}`);
    levels.push(next);
  }
  for (const key of [...selectors.keys()].filter((name) => LEVEL.test(name))) {
    file.warn(`${path}.${key}`, 'has no effect: the levels must run from lvl0 to at most lvl6 without a gap');
  }
  const content = selectors.get('text') ?? selectors.get('content');
  if (!content && levels.length === 0) throw file.error(path, 'must have lvl0 or text');
  const fields = [...selectors].filter(([key]) => !LEVEL.test(key) && !CONTENT.test(key));
  file.warnOfTakenNames(
    fields.map(([key]) => key),
    path,
  );
  return { levels, content, fields: Object.fromEntries(fields) };
}

export async function checkSelector(
  entry: Pick<Selector, 'selector' | 'type'>,
  path: string,
  file: ConfigFile,
): Promise<void> {
  const match = await createMatcher([entry]);
  try {
    match(EMPTY_PAGE, entry);
  } catch {
    const isXPath = entry.type === 'xpath';
    const advice = !isXPath && /^\(*\//.test(entry.selector) ? '; for XPath, set "type": "xpath"' : '';
    throw file.error(
      path,
      `must be ${isXPath ? 'XPath' : 'a CSS selector'}, not ${JSON.stringify(entry.selector)}${advice}`,
    );
  }
}
