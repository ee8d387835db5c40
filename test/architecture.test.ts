import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const BASE = ['model', 'runtime', 'gates', 'net'];
const STAGES = ['discover', 'visit', 'extract', 'finalize', 'store', 'meili', 'publish', 'search', 'export', 'checks'];
const LIBRARY = [...BASE, ...STAGES, 'in-page', 'crawl', 'job', 'report', 'service', 'server'];

/** What each part of src/ may import besides its own files. `NAME types` allows `import type` only. */
const MAY_IMPORT: Record<string, string[]> = {
  model: [],
  runtime: [],
  vendor: [],
  'in-page': ['model'],
  gates: ['model'],
  net: ['model', 'gates'],
  discover: BASE,
  visit: [...BASE, 'vendor', 'in-page types'],
  extract: BASE,
  finalize: [...BASE, 'extract'],
  store: BASE,
  job: [...BASE, 'extract'],
  meili: BASE,
  publish: ['model', 'runtime', 'store', 'meili'],
  search: ['model', 'store', 'meili'],
  export: [...BASE, 'vendor', 'extract', 'store', 'publish', 'report', 'visit'],
  checks: [...BASE, 'extract', 'finalize'],
  report: ['model', 'runtime'],
  web: ['model', 'service types'],
  service: [...BASE, ...STAGES, 'crawl', 'job', 'report'],
  server: [...BASE, ...STAGES, 'crawl', 'job', 'report', 'service'],
  crawl: [...BASE, ...STAGES],
  'index.ts': LIBRARY,
  cli: [...LIBRARY, 'index.ts'],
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
  const [from, to] = [partOf(file), partOf(target)];
  if (!local) return !SELF_CONTAINED.includes(from);
  const allowed = [from, ...(MAY_IMPORT[from] ?? [])];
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

test('the table names exactly the parts of src/', () => {
  expect(new Set(files.map(partOf))).toEqual(new Set(Object.keys(MAY_IMPORT)));
});

test('imports point one way', () => {
  expect(imports.filter((edge) => !isAllowed(edge)).map(({ file, target }) => `${file} → ${target}`)).toEqual([]);
});

test('a package that users do not install is imported only where the build bundles it', () => {
  const { dependencies } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const packageOf = (target: string): string => /^(@[^/]+\/)?[^/]+/.exec(target)?.[0] ?? '';
  const loaded = imports.filter(({ local, typesOnly, target }) => !local && !typesOnly && !target.startsWith('node:'));
  const unbundled = loaded.filter(({ file }) => !['vendor', 'web'].includes(partOf(file)));
  expect(unbundled.filter(({ target }) => !(packageOf(target) in dependencies))).toEqual([]);
});

test('no file imports itself by way of others', () => {
  expect(cyclesIn(imports)).toEqual([]);
});

test.for([
  ['visit/a.ts', "import type { A } from '../in-page/a.ts';", true],
  ['visit/a.ts', "import {\n  a,\n  type B,\n} from '../in-page/a.ts';", false],
  ['index.ts', "export * from './cli/main.ts';", false],
  ['gates/a.ts', "const a = await import('../store/a.ts');", false],
  ['model/a.ts', "import 'node:fs';", false],
] as const)('the rule judges an import in %s: %j', ([file, source, allowed]) => {
  expect(importsOf(file, source).map(isAllowed)).toEqual([allowed]);
});

test('the search for cycles finds one', () => {
  const circle = [...importsOf('a.ts', "import './b.ts';"), ...importsOf('b.ts', "import './a.ts';")];
  expect(cyclesIn(circle)).toEqual(['a.ts → b.ts → a.ts']);
});
