import type { StartUrl } from '../../model/docsearch.ts';
import { escapeRegExp } from '../../model/escape-regexp.ts';
import { requestUrl } from '../../url/normalize.ts';
import { parseAddress } from '../address.ts';
import { quote } from '../usage-error.ts';
import { isRegExp } from '../values.ts';
import type { ConfigFile } from './config-file.ts';
import { type Config, startUrlKeys } from './schema.ts';

const VARIABLE = /\(\?P<(\w+)>[^)]*\)/;
/** Where a start URL stops being an address and goes on as a pattern. */
const PATTERN_TAIL = /(?:\.[*+]|\(\?|\([^)]*\||\[\^|\[[^\]]*\][*+]|\\[dwSZ]|\$$).*/s;

/** One for each start URL and each choice of its variables. `address` keeps the user and password that a URL may have. */
export function startUrlsOf({ start_urls }: Config, file: ConfigFile): { address: string; startUrl: StartUrl }[] {
  return start_urls.flatMap((entry, index) => {
    const path = `start_urls[${index}]`;
    file.warnOfOtherKeys(entry, startUrlKeys, `${path}.`);
    for (const key of ['extra_attributes', 'variables'] as const)
      file.warnOfTakenNames(Object.keys(entry[key]), `${path}.${key}`);

    function expand(url: string, variables: Record<string, string>): [string, Record<string, string>][] {
      const name = VARIABLE.exec(url)?.[1];
      if (name === undefined) return [[url, variables]];
      const values = Object.hasOwn(entry.variables, name) ? entry.variables[name] : undefined;
      if (!values?.length) throw file.error(`${path}.variables`, `must list the values of "${name}"`);
      return values.flatMap((value) =>
        expand(
          url.replace(VARIABLE, () => value),
          { ...variables, [name]: value },
        ),
      );
    }

    return expand(entry.url, {}).map(([written, variables]) => {
      // Every start URL fits with and without `www.` anyway.
      const url = written.replace(/(?<=:\/\/)\((?:\?:)?www\\?\.\)\?/, '');
      const address = parseAddress(url.replace(PATTERN_TAIL, '').replace(/\\(?=\W)/g, ''));
      if (!address) throw file.error(path, `must be an http or https URL, not ${quote(url)}`);
      const seed = requestUrl(address);
      const tail = PATTERN_TAIL.exec(url)?.[0] ?? '';
      const startUrl = {
        seed,
        pattern: urlPattern(escapeRegExp(seed) + tail, path, file),
        selectorsKey: entry.selectors_key,
        scrape: entry.scrape,
        fields: { tags: entry.tags, page_rank: entry.page_rank, ...entry.extra_attributes },
        variables,
      };
      return { address: address.href, startUrl };
    });
  });
}

/** A Python expression as a JavaScript one. If it starts as a URL does, it fits either scheme, with or without www. */
export function urlPattern(python: string, path: string, file: ConfigFile): string {
  const source = python
    .replace(/^https?:\/\/(?:www\\?\.)?/, String.raw`^https?://(?:www\.)?`)
    .replaceAll('(?P<', '(?<')
    .replace(/\(\?P=(\w+)\)/g, String.raw`\k<$1>`)
    .replace(/\\./g, (escape) => ({ '\\A': '^', '\\Z': '$' })[escape] ?? escape);
  if (source !== '' && isRegExp(source)) return source;
  throw file.error(path, `must be a regular expression that JavaScript can run, not ${quote(python)}`);
}
