import { resolve } from 'node:path';
import type { Command } from 'commander';
import { DEFAULTS } from '../../job/defaults.ts';
import type { SearchOptions } from '../../job/options.ts';
import { quote, usageError } from '../../job/usage-error.ts';
import { formatCount } from '../../model/count.ts';
import type { MeiliDestination } from '../../model/job.ts';
import { inert } from '../../report/inert.ts';
import { addFlags, commandLine, Flag } from '../flag.ts';
import { interruptible } from '../interruption.ts';
import { DATA_DIR_FLAG, ENV_FILE_FLAG, MEILI_FLAGS } from '../shared-flags.ts';
import { printNotice, printResult } from '../terminal.ts';

interface BoxFlags extends Pick<SearchOptions, 'site' | 'dataDir' | 'meili' | 'meiliUrl' | 'meiliKey' | 'index'> {
  output?: string;
  source?: string;
  publishPrivate?: boolean;
  envFile?: string;
}

interface Wanted {
  folder: string;
  site?: string;
  publishPrivate: boolean;
  signal: AbortSignal;
}

const EXAMPLES = `
Examples:
  render-crawl export search-box -o dist/search-box
  render-crawl export search-box -o dist/search-box --source meilisearch`;

export function defineSearchBox(command: Command): void {
  addFlags(command, {
    Export: [
      new Flag('-o, --output <dir>', `write into this folder (default: ${DEFAULTS.searchBoxFolder})`),
      new Flag(
        '--source <files|meilisearch>',
        'what the box searches (default: files, or meilisearch with --meili-url)',
      ),
      new Flag('--site <name>', 'the site, if there are several'),
      new Flag('--publish-private', 'let every visitor search pages that were read signed in'),
      DATA_DIR_FLAG,
    ],
    'With --source meilisearch': [...MEILI_FLAGS, ENV_FILE_FLAG],
  })
    .description('a search dialog for the site itself, from one script tag')
    .addHelpText('after', EXAMPLES)
    .action(exportSearchBox);
}

async function exportSearchBox(flags: BoxFlags, command: Command): Promise<void> {
  const {
    output: folder = DEFAULTS.searchBoxFolder,
    publishPrivate = false,
    envFile: _,
    source: given,
    ...options
  } = flags;
  const source = given ?? (options.meiliUrl === undefined ? 'files' : 'meilisearch');
  if (folder === '' || folder === '-') throw usageError('--output must name a folder.');
  if (source !== 'files' && source !== 'meilisearch')
    throw usageError(`--source must be files or meilisearch, not ${quote(source)}.`);

  const { createSearch } = await import('../../job/create-search.ts');
  const { dataDir, meili, site } = createSearch({ ...options, query: '' }, commandLine(command));
  await interruptible('Interrupted.', async (signal) => {
    const wanted = { folder, site, publishPrivate, signal };
    const [written, tag] =
      source === 'files' ? await fromFiles(resolve(dataDir), wanted) : await fromMeilisearch(meili, wanted);
    printResult(
      `Wrote ${written} to ${folder}\nDeploy that folder at the root of the site, and add this to its pages:\n\n${tag}`,
    );
  });
}

async function fromFiles(dataDir: string, wanted: Wanted): Promise<[written: string, tag: string]> {
  const { chooseSites } = await import('../../store/choose-sites.ts');
  const { withPublishedStore } = await import('../../export/stored-pages.ts');
  const { BoxFolder } = await import('../../export/search-box/box-folder.ts');
  const { writeStaticIndex } = await import('../../export/search-box/write-static-index.ts');
  const sites = chooseSites(dataDir, wanted.site);
  return withPublishedStore(dataDir, async (store) => {
    const isPublic = (site: string): boolean =>
      store.summaries([site]).every(({ id }) => store.crawlState(id)?.isPublic);
    const site = chooseSite(new Map(sites.map((name) => [name, isPublic(name)])), wanted);
    const folder = new BoxFolder(wanted.folder);
    const pages = await writeStaticIndex({
      store,
      site,
      folder,
      signal: wanted.signal,
      say: (message) => printNotice('info', message),
    });
    return [`the search box and an index of ${formatCount(pages, 'page')}`, folder.finish('files')];
  });
}

async function fromMeilisearch(
  meili: MeiliDestination | undefined,
  wanted: Wanted,
): Promise<[written: string, tag: string]> {
  if (!meili || meili.optional)
    throw usageError('--source meilisearch needs the address that visitors will use: give --meili-url.');
  const { makeSearchKey, publicityBySite } = await import('../../publish/meili/search-key.ts');
  const { BoxFolder } = await import('../../export/search-box/box-folder.ts');
  const site = chooseSite(await publicityBySite(meili, wanted.signal), wanted);
  const key = await makeSearchKey(meili, site, !wanted.publishPrivate, wanted.signal);
  return [
    'the search box',
    new BoxFolder(wanted.folder).finish('meilisearch', { url: meili.url, index: meili.index, key }),
  ];
}

/** `publicity` says of each site whether all its pages were read without signing in. */
function chooseSite(publicity: Map<string, boolean>, { site: named, publishPrivate }: Wanted): string {
  const sites = [...publicity.keys()].sort();
  const [site, other] = sites.filter((name) => named === undefined || [named, named.replace(/\/$/, '')].includes(name));
  if (sites.length === 0) throw usageError('The index holds no pages. Crawl a site into it first.');
  if (site === undefined || other !== undefined)
    throw usageError(`A search box is for one site. Give --site with one of: ${sites.map(inert).join(', ')}.`);
  if (publishPrivate || publicity.get(site)) return site;
  throw usageError(
    `Some pages of ${inert(site)} were read signed in, or by release 0.1, and every visitor could read their text. ` +
      'Crawl again without signing in, or give --publish-private.',
  );
}
