import type { Command } from 'commander';
import { DEFAULTS } from '../../job/defaults.ts';
import { usageError } from '../../job/usage-error.ts';
import { formatCount } from '../../model/count.ts';
import { addFlags, Flag } from '../flag.ts';
import { isInteractive, printNotice, printResult } from '../terminal.ts';
import { IMAGE_FLAGS, imageJob } from './image-flags.ts';
import { exportStored, SOURCE_FLAGS, type SourceFlags } from './source.ts';

type PdfFlags = SourceFlags & { output?: string; title?: string; browserPath?: string };

export function definePdf(command: Command): void {
  const own = [
    new Flag(
      '-o, --output <file>',
      `write to this file, with a number added if it exists (default: ${DEFAULTS.pdfFile})`,
    ),
    new Flag('--title <text>', "the title on the cover (default: the site's name)"),
    new Flag('--browser-path <file>', 'print with this Chromium, Chrome or Edge'),
  ];
  addFlags(command, { Export: [...own, ...SOURCE_FLAGS], Images: IMAGE_FLAGS })
    .description('a book with a chapter for each page, in the order of the site')
    .action(exportPdf);
}

async function exportPdf(flags: PdfFlags, command: Command): Promise<void> {
  const { output: file = DEFAULTS.pdfFile, title, browserPath } = flags;
  if (!/[^\\/]\.pdf$/i.test(file)) throw usageError('--output must name a file that ends in .pdf.');

  await exportStored(flags, async (source) => {
    const { pages, signal } = source;
    const { createImageFetcher } = await import('../../export/image-fetcher.ts');
    const { writePdf } = await import('../../export/pdf/write-pdf.ts');
    const images = await createImageFetcher(await imageJob(command, source), source);
    const onNotice = (message: string): void => printNotice('info', message);
    function onProgress(done: number): void {
      if (done < pages.urls.length && isInteractive(process.stderr))
        onNotice(`Printed ${done} of ${pages.urls.length} chapters`);
    }
    try {
      const written = await writePdf(pages, { file, title, browserPath, images, signal, onNotice, onProgress });
      printResult(`Wrote ${formatCount(written.chapters, 'chapter')} to ${written.file}`);
    } finally {
      await images.close();
    }
  });
}
