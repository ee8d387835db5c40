import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

/** Every folder may import these, and each of them those before it. */
const BASE = ['model', 'runtime', 'url'];

/**
 * What each folder of src/ may import besides the base, its own subfolders and the folders that it lies in. A name
 * stands for that folder alone, without its subfolders. `NAME types` allows `import type` only.
 */
const MAY_IMPORT: Record<string, string[]> = {
  '.': ['check/reports', 'job', 'job/manifest', 'run', 'search'],
  auth: ['load/rules types', 'net', 'store', 'visit/browser'],
  'auth/guard': ['gates'],
  check: [
    'auth',
    'crawl',
    'crawl/hosts',
    'discover',
    'extract',
    'finalize',
    'gates',
    'load',
    'load/rules',
    'net',
    'store',
  ],
  'check/reports': ['export', 'report'],
  cli: [
    'check/reports',
    'export',
    'export/postgres',
    'job',
    'job/docs-scraper',
    'job/manifest',
    'publish/meili',
    'report',
    'run',
    'search',
    'server',
    'store',
    'visit',
    'visit/browser',
    'visit/remote',
  ],
  'cli/export': [
    'export',
    'export/folder',
    'export/markdown',
    'export/pdf',
    'export/postgres',
    'export/search-box',
    'job',
    'publish/meili',
    'report',
    'store',
  ],
  'cli/wizard': ['export', 'job'],
  crawl: ['finalize', 'load', 'load/shortcuts', 'store'],
  'crawl/frontier': ['crawl/hosts', 'crawl/recrawl', 'discover', 'gates', 'load', 'net', 'store', 'visit'],
  'crawl/hosts': ['auth', 'discover', 'gates', 'net'],
  'crawl/recrawl': ['load', 'load/shortcuts'],
  discover: ['net'],
  export: ['extract', 'extract/article', 'net', 'report', 'store'],
  'export/folder': ['export/order', 'extract', 'extract/article'],
  'export/markdown': ['export/folder', 'extract/article'],
  'export/order': [],
  'export/pdf': ['export/order', 'extract/article', 'vendor', 'visit/browser'],
  'export/pipelines': [
    'export/folder',
    'export/markdown',
    'export/pdf',
    'export/postgres',
    'export/webhook',
    'gates',
    'publish',
    'publish/meili',
    'publish/plan',
    'store',
    'visit/browser',
  ],
  'export/postgres': ['net', 'publish/plan', 'store'],
  'export/search-box': ['export/folder', 'extract/article', 'query', 'store'],
  'export/webhook': ['net', 'store'],
  extract: ['gates'],
  'extract/article': [],
  'extract/own-text': [],
  'extract/raw': [],
  'extract/scrape': [],
  'extract/words': ['extract/article'],
  finalize: ['extract/article', 'load/rules'],
  'finalize/hints': [],
  gates: [],
  'in-page': [],
  'in-page/inspect': [],
  'in-page/observe': [],
  'in-page/read': [],
  'in-page/watch': [],
  job: ['extract', 'net', 'vendor'],
  'job/docs-scraper': ['extract/scrape'],
  'job/manifest': [],
  load: ['crawl/hosts', 'extract', 'extract/raw', 'finalize', 'gates', 'net', 'visit', 'visit/remote'],
  'load/rules': ['visit/pdf'],
  'load/shortcuts': [
    'auth types',
    'crawl/hosts',
    'extract',
    'extract/article',
    'extract/raw',
    'net',
    'store',
    'visit',
    'visit/browser',
    'visit/pdf',
    'visit/plain',
  ],
  meili: ['net'],
  model: [],
  net: ['auth/guard', 'vendor'],
  'pdf-reader': [],
  'pdf-reader/layout': [],
  publish: ['finalize', 'gates'],
  'publish/embedded': ['finalize', 'publish/plan', 'store'],
  'publish/meili': ['meili', 'publish/plan', 'store'],
  'publish/meili/docsearch': ['publish/plan', 'store'],
  'publish/plan': [],
  query: [],
  'query/meili': [],
  report: ['vendor'],
  run: [
    'auth',
    'check',
    'crawl',
    'crawl/frontier',
    'crawl/hosts',
    'crawl/recrawl',
    'discover',
    'export/pipelines',
    'extract',
    'finalize',
    'finalize/hints',
    'gates',
    'load',
    'load/shortcuts',
    'net',
    'publish',
    'publish/embedded',
    'publish/meili',
    'publish/plan',
    'search',
    'store',
    'visit',
  ],
  runtime: [],
  search: ['meili', 'query', 'query/meili', 'store'],
  server: ['gates', 'job', 'meili', 'net', 'search', 'service', 'service/posted', 'store'],
  'server/v1': ['job', 'job/manifest', 'service'],
  service: ['auth', 'job', 'job/manifest', 'report', 'run', 'store'],
  'service/posted': ['job', 'job/manifest'],
  'service/store': ['service/posted', 'store'],
  store: [],
  url: [],
  vendor: [],
  visit: ['gates', 'net'],
  'visit/browser': ['auth/guard', 'in-page types', 'net'],
  'visit/browser/inspect': ['auth/guard', 'net'],
  'visit/pdf': ['net', 'visit/browser', 'visit/plain'],
  'visit/plain': ['net'],
  'visit/remote': ['extract', 'net', 'vendor', 'visit/browser', 'visit/pdf'],
  web: [],
  'web/box': ['query', 'query/meili'],
  'web/jobs': ['service types'],
  'web/map': [],
  'web/search': [],
  'web/sign-in': [],
};

/** These run in pages, where there are no packages and no Node. */
const SELF_CONTAINED = ['model', 'in-page'];

interface Import {
  file: string;
  /** A path in src/, or the name of a package. */
  target: string;
  local: boolean;
  typesOnly: boolean;
}

/** Covers `import … from`, `export … from`, a bare `import` and `import()`, as the formatter writes them. */
const IMPORT = /(?:^(?:import|export) (?<type>type )?[\w\s,*{}$]+ from |^import |\bimport\(\s*)'(?<specifier>[^']+)'/gm;

function importsOf(file: string, source: string): Import[] {
  return [...source.matchAll(IMPORT)].map(({ groups: { type, specifier = '' } = {} }) => {
    const local = specifier.startsWith('.');
    const target = local ? posix.join(posix.dirname(file), specifier) : specifier;
    return { file, target, local, typesOnly: type !== undefined };
  });
}

function partOf(file: string): string {
  return file.replace(/\/.*/, '');
}

function isAllowed({ file, target, local, typesOnly }: Import): boolean {
  if (!local) return typesOnly || !SELF_CONTAINED.includes(partOf(file));
  const [from, to] = [posix.dirname(file), posix.dirname(target)];
  if (`${from}/`.startsWith(`${to}/`) || to.startsWith(`${from}/`)) return true;
  const runsInBrowser = ['in-page', 'pdf-reader', 'query', 'web'].includes(partOf(file));
  const base = runsInBrowser ? ['model'] : BASE.slice(0, BASE.includes(from) ? BASE.indexOf(from) : undefined);
  const allowed = [...base, ...(MAY_IMPORT[from] ?? [])];
  return allowed.includes(to) || (typesOnly && allowed.includes(`${to} types`));
}

function cyclesIn(imports: Import[]): string[] {
  const cycles: string[] = [];
  const entered = new Set<string>();
  function walk(file: string, trail: string[]): void {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
    if (entered.has(file)) return;
    entered.add(file);
    for (const { target } of imports.filter((edge) => edge.file === file)) walk(target, [...trail, file]);
  }
  for (const { file } of imports) walk(file, []);
  return cycles;
}

const SRC = fileURLToPath(new URL('../src', import.meta.url));
const files = readdirSync(SRC, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replaceAll(sep, '/'));
const imports = files.flatMap((file) => importsOf(file, readFileSync(join(SRC, file), 'utf8')));

test('the table names exactly the folders of src/, and allows nothing that is not used', () => {
  expect(new Set(files.map((file) => posix.dirname(file)))).toEqual(new Set(Object.keys(MAY_IMPORT)));
  const used = new Set(imports.map(({ file, target }) => `${posix.dirname(file)} → ${posix.dirname(target)}`));
  const allowed = Object.entries(MAY_IMPORT).flatMap(([from, all]) =>
    all.map((to) => `${from} → ${to.replace(/ types$/, '')}`),
  );
  expect(allowed.filter((edge) => !used.has(edge))).toEqual([]);
});

test('only the front ends import run/, and publishing imports nothing that loads a page', () => {
  const importing = (parts: string[]): Set<string> =>
    new Set(
      imports.filter(({ local, target }) => local && parts.includes(partOf(target))).map(({ file }) => partOf(file)),
    );
  expect(importing(['run'])).toEqual(new Set(['run', 'index.ts', 'cli', 'service']));
  expect(importing(['crawl', 'load', 'visit'])).not.toContain('publish');
});

test('imports point one way', () => {
  expect(imports.filter((edge) => !isAllowed(edge)).map(({ file, target }) => `${file} → ${target}`)).toEqual([]);
});

test('a package that users do not install is imported only where the build bundles it', () => {
  const { dependencies, peerDependencies } = JSON.parse(
    readFileSync(new URL('../package.json', import.meta.url), 'utf8'),
  );
  const packageOf = (target: string): string => /^(@[^/]+\/)?[^/]+/.exec(target)?.[0] ?? '';
  const loaded = imports.filter(({ local, typesOnly, target }) => !local && !typesOnly && !target.startsWith('node:'));
  const unbundled = loaded.filter(({ file }) => !['pdf-reader', 'vendor', 'web'].includes(partOf(file)));
  expect(unbundled.filter(({ target }) => !(packageOf(target) in { ...dependencies, ...peerDependencies }))).toEqual(
    [],
  );
});

test('no file imports itself by way of others', () => {
  expect(cyclesIn(imports)).toEqual([]);
});

test.for([
  ['visit/browser/a.ts', "import type { A } from '../../in-page/a.ts';", true],
  ['visit/browser/a.ts', "import {\n  a,\n  type B,\n} from '../../in-page/a.ts';", false],
  ['index.ts', "export * from './cli/main.ts';", false],
  ['gates/a.ts', "const a = await import('../store/a.ts');", false],
  ['publish/plan/a.ts', "import { a } from '../meili/a.ts';", false],
  ['model/a.ts', "import { a } from '../url/a.ts';", false],
  ['model/a.ts', "import 'node:fs';", false],
] as const)('the rule judges an import in %s: %j', ([file, source, allowed]) => {
  expect(importsOf(file, source).map(isAllowed)).toEqual([allowed]);
});

test('the search for cycles finds one', () => {
  const circle = [...importsOf('a.ts', "import './b.ts';"), ...importsOf('b.ts', "import './a.ts';")];
  expect(cyclesIn(circle)).toEqual(['a.ts → b.ts → a.ts']);
});
