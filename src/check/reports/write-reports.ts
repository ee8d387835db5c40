import { replaceFile } from '../../export/replace-file.ts';
import type { Baseline, CheckJob, CheckReport } from '../../model/finding.ts';
import { VERSION } from '../../runtime/version.ts';
import { formatHtml } from './html.ts';
import { formatJunit } from './junit.ts';
import { formatSarif } from './sarif.ts';

/** Writes the files that the job names. */
export async function writeReports(report: CheckReport, { reports, baseline }: CheckJob): Promise<void> {
  const { junit, sarif, html } = reports;
  if (junit) await replaceFile(junit, [formatJunit(report.result)]);
  if (sarif) await replaceFile(sarif, [formatSarif(report.result, VERSION)]);
  if (html) await replaceFile(html, [formatHtml(report)]);
  if (baseline && report.baseline) await replaceFile(baseline.file, [formatBaseline(report.baseline)]);
}

/** One entry a line, so that it diffs well. */
function formatBaseline({ findings, pages }: Baseline): string {
  const lines = findings.map(({ rule, subject }) => `    { "rule": "${rule}", "subject": ${JSON.stringify(subject)} }`);
  return `{\n  "version": 1,\n  "pages": ${pages},\n  "findings": [${lines.length > 0 ? `\n${lines.join(',\n')}\n  ` : ''}]\n}\n`;
}
