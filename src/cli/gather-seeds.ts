import type { Command } from 'commander';
import { nearestName } from '../job/nearest-name.ts';
import { quote, usageError } from '../job/usage-error.ts';
import { printNotice } from './terminal.ts';

/** The seeds that were typed, and those in the files of `--seeds`. */
export async function gatherSeeds(urls: string[], files: string[], command: Command): Promise<string[]> {
  checkTypedSeeds(urls, ['help', ...command.commands.map((other) => other.name())]);
  if (files.length > 0) {
    const { readSeedFile } = await import('../job/seed-file.ts');
    return [...urls, ...files.flatMap((file) => readSeedFile(file, '--seeds'))];
  }
  if (urls.length === 0) throw usageError('Give a URL to crawl, as in "render-crawl docs.example.com", or see --help.');
  return urls;
}

/** A seed needs no scheme, so a mistyped command or a file's name would pass for a host. */
function checkTypedSeeds(seeds: string[], commands: string[]): void {
  const file = seeds.find((seed) => /^[^:]+\.(?:txt|csv|tsv)$/i.test(seed) && !/\.[a-z]+\//i.test(seed));
  if (file !== undefined) throw usageError(`To read the seeds from a file, write --seeds ${quote(file)}.`);
  const manifest = seeds.find((seed) => /^[^:]+\.(?:ya?ml|json)$/i.test(seed) && !/\.[a-z]+\//i.test(seed));
  if (manifest !== undefined) throw usageError(`To run a manifest, write render-crawl run ${quote(manifest)}.`);

  const [first] = seeds;
  if (first === undefined || first === 'localhost' || !/^[\w-]+$/.test(first)) return;
  if (first === 'crawl' && seeds.length > 1) throw usageError('A crawl takes no command word. Leave "crawl" out.');
  const meant = nearestName(first, commands);
  if (meant !== undefined || seeds.length > 1) {
    const advice = meant === undefined ? 'see --help' : `try "${meant}"`;
    throw usageError(`There is no command "${first}"; ${advice}, or write http://${first} if it is a host.`);
  }
  printNotice('warning', `"${first}" is no command, so it is taken for the host http://${first}.`);
}
