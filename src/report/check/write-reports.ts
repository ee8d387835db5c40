import type { CheckJob, CheckReport } from '../../model/finding.ts';
import { replaceFile } from '../replace-file.ts';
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
  if (junit) await replaceFile(junit, [formatJunit(report.result)]);
  if (sarif) await replaceFile(sarif, [formatSarif(report.result, { version, hasBaseline: baseline !== undefined })]);
  if (html) await replaceFile(html, [formatHtml(report)]);
  if (baseline && report.baseline) await replaceFile(baseline.file, [formatBaseline(report.baseline)]);
}
