import { resolve } from 'node:path';
import type { ExportControls } from '../../export/image-fetcher.ts';
import { DEFAULTS } from '../../job/defaults.ts';
import type { PageSet } from '../../model/article.ts';
import { Flag } from '../flag.ts';
import { interruptible } from '../interruption.ts';
import { DATA_DIR_FLAG, IDLE_NO_MEILI_FLAG } from '../shared-flags.ts';
import { printNotice } from '../terminal.ts';

export interface SourceFlags {
  dataDir?: string;
  site?: string;
}

/** What every format is given. */
export interface Source extends ExportControls {
  dataDir: string;
  sites: string[];
  pages: PageSet;
}

export const SOURCE_FLAGS: Flag[] = [
  new Flag('--site <name>', 'export only this site'),
  DATA_DIR_FLAG,
  IDLE_NO_MEILI_FLAG,
];

/** Runs `write` on the stored pages that the flags choose, with Ctrl-C as its signal. */
export async function exportStored(flags: SourceFlags, write: (source: Source) => Promise<void>): Promise<void> {
  const dataDir = resolve(flags.dataDir ?? DEFAULTS.dataDir);
  const { chooseSites } = await import('../../store/choose-sites.ts');
  const { withStoredPages } = await import('../../export/stored-pages.ts');
  const sites = chooseSites(dataDir, flags.site);
  const warn = (message: string): void => printNotice('warning', message);
  await interruptible('Interrupted.', (signal) =>
    withStoredPages(dataDir, sites, (pages) => write({ dataDir, sites, pages, signal, warn })),
  );
}
