import { once } from 'node:events';
import type { Command } from 'commander';
import type { PageSet } from '../../model/article.ts';
import { formatCount } from '../../model/count.ts';
import { addFlags, Flag } from '../flag.ts';
import { printResult } from '../terminal.ts';
import { assertWritableFile } from '../writable-file.ts';
import { exportStored, SOURCE_FLAGS, type SourceFlags } from './source.ts';

type Lines = (pages: PageSet) => Iterable<string>;

export function defineJsonl(command: Command): void {
  defineLines(command, async () => (await import('../../export/jsonl.ts')).jsonLines).description(
    'one JSON document a line, as the search index has it',
  );
}

export function defineCsv(command: Command): void {
  defineLines(command, async () => (await import('../../export/csv.ts')).csvLines).description(
    'one row a page, for a spreadsheet',
  );
}

function defineLines(command: Command, load: () => Promise<Lines>): Command {
  const output = new Flag('-o, --output <file>', 'write to this file instead of stdout');
  return addFlags(command, { Export: [output, ...SOURCE_FLAGS] }).action(
    async ({ output: file = '-', ...flags }: SourceFlags & { output?: string }) => {
      if (file !== '-') assertWritableFile(file, '--output');
      const linesOf = await load();
      await exportStored(flags, async ({ pages, signal }) => {
        if (file === '-') return print(linesOf(pages), signal);
        const { replaceFile } = await import('../../export/replace-file.ts');
        await replaceFile(file, linesOf(pages), signal);
        printResult(`Wrote ${formatCount(pages.urls.length, 'page')} to ${file}`);
      });
    },
  );
}

async function print(lines: Iterable<string>, signal: AbortSignal): Promise<void> {
  for (const line of lines) {
    if (process.stdout.write(line)) continue;
    // A consumer such as `head` closes the pipe when it has enough.
    const isOpen = await once(process.stdout, 'drain', { signal }).then(
      () => true,
      () => false,
    );
    if (!isOpen) break;
  }
  signal.throwIfAborted();
}
