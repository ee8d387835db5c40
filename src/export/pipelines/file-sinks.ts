import { RenderCrawlError } from '../../model/errors.ts';
import type { FileAction, Step } from '../../model/pipeline.ts';
import { HTML_FILES, TEXT_FILES } from '../folder/formats.ts';
import { type FileFormat, writeFolder } from '../folder/write-folder.ts';
import { createImageFetcher } from '../image-fetcher.ts';
import { jsonLines } from '../jsonl.ts';
import { frontMatter, MARKDOWN_FILES, renderMarkdown } from '../markdown/markdown.ts';
import { obstacleToFile, obstacleToFolder } from '../obstacles.ts';
import { replaceFile } from '../replace-file.ts';
import { fieldsOf, formatOf, recordOf } from './extractors.ts';
import type { Sink, SinkContext } from './sink.ts';

export function openFolder(action: FileAction, context: SinkContext): Sink {
  const { job, pipeline } = context;
  const format = fileFormat(pipeline.steps);
  const savesImages = format !== TEXT_FILES && pipeline.steps.some(({ kind }) => kind === 'asset_resolver');
  return {
    destination: writable(action, obstacleToFolder),
    async deliver({ pages }) {
      const images = savesImages ? await createImageFetcher(job, context) : undefined;
      await writeFolder(pages, { ...context, folder: action.path, format, images }).finally(() => images?.close());
      return {};
    },
  };
}

export function openJsonl(action: FileAction, { pipeline, signal }: SinkContext): Sink {
  return {
    destination: writable(action, obstacleToFile),
    async deliver({ pages }) {
      const lines = jsonLines(pages, (page) => recordOf(page, pipeline.steps));
      await replaceFile(action.path, lines, signal);
      return {};
    },
  };
}

export async function openPdf(action: FileAction, context: SinkContext): Promise<Sink> {
  const { job, signal, warn } = context;
  const destination = writable(action, obstacleToFile);
  const { findBrowsers } = await import('../../visit/browser/find-browser.ts');
  await findBrowsers({ browserPath: job.browserPath, headed: false }, warn);
  return {
    destination,
    async deliver({ pages }) {
      const { writePdf } = await import('../pdf/write-pdf.ts');
      const images = await createImageFetcher(job, context);
      const options = {
        file: action.path,
        title: action.title,
        browserPath: job.browserPath,
        images,
        signal,
        onNotice: warn,
      };
      const { file } = await writePdf(pages, options).finally(() => images.close());
      return { destination: file };
    },
  };
}

function fileFormat(steps: Step[]): FileFormat {
  const format = formatOf(steps);
  if (format === 'text') return TEXT_FILES;
  if (format === 'html') return HTML_FILES;
  return {
    ...MARKDOWN_FILES,
    render: (page, references) => `${frontMatter(page, fieldsOf(page, steps))}\n${renderMarkdown(page, references)}`,
  };
}

function writable({ kind, path }: FileAction, obstacleTo: (path: string) => string | undefined): string {
  const obstacle = obstacleTo(path);
  if (obstacle === undefined) return path;
  throw new RenderCrawlError('usage', `The ${kind} action cannot write ${path}: ${obstacle}.`);
}
