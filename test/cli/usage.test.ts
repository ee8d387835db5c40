import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const HELP_ENTRY = /^ {2}(-.+?) {2,}(.*(?:\n {3,}.*)*)/gm;

test.each([
  [['--max-pages', 'many'], '--max-pages must be a whole number of 0 or more, not "many".'],
  [['--max-page', '3'], "Unknown option '--max-page'; did you mean --max-pages?"],
  [['--meili-kye=hunter2'], "Unknown option '--meili-kye'; see --help."],
  [['-H', 'Bearer hunter2'], '--header must have the form "Name: value", in quotes.'],
  [['--trust-origin', 'a.com/api'], '--trust-origin must be an origin, such as https://example.com, not "a.com/api".'],
  [['--meili-url', 'localhost:1'], '--no-meili and --meili-url contradict each other; leave one out.'],
  [['job.yml'], 'To run a manifest, write render-crawl run "job.yml".'],
  [['--render', 'never', '--explore'], '--explore needs a browser, which --render rules out.'],
  [['--content', 'main['], '--content must be a standard CSS selector, not "main[".'],
  [['--expect', 'install'], '--expect must have the form "query=/path", not "install".'],
  [['--login', 'missing.mjs'], '--login cannot read "missing.mjs": no such file or directory.'],
  [['--jsonl', '.'], '--jsonl cannot write ".": it is not a regular file.'],
  [['ftp://me:hunter2@127.0.0.1/'], 'A seed must be an http or https URL, not "ftp://***@127.0.0.1/".'],
])('%j gets one sentence and exit 2 before any request', async (args, message) => {
  const site = await serve({});
  const run = await runCli([site.origin, '--no-meili', ...args]);
  expect(run).toMatchObject({ code: 2, stdout: '', stderr: `Error: ${message}\n` });
  expect(site.requests).toEqual([]);
});

test.each([
  [[], /Give a URL to crawl/],
  [['serach'], /no command "serach"; try "search"/],
  [['crawl', 'localhost:1'], /Leave "crawl" out/],
  [['seeds.txt'], /write --seeds "seeds.txt"/],
  [['search'], /Missing required argument 'query'/],
  [['--json', 'search', 'x'], /Put --json after the command/],
])('%j is not taken for a crawl', async (args, message) => {
  expect(await runCli([...args, '--no-meili'])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test('--version prints the version of the package', async () => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  expect(await runCli(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
});

test.for([[], ['check'], ['run']])('-h of %j shows about a dozen of the flags of --help', async (command) => {
  const { code, stdout } = await runCli([...command, '-h']);
  const short = flagsIn(stdout, HELP_ENTRY);
  expect(code).toBe(0);
  expect(Object.keys(short)).toHaveLength(command[0] === 'run' ? 13 : 12);
  expect(await inHelp(...command)).toMatchObject(short);
  expect(stdout).toMatch(/--help +show every flag/);
});

test('a reader that closes the pipe causes no error', async () => {
  const running = startCli(['--help']);
  running.child.stdout.destroy();
  expect(await running.finished).toMatchObject({ code: 0, stderr: '' });
});

const reference = readFileSync(new URL('../../docs/cli.md', import.meta.url), 'utf8');

/** Each flag with its argument, and its default if the text states one. */
function flagsIn(text: string, entry: RegExp): Record<string, string | undefined> {
  const entries = [...text.matchAll(entry)].map(([, flag = '', meaning = '']) => [
    flag.replaceAll('\\|', '|'),
    /\(default: (.*?)\)/.exec(meaning.replaceAll('`', '').replace(/\s+/g, ' '))?.[1],
  ]);
  return Object.fromEntries(entries.filter(([flag]) => !/^-h$|--help|--version$/.test(flag ?? '')));
}

function documented(heading: string): Record<string, string | undefined> {
  const section = reference.split(/^## /m).find((text) => text.startsWith(`${heading}\n`)) ?? '';
  return flagsIn(section, /^\| `(-.+?)` +\|(.*)/gm);
}

async function inHelp(...command: string[]): Promise<Record<string, string | undefined>> {
  const { stdout } = await runCli([...command, '--help']);
  return flagsIn(stdout, HELP_ENTRY);
}

test('docs/cli.md has the flags and defaults of --help', async () => {
  const crawl = await inHelp();
  expect(crawl).toHaveProperty(['--max-pages <n>'], '10000');
  expect(documented('Crawl')).toStrictEqual(crawl);
  expect(documented('Search')).toStrictEqual(await inHelp('search'));
  expect(documented('Clear')).toStrictEqual(await inHelp('clear'));

  const ownToExplain = Object.entries(await inHelp('explain')).filter(([flag]) => !(flag in crawl));
  expect(documented('Explain')).toStrictEqual(Object.fromEntries(ownToExplain));
});

test('every flag of the other commands is on some page of the docs', async () => {
  const folder = new URL('../../docs/', import.meta.url);
  const pages = readdirSync(folder).filter((name) => name.endsWith('.md'));
  const docs = pages.map((name) => readFileSync(new URL(name, folder), 'utf8')).join('\n');
  const mentioned = new Set(docs.match(/--[a-z][a-z-]*/g));

  const { stdout } = await runCli(['--help']);
  const listed = stdout.split(/^Commands:$/m)[1]?.split('\n\n')[0] ?? '';
  const commands = listed.match(/(?<=^ {2})(?!help|search|explain)[a-z]+/gm) ?? [];
  expect(commands).toContain('run');
  for (const command of commands) {
    const flags = Object.keys(await inHelp(command)).flatMap((flag) => flag.match(/--[a-z-]+/) ?? []);
    expect({ command, missing: flags.filter((flag) => !mentioned.has(flag)) }).toEqual({ command, missing: [] });
  }
});
