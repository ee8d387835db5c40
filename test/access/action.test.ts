import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Finished, startProcess } from '../support/process.ts';
import { tempDir } from '../support/temp.ts';

/** The action's script is for bash. */
const lacksBash = process.platform === 'win32';

const ACTION = readFileSync(new URL('../../action.yml', import.meta.url), 'utf8');
const SCRIPT = ACTION.split('run: |\n')[1]!;

/** Runs the action's script as a runner would, with a program that prints its arguments and fails. */
async function runAction(env: Record<string, string>): Promise<Finished & { output: string; files: string[] }> {
  const [cwd, home] = [tempDir(), tempDir()];
  mkdirSync(join(home, 'dist/cli'), { recursive: true });
  writeFileSync(join(home, 'dist/cli/main.js'), 'console.log(JSON.stringify(process.argv.slice(2))); process.exit(1);');
  const runner = { GITHUB_ACTION_PATH: home, GITHUB_OUTPUT: join(home, 'output') };
  const finished = await startProcess('bash', ['-eo', 'pipefail', '-c', SCRIPT], { cwd, env: { ...runner, ...env } })
    .finished;
  return { ...finished, output: readFileSync(runner.GITHUB_OUTPUT, 'utf8'), files: readdirSync(cwd) };
}

test.skipIf(lacksBash)('each input is one argument, whatever it holds, and the exit code is passed on', async () => {
  const odd = `a b * "'; $(touch made) \`touch made\` \\n`;

  const run = await runAction({
    INPUT_COMMAND: 'check',
    INPUT_URL: `${odd}\n--second\n`,
    INPUT_BASELINE: odd,
    INPUT_ARGS: `--exclude=${odd}\n\n-v`,
  });

  expect(SCRIPT).not.toContain('${{');
  expect(JSON.parse(run.stdout)).toEqual([
    'check',
    `--baseline=${odd}`,
    `--exclude=${odd}`,
    '-v',
    '--',
    odd,
    '--second',
  ]);
  expect(run).toMatchObject({ code: 1, output: 'exit-code=1\n', files: [] });
});

test.skipIf(lacksBash).for([
  ['serve', /check or index/],
  ['index', /needs meili-url/],
] as const)('the command %s alone is refused', async ([command, message]) => {
  const { code, stdout } = await runAction({ INPUT_COMMAND: command });

  expect(code).toBe(2);
  expect(stdout).toMatch(message);
});
