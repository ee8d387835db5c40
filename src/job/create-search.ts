import { resolve } from 'node:path';
import type { MeiliDestination } from '../model/job.ts';
import type { SearchQuery } from '../model/search.ts';
import { checkOptions } from './check-options.ts';
import { type FrontEnd, LIBRARY } from './front-end.ts';
import { proxiedMeiliDestination } from './meili-destination.ts';
import { type SearchOptions, searchSchema } from './options.ts';

export function createSearch(
  given: SearchOptions,
  frontEnd: FrontEnd = LIBRARY,
): SearchQuery & { dataDir: string; meili?: MeiliDestination } {
  const options = checkOptions(searchSchema, given, frontEnd);
  const { query: text, site, lang, version, preferLang, limit, dataDir } = options;
  return {
    text,
    site,
    lang,
    version,
    preferLang,
    limit,
    dataDir: resolve(dataDir),
    meili: proxiedMeiliDestination(options, frontEnd),
  };
}
