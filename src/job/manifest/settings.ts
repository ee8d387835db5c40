import type { CrawlOptions } from '../options.ts';
import { readSeedFile } from '../seed-file.ts';
import { fieldName, mistakeAt, type Path } from './manifest-error.ts';
import { type Folder, resolvePath } from './paths.ts';
import type { Config } from './schema.ts';
import { withPlaces } from './with-places.ts';

/** What the command does with a result. */
export interface OutputOptions {
  jsonl?: string;
  json?: boolean;
  quiet?: boolean;
  verbose?: boolean;
}

export type Options = Partial<CrawlOptions> & OutputOptions;

/** An option that a manifest sets, and where. */
export interface Setting {
  option: keyof Options;
  value: unknown;
  path: Path;
}

/** In these sections, a key is its option's name in snake case. */
const SECTIONS = ['fetcher', 'reading', 'access', 'publishing', 'state', 'output'] as const;
const PATH_USES: Partial<Record<keyof Options, 'read' | 'write'>> = {
  browserPath: 'read',
  storageState: 'read',
  login: 'read',
  dataDir: 'write',
  jsonl: 'write',
};
const RENDER = { auto: 'auto', browser: 'always', standard: 'never' } as const;
/** The option that each of these kinds sets. */
export const CAP_OPTIONS = {
  max_urls: 'maxPages',
  max_depth: 'maxDepth',
  max_age: 'maxTime',
  max_failures: 'maxFailures',
  max_empty_evaluations: 'maxEmptyEvaluations',
  budget: 'budget',
} as const;

/** All that `config` says outside its seeds and pipelines. */
export function settingsOf(config: Config, folder: Folder): Setting[] {
  const client = config.fetcher?.client;
  const settings: Setting[] = [
    { option: 'scope', value: config.scope, path: ['config', 'scope'] },
    { option: 'ranker', value: config.ranker?.kind, path: ['config', 'ranker', 'kind'] },
    { option: 'render', value: client && RENDER[client.kind], path: ['config', 'fetcher', 'client', 'kind'] },
    ...SECTIONS.flatMap((section) => sectionSettings(config, section, folder)),
    ...(['stopping_criteria', 'filters', 'mutators'] as const).flatMap((list) => partSettings(config, list)),
  ];
  return settings.filter(({ value }) => value !== undefined);
}

export function seedsOf({ seeds: parts = [] }: Config, folder: Folder): Pick<CrawlOptions, 'seeds' | 'sitemapSeeds'> {
  const seeds = parts.flatMap((part, index) => {
    if (part.kind !== 'file') return part.kind === 'static_list' ? part.params.urls : [];
    const path = ['config', 'seeds', index, 'params', 'path'];
    const file = resolvePath(part.params.path, 'read', path, folder);
    return withPlaces([path], () => readSeedFile(file, fieldName(path)));
  });
  return { seeds, sitemapSeeds: parts.flatMap((part) => (part.kind === 'sitemap' ? part.params.urls : [])) };
}

function sectionSettings(config: Config, section: (typeof SECTIONS)[number], folder: Folder): Setting[] {
  const entries: [string, unknown][] = Object.entries(config[section] ?? {});
  return entries
    .filter(([key]) => key !== 'client')
    .map(([key, given]) => {
      const option = key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()) as keyof Options;
      const [path, use] = [['config', section, key], PATH_USES[option]];
      return { option, path, value: use && typeof given === 'string' ? resolvePath(given, use, path, folder) : given };
    });
}

function partSettings(config: Config, list: 'stopping_criteria' | 'filters' | 'mutators'): Setting[] {
  const parts = config[list] ?? [];
  return parts.flatMap((part, index): Setting[] => {
    const { kind } = part;
    const path = ['config', list, index];
    if (parts.findIndex((other) => other.kind === kind) < index) {
      throw mistakeAt([...path, 'kind'], `names ${kind} a second time; merge the two`);
    }
    switch (part.kind) {
      case 'regex_patterns':
        return [
          { option: 'include', value: part.params.allow, path: [...path, 'params', 'allow'] },
          { option: 'exclude', value: part.params.deny, path: [...path, 'params', 'deny'] },
          { option: 'visitAll', value: part.params.visit_all, path: [...path, 'params', 'visit_all'] },
        ];
      case 'robots_txt':
        return [{ option: 'ignoreRobots', value: part.params?.enabled === false, path }];
      case 'sanitize': {
        const { strip_fragment: stripFragment, strip_query: stripQuery, strip_params: stripParams } = part.params;
        return [{ option: 'sanitize', value: { stripFragment, stripQuery, stripParams }, path }];
      }
      default:
        return [{ option: CAP_OPTIONS[part.kind], value: Object.values(part.params)[0], path }];
    }
  });
}
