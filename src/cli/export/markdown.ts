import type { Command } from 'commander';
import { DEFAULTS } from '../../job/defaults.ts';
import { usageError } from '../../job/usage-error.ts';
import { formatCount } from '../../model/count.ts';
import { addFlags, Flag } from '../flag.ts';
import { printResult } from '../terminal.ts';
import { IMAGE_FLAGS, imageJob } from './image-flags.ts';
import { exportStored, SOURCE_FLAGS, type SourceFlags } from './source.ts';

interface MarkdownFlags extends SourceFlags {
  output?: string;
  assets?: boolean;
}

export function defineMarkdown(command: Command): void {
  addFlags(command, {
    Export: [
      new Flag('-o, --output <dir>', `write into this folder (default: ${DEFAULTS.markdownFolder})`),
      new Flag('--assets', 'download the images, and point the files at the copies'),
      ...SOURCE_FLAGS,
    ],
    'With --assets': IMAGE_FLAGS,
  })
    .description('files that mirror the site, and llms.txt')
    .action(exportMarkdown);
}

async function exportMarkdown(
  { output: folder = DEFAULTS.markdownFolder, assets, ...flags }: MarkdownFlags,
  command: Command,
): Promise<void> {
  if (folder === '' || folder === '-') throw usageError('--output must name a folder.');
  const { writeFolder } = await import('../../export/folder/write-folder.ts');
  const { createImageFetcher } = await import('../../export/image-fetcher.ts');
  const { MARKDOWN_FILES } = await import('../../export/markdown/markdown.ts');

  await exportStored(flags, async (source) => {
    const wantsImages = assets === true && source.pages.urls.length > 0;
    const images = wantsImages ? await createImageFetcher(await imageJob(command, source), source) : undefined;
    try {
      const { pages, pictures, removed } = await writeFolder(source.pages, {
        ...source,
        folder,
        format: MARKDOWN_FILES,
        images,
      });
      const written = formatCount(pages, 'page') + (assets ? ` and ${formatCount(pictures, 'image')}` : '');
      printResult(
        `Wrote ${written} to ${folder}${removed > 0 ? `, and removed ${formatCount(removed, 'old file')}` : ''}`,
      );
    } finally {
      await images?.close();
    }
  });
}
