import { expect, test } from 'vitest';
import { type Environment, LIBRARY } from '../../src/job/front-end.ts';
import type { ManifestJob } from '../../src/job/manifest/create-job.ts';
import { readManifest } from '../../src/job/manifest/read-manifest.ts';
import { Variables } from '../../src/job/variables.ts';

/** What follows starts on line 4. */
const HEAD = 'name: x\nconfig:\n  seeds: [{ kind: static_list, params: { urls: [example.com] } }]\n';

function read(text: string, env: Environment = {}): Promise<ManifestJob> {
  const variables = new Variables(env, undefined, []);
  return readManifest({ name: 'job.yml', text }, { frontEnd: LIBRARY, folder: '.', variables });
}

test('a variable becomes what its place needs, and is never read as YAML or looked into again', async () => {
  const { job } = await read(
    `${HEAD}  fetcher: { max_retries: \${N}, headed: \${ON}, timeout: \${UNSET:-5s}, user_agent: \${N} }
  reading:
    block: [\${ODD}, "$\${N}", a$, 'x\${EMPTY:-y}']`,
    { N: '7', ON: 'TRUE', ODD: 'a: [b] #${N}', EMPTY: '' },
  );
  expect(job).toMatchObject({ maxRetries: 7, headed: true, timeoutMs: 5000, userAgent: '7' });
  expect(job.block).toEqual(['a: [b] #${N}', '${N}', 'a$', 'xy']);
});

test('text stays as it was typed, where YAML would make a number or a switch of it', async () => {
  const { manifest, job } = await read(
    `${HEAD}  publishing: { index: 007, site: 1e3 }\n  fetcher: { delay: 0, max_retries: "4" }\n  filters:\nlabels: { version: 1.10, live: true }`,
  );
  expect(manifest).toMatchObject({
    labels: { version: '1.10', live: 'true' },
    config: { publishing: { index: '007' } },
  });
  expect(job).toMatchObject({ site: '1e3', delayMs: 0, maxRetries: 4 });
});

test('aliases, blocks and JSON with tabs are read', async () => {
  const { job, manifest } = await read(
    `${HEAD}  reading:\n    remove: &both [aside]\n    block: *both\n    content: |\n      main\n`,
  );
  expect(job).toMatchObject({ remove: ['aside'], block: ['aside'], content: 'main' });
  expect((await read(JSON.stringify(manifest, null, '\t'))).job).toEqual(job);
});

test("the environment's defaults fill only what the manifest leaves open", async () => {
  const { job } = await read(`${HEAD}  fetcher: { concurrency: 2 }`, {
    WORKER_COUNT: 'auto',
    MAX_PAGES: '9',
    OUTPUT_MODE: 'pdf',
  });
  expect(job).toMatchObject({ concurrency: 2, maxPages: 9, pipelines: [{ actions: [{ kind: 'pdf' }] }] });
  const piped = await read(`${HEAD}  pipelines: [{ actions: [{ kind: jsonl }] }]`, { OUTPUT_MODE: 'pdf' });
  expect(piped.job.pipelines).toMatchObject([{ actions: [{ kind: 'jsonl' }] }]);
});

test.for<[string, number, string]>([
  ['  ranker:\n    kind: bredth', 5, 'did you mean breadth?'],
  ['  fetcher:\n    timeout: 1s\n    retries: 1', 6, 'has no key "retries"'],
  ['  fetcher:\n    timeout: 30', 5, 'must be a duration with a unit'],
  ['  fetcher:\n    headed: no', 5, 'must be true or false, not "no"'],
  ['  fetcher:\n    concurrency: 1.000', 5, 'must be a whole number'],
  ['  fetcher:\n    delay:', 5, 'has no value'],
  ['  fetcher:\n    delay: ${NOPE}', 5, 'needs the variable NOPE'],
  ['  fetcher:\n    delay: ${NOPE', 5, 'starts no ${NAME}'],
  ['  fetcher:\n    delay: ${SECRET}', 5, 'not the value with SECRET'],
  ['  fetcher:\n    proxy: socks5://a:hunter2@b', 5, 'only http and https proxies'],
  ['  fetcher:\n\tdelay: 1s', 5, 'not tabs'],
  ['  fetcher:\n\u00a0\u00a0  delay: 1s', 5, 'no-break spaces'],
  ['  fetcher:\n    delay: 1s\n    delay: 2s', 6, '"delay" is there twice'],
  ['  fetcher:\n    delay: 1s\n   headed: true', 6, 'indentation'],
  ['  reading:\n    content: #main', 5, 'starts a comment'],
  ['  reading:\n    content: main #text', 5, 'starts a comment'],
  ['  reading:\n    remove:\n      - nav\n      - #ad', 7, 'starts a comment'],
  ['  reading:\n    remove:\n      - nav\n      - "a["', 7, 'CSS selector'],
  ['  reading:\n    content: ${SECRET}[', 5, 'CSS selector'],
  ['  reading:\n    block:\n      - a\n        - b', 6, 'runs on into the next line'],
  ['  reading:\n    block: [*.png]', 5, 'starts with *'],
  ['  reading:\n    block: [!ads]', 5, 'starts with !'],
  ['  reading:\n    block: [“ads”]', 5, 'curly'],
  ['  reading:\n    block: ["\\d"]', 5, 'backslash'],
  ['  state:\n    data_dir: "C:\\temp\\new"', 5, 'backslash'],
  ['  access:\n    basic_auth: me: hunter2', 5, 'lacks its quotes'],
  ['  access:\n    basic_auth: hunter2', 5, 'USER:PASSWORD'],
  ['  access:\n    login: absent.mjs', 5, 'cannot read'],
  ['  access:\n    login: ${SECRET}', 5, 'cannot read'],
  ['  pipelines:\n    - actions:\n        - kind: postgres', 6, 'needs database_url'],
  [
    '  pipelines:\n    - actions: [{ kind: pdf }]\n      steps: [{ kind: condition, params: { selector: "a[" } }]',
    6,
    'CSS selector',
  ],
  ['```', 4, 'Markdown'],
  ['  // a note\n  scope: seed', 4, 'a comment starts with #'],
  ['---\nname: y', 4, 'second document'],
])('a mistake is told by its line, without a secret: %j', async ([text, line, words]) => {
  const message = await read(`${HEAD}${text}\n`, { SECRET: 'hunter2' }).catch((error: Error) => error.message);
  expect(message).toMatch(new RegExp(`^job\\.yml:${line}: `));
  expect(message).toContain(words);
  expect(message).not.toContain('hunter2');
});

test('an alias that holds itself is refused', async () => {
  await expect(read('name: x\nconfig: &c\n  fetcher: *c\n')).rejects.toThrow('job.yml has aliases');
});
