import type { CheckJob, CheckReport } from '../model/finding.ts';
import { formatBaseline } from '../report/check/baseline.ts';
import { formatHtml } from '../report/check/html.ts';
import { formatJunit } from '../report/check/junit.ts';
import { formatSarif } from '../report/check/sarif.ts';
import { VERSION } from '../runtime/version.ts';
import { replaceFile } from './replace-file.ts';

/** Writes the files that the job names. */
export async function writeReports(report: CheckReport, { reports, baseline }: CheckJob): Promise<void> {
  const { junit, sarif, html } = reports;
  if (junit) await replaceFile(junit, [formatJunit(report.result)]);
  if (sarif)
    await replaceFile(sarif, [formatSarif(report.result, { version: VERSION, hasBaseline: baseline !== undefined })]);
  if (html) await replaceFile(html, [formatHtml(report)]);
  if (baseline && report.baseline) await replaceFile(baseline.file, [formatBaseline(report.baseline)]);
}
