import { formatCount } from '../../model/count.ts';
import type { Changes, CheckResult, Finding } from '../../model/finding.ts';
import { inert } from '../../report/inert.ts';
import { lines, type Markup, markup } from './markup.ts';
import { describeFinding, formatChanges, formatTally, isFoundElsewhere } from './wording.ts';

/** GitHub drops a step summary of more than 1 MiB, and shows only a few annotations of each kind. */
const LISTED = { annotations: 50, rows: 100, characters: 300, pages: 3, diffs: 10 };

/** Workflow commands, one a line. */
export function formatAnnotations({ findings, problem }: CheckResult): string {
  const command = (level: string, title: string, text: string[]): string =>
    `::${level} title=${title}::${text.map((line) => line.replaceAll('%', '%25').replaceAll('::', ':\u2236')).join('%0A')}\n`;
  if (problem !== undefined) return command('error', 'render-crawl check', [inert(problem)]);
  return findings
    .slice(0, LISTED.annotations)
    .map((finding) => command(finding.severity, finding.rule, describeFinding(finding, LISTED.pages)))
    .join('');
}

/** The site's text stands in HTML blocks, within which GitHub reads no Markdown. */
export function formatStepSummary(result: CheckResult): string {
  const { status, problem, pages, findings, mended, incompleteBecause, unseen, changes } = result;
  const list = (heading: string, items: string[]): Markup | false =>
    items.length > 0 &&
    markup`<p>${heading}</p><ul>${items.slice(0, LISTED.rows).map((item) => markup`<li>${code(item)}</li>`)}</ul>`;
  const more = findings.length - LISTED.rows;
  const blocks = [
    markup`## render-crawl check: ${status}`,
    problem === undefined
      ? `${formatCount(pages, 'page')} checked: ${formatTally(result)}`
      : markup`<pre>${problem}</pre>`,
    problem === undefined &&
      findings.length > 0 &&
      markup`<table>
<tr><th>Level</th><th>Rule</th><th>Finding</th><th>Found on</th></tr>
${lines(findings.slice(0, LISTED.rows).map(row))}
</table>`,
    more > 0 && `… and ${more} more.`,
    list(
      'Mended since the baseline:',
      mended.map(({ rule, subject }) => `${rule} ${subject}`),
    ),
    list('The check is incomplete:', incompleteBecause),
    list('Never seen:', unseen),
    ...(changes
      ? [
          markup`<h3>${formatChanges(changes)}</h3>`,
          list('Added:', changes.added),
          list('Removed:', changes.removed),
          ...changes.changed.slice(0, LISTED.diffs).map(diff),
          list(
            'Changed as well:',
            changes.changed.slice(LISTED.diffs).map(({ url }) => url),
          ),
        ]
      : []),
  ];
  return lines(blocks.filter(Boolean).map((block) => markup`${block}\n`)).text;
}

function diff({ url, diff }: Changes['changed'][number]): Markup {
  return markup`<details><summary>${code(url)}</summary><pre lang="diff">${lines(diff)}</pre></details>`;
}

function row(finding: Finding): Markup {
  const { severity, rule, url, message, foundOn, foundOnCount } = finding;
  const more = foundOnCount > 1 && markup` and ${foundOnCount - 1} more`;
  const where = isFoundElsewhere(finding) && [code(foundOn[0] ?? ''), more];
  return markup`<tr><td>${severity}</td><td>${rule}</td><td>${code(url)}<br>${code(message)}</td><td>${where}</td></tr>`;
}

/** As code, so that GitHub makes no mentions or links of it. */
function code(text: string): Markup {
  return markup`<code>${text.length > LISTED.characters ? `${text.slice(0, LISTED.characters)}…` : text}</code>`;
}
