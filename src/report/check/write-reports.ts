import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { RenderCrawlError } from '../../model/errors.ts';
import type { CheckJob, CheckReport } from '../../model/finding.ts';
import { formatBaseline } from './baseline.ts';
import { formatHtml } from './html.ts';
import { formatJunit } from './junit.ts';
import { formatSarif } from './sarif.ts';

/** Writes the files that the job names. `version` is this program's. */
export async function writeReports(
  report: CheckReport,
  { reports, baseline }: CheckJob,
  version: string,
): Promise<void> {
  const { junit, sarif, html } = reports;
  if (junit) await replaceFile(junit, formatJunit(report.result));
  if (sarif) await replaceFile(sarif, formatSarif(report.result, { version, hasBaseline: baseline !== undefined }));
  if (html) await replaceFile(html, formatHtml(report));
  if (baseline && report.baseline) await replaceFile(baseline.file, formatBaseline(report.baseline));
}

async function replaceFile(file: string, text: string): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(draft, text);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    const { code } = error as NodeJS.ErrnoException;
    const message = `Cannot write ${file} (${code}). Check the path, its permissions and the free space.`;
    throw new RenderCrawlError('usage', message, { cause: error });
  }
}
