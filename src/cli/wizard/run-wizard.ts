import { existsSync, lstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asWriteError, replaceFile } from '../../export/replace-file.ts';
import type { Environment } from '../../job/front-end.ts';
import { outputModeOf } from '../../job/variable-defaults.ts';
import { Variables } from '../../job/variables.ts';
import { assertWritableFile } from '../writable-file.ts';
import { appendLine } from './append-line.ts';
import { askLimits, askSeeds, defaultLimits } from './ask-crawl.ts';
import { askOutput, type Destination } from './ask-output.ts';
import { manifestText } from './manifest-text.ts';
import { Prompts, type Streams } from './prompts.ts';
import { assertCanSaveSecret, exposureToGit, saveSecret } from './secret-file.ts';

export interface WizardContext extends Streams {
  env: Environment;
  folder: string;
  /** Whether to crawl at the end. If unset, the wizard asks. */
  run?: boolean;
}

interface NewSecret {
  name: string;
  value: string;
  addsToGitignore: boolean;
}

/** Returns the manifest's file if it is to be run. Every question comes before the first write. */
export async function runWizard(context: WizardContext): Promise<string | undefined> {
  const { env, folder } = context;
  const variables = new Variables(env, undefined, [folder]);
  const usual = { mode: outputModeOf(variables), limits: defaultLimits(variables) };
  assertWritableFile(join(folder, '.render-crawl-wizard'), 'The wizard');

  const prompts = new Prompts(context);
  prompts.begin('render-crawl: set up a crawl');
  const taken = variables.describeTaken();
  if (taken) prompts.say('info', taken);
  const output = await askOutput(prompts, variables, usual.mode);
  if (output.mode === 'search' && usual.mode !== 'search') {
    prompts.say('warn', `OUTPUT_MODE is ${usual.mode}, and holds for this crawl too until you unset it.`);
  }
  const secret = await askAboutSecret(prompts, folder, output);
  const seeds = await askSeeds(prompts, folder);
  const limits = await askLimits(prompts, usual.limits);
  const { name, replaces } = await askFile(prompts, folder);
  const runs = context.run ?? (await prompts.confirm(`Run ${name} as soon as it is written?`));

  const file = join(folder, name);
  try {
    if (secret) keepSecret(prompts, folder, secret);
    const text = manifestText({ output, seeds, limits }, name);
    if (replaces) await replaceFile(file, [text]);
    else writeFileSync(file, text, { flag: 'wx' });
  } catch (error) {
    throw asWriteError(error, (error as NodeJS.ErrnoException).path ?? file);
  }
  prompts.say('success', `Wrote ${name}`);
  prompts.end(`${runs ? 'Starting. To run it again' : 'To run it'}: render-crawl run ${name}`);
  return runs ? file : undefined;
}

async function askAboutSecret(prompts: Prompts, folder: string, output: Destination): Promise<NewSecret | undefined> {
  const secret = output.mode === 'database' ? output.url : output.mode === 'search' ? output.meili?.key : undefined;
  if (secret?.value === undefined) return undefined;
  assertCanSaveSecret(folder, secret.name);
  const exposure = exposureToGit(folder);
  if (exposure === 'tracked') {
    prompts.say('warn', 'This goes into .env, which git tracks. Before you commit, run: git rm --cached .env');
  }
  const addsToGitignore =
    exposure === 'unignored' && (await prompts.confirm('This goes into .env. Add that file to .gitignore?'));
  return { name: secret.name, value: secret.value, addsToGitignore };
}

function keepSecret(prompts: Prompts, folder: string, { name, value, addsToGitignore }: NewSecret): void {
  if (addsToGitignore) {
    appendLine(join(folder, '.gitignore'), '.env');
    prompts.say('success', 'Added .env to .gitignore');
  }
  saveSecret(folder, name, value);
  prompts.say('success', `Saved ${name} in .env, which only you can read`);
}

async function askFile(prompts: Prompts, folder: string): Promise<{ name: string; replaces: boolean }> {
  const exists = (name: string): boolean => existsSync(join(folder, name));
  function check(name: string): string | undefined {
    // The manifest finds seeds.txt and .env beside itself.
    if (!/^[\p{L}\d_][\p{L}\d_.-]{0,100}\.ya?ml$/u.test(name)) return 'Type a plain name that ends in .yml.';
    return exists(name) && !lstatSync(join(folder, name)).isFile() ? `${name} is not a regular file.` : undefined;
  }

  let name = 'job.yml';
  while (exists(name)) {
    if (!check(name) && (await prompts.confirm(`${name} exists. Replace it?`, false))) return { name, replaces: true };
    let number = 2;
    while (exists(`job${number}.yml`)) number += 1;
    name = await prompts.text('Another name for the manifest', check, `job${number}.yml`);
  }
  return { name, replaces: false };
}
