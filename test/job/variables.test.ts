import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Environment } from '../../src/job/front-end.ts';
import { outputModePipelines, variableDefaults } from '../../src/job/variable-defaults.ts';
import { Variables } from '../../src/job/variables.ts';
import { tempDir } from '../support/temp.ts';

const DATABASE = 'postgres://me:hunter2@localhost/docs';

function lyingThere(content: string | Buffer, env: Environment = {}): Variables {
  const folder = tempDir();
  writeFileSync(join(folder, '.env'), content);
  return new Variables(env, undefined, [folder]);
}

test.for<[string | Buffer, string]>([
  ['\uFEFFA=1\r\nB=2\r\n', '1'],
  [Buffer.from('\uFEFFA=é\r\n', 'utf16le'), 'é'],
  ['  export A = b c  # why', 'b c'],
  [Buffer.concat([Buffer.from('B=1\n'), Buffer.from('A=2\r\n', 'utf16le')]), '2'],
  ['A=b#c', 'b#c'],
  ['A="C:\\\\new\\\\"\nB="b"', 'C:\\new\\'],
  ['A=\\\\server\\new', '\\\\server\\new'],
  ['set A=1', '1'],
  ["$env:A = '1'", '1'],
  ['A="b # \\"c\\"\\n" # why', 'b # "c"\n'],
  ["A='${B}\\n'", '${B}\\n'],
  ['B=b\nA=${B}-${C:-c}', 'b-c'],
  ['A=1\nA=2\n#A=3', '2'],
  ['A=1\nKEY="-----\nA=2\n-----"', '1'],
  ['B="open\nA=1\nC="c"\nif [ x ]; then\n=\n', '1'],
])('a variable is read from %j', ([content, value]) => {
  expect(lyingThere(content).find('A')?.value).toBe(value);
});

test.for(['MAX_PAGES: 5', '"MAX_PAGES=5"', '- MAX_PAGES=5', 'MAX_PAGES="5', 'MAX_PAGES=“5”', 'MAX_PAGES=1,000'])(
  '%s is refused by its line, but only where it is needed',
  (line) => {
    const variables = lyingThere(`KEY="a\nb"\n${line}\nMAX_DEPTH=2\n`);
    expect(() => variableDefaults({}, variables)).toThrow(/\.env:3: .*MAX_PAGES/);
    expect(variableDefaults({ maxPages: 1 }, variables).options).toEqual({ maxDepth: 2 });
  },
);

test.for([
  'WORKER_COUNT=auto',
  'WORKER_COUNT=0',
  'MAX_DEPTH=-1',
  'WORKER_COUNT=${NPROC}',
  'WORKER_COUNT=$(nproc)',
  'OUTPUT_MODE=standalone',
])("%s is another program's, unless its file is named", (line) => {
  const variables = lyingThere(`${line}\nMAX_PAGES=2`);
  expect([variableDefaults({}, variables).options, outputModePipelines(variables)]).toEqual([
    { maxPages: 2 },
    undefined,
  ]);
  expect(variables.describeTaken()).toContain(`Left out ${line.replace(/=.*/, '')}`);

  const file = join(tempDir(), 'crawl.env');
  writeFileSync(file, line);
  const named = new Variables({}, file);
  expect(() => [variableDefaults({}, named), outputModePipelines(named)]).toThrow('crawl.env:1');
});

test('the environment comes before the file, and one line names what the file gave', () => {
  const variables = lyingThere('MAX_PAGES=5\nMAX_DEPTH=1\nWORKER_COUNT=3\nCRAWL_DELAY_MS=20\nOTHER=1', {
    MAX_PAGES: '6',
    MAX_DEPTH: '',
  });
  expect(variableDefaults({}, variables).options).toEqual({ maxPages: 6, maxDepth: 1, concurrency: 3, delay: '20ms' });
  expect(variables.describeTaken()).toMatch(/^Took MAX_DEPTH, WORKER_COUNT, CRAWL_DELAY_MS from \S*\.env\.$/);
});

test("an app's .env chooses no destination unless it is named or sets OUTPUT_MODE", () => {
  const content = `MEILISEARCH_URL=http://localhost:1\nDATABASE_URL=${DATABASE}\n`;
  const apps = lyingThere(content);
  expect([apps.env.MEILISEARCH_URL, outputModePipelines(apps), apps.describeTaken()]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);

  const ours = lyingThere(`${content}OUTPUT_MODE=database`);
  expect(outputModePipelines(ours)).toMatchObject([{ actions: [{ kind: 'postgres', url: DATABASE }] }]);
  expect(ours.describeTaken()).not.toContain('hunter2');

  const file = join(tempDir(), 'crawl.env');
  writeFileSync(file, content);
  expect(new Variables({}, file).env.MEILISEARCH_URL).toBe('http://localhost:1');
});

test.for([
  ['OUTPUT_MODE=databse', '.env:1: OUTPUT_MODE must be search, database or pdf'],
  ['OUTPUT_MODE=database', '.env:1: OUTPUT_MODE is database, which needs DATABASE_URL'],
  ['OUTPUT_MODE=database\nDATABASE_URL=mysql://a', '.env:2: DATABASE_URL must'],
])('%j is refused', ([content = '', message]) => {
  expect(() => outputModePipelines(lyingThere(content))).toThrow(message);
});

test('a folder named .env is passed over', () => {
  const folder = tempDir();
  mkdirSync(join(folder, '.env'));
  expect(new Variables({}, undefined, [folder]).find('MAX_PAGES')).toBeUndefined();
});
