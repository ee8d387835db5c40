import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT, samplesIn } from '../docs/manual.ts';
import { runCli } from '../support/cli.ts';

const recipe = (mark: string) => parse(samplesIn('yaml').find(({ code }) => code.includes(mark))!.code);

test("the GitLab jobs fit any pipeline's stages, and run only after its deploy", () => {
  const { stages, '.render-crawl': base, 'check-preview': check, reindex } = recipe('.render-crawl:');
  expect(stages).toBeUndefined();
  expect(['.pre', 'build', 'test', 'deploy', '.post']).toContain(base.stage);
  // GitLab refuses a pipeline in which a job needs one that is not in it, unless the need is optional.
  for (const job of [check, reindex]) expect(job.needs).toEqual([expect.stringContaining('deploy')]);
});

test('the GitLab reindex fails if its Meilisearch is not set', async () => {
  const line: string = recipe('.render-crawl:').reindex.script.at(-1);
  const args = line
    .replace('"$SITE_URL"', 'http://127.0.0.1:1')
    .split(' ')
    .map((word) => word.replace(/^"\$\w+"$/, ''));
  expect(await runCli(args.slice(1))).toMatchObject({ code: 2, stderr: expect.stringContaining('--meili-url') });
});

test.for([
  ['success', 'https://preview.example', 'Preview', true],
  ['success', '', 'Preview', false],
  ['success', 'https://www.example', 'Production', false],
  ['pending', 'https://preview.example', 'Preview', false],
] as const)('after a %s of "%s" in %s, that GitHub checks is %s', ([state, environment_url, environment, runs]) => {
  const github = { event: { deployment_status: { state, environment_url }, deployment: { environment } } };
  // GitHub compares strings without regard to case.
  const startsWith = (text: string, start: string): boolean => text.toLowerCase().startsWith(start);
  expect(runInNewContext(recipe('name: Check the preview').jobs.check.if, { github, startsWith })).toBe(runs);
});

test('Git Bash leaves the arguments of the action alone', () => {
  expect(parse(readFileSync(`${ROOT}action.yml`, 'utf8')).runs.steps.at(-1).env.MSYS2_ARG_CONV_EXCL).toBe('*');
});
