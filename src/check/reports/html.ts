import { createHash } from 'node:crypto';
import { formatCount } from '../../model/count.ts';
import {
  type Changes,
  type CheckReport,
  type CheckResult,
  type Finding,
  RULES,
  type Screenshots,
} from '../../model/finding.ts';
import { percentDecoded } from '../../model/url-parts.ts';
import { formatDuration } from '../../report/duration.ts';
import { grouped } from '../../report/lists.ts';
import { SCRIPT, STYLE } from './html-assets.ts';
import { lines, Markup, markup } from './markup.ts';
import { formatChanges, formatFrame, formatTally, isFoundElsewhere } from './wording.ts';

const VERDICTS: Record<CheckResult['status'], string> = {
  passed: 'Passed',
  failed: 'Failed',
  unreachable: 'Not checked',
};
const DIFF_CLASSES: Record<string, string | undefined> = { '+': 'passed', '-': 'error' };
const PAGES_LISTED = 200;

/** One file that loads nothing. Its policy lets no script run but its own. */
export function formatHtml({ result, screenshots }: CheckReport): string {
  const { status, problem, seeds, pages, known, mended, skipped, incompleteBecause, unseen, changes, checked } = result;
  const findings = problem === undefined ? result.findings : [];
  const hash = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = `default-src 'none'; img-src data:; style-src ${hash(STYLE)}; script-src ${hash(SCRIPT)}`;
  const figure = createFigures(screenshots);
  const when = `${result.startedAt.slice(0, 16).replace('T', ' ')} UTC`;

  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${VERDICTS[status]}: ${seeds[0]} · render-crawl check</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header>
<p class="quiet">render-crawl check</p>
<h1><span class="${status}">${VERDICTS[status]}</span>${problem === undefined && markup`: ${formatTally(result)}`}</h1>
<p>${link(seeds[0] ?? '')}${seeds.length > 1 && markup` and ${seeds.length - 1} more`} · ${formatCount(pages, 'page')} in ${formatDuration(result.durationMs)} · ${when}</p>
</header>
<main>
${problem !== undefined && markup`<p>${problem}</p>`}
${section('The check is incomplete', incompleteBecause)}
${folded('Never seen', unseen)}
${findings.length + known.length > 0 && markup`<h2>Findings</h2>${filters([...findings, ...known])}`}
${lines(findings.map((finding) => card(finding, finding.severity, figure(finding))))}
${lines(known.map((finding) => card(finding, 'known', figure(finding))))}
${changes && changesOf(changes)}
${section(
  'Mended since the baseline',
  mended.map(({ rule, subject }) => `${rule} ${subject}`),
)}
${section(
  'Not checked',
  skipped.map(({ url, reason }) => `${url} (${reason})`),
)}
${folded('Pages checked', checked)}
</main>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.text;
}

function filters(findings: Finding[]): Markup {
  const rules = grouped(findings, ({ rule }) => rule);
  return markup`<search>
<input id="text" type="search" placeholder="Filter by URL or message" aria-label="Filter by URL or message">
<select id="level" aria-label="Level"><option value="">All levels</option><option value="error">Errors</option><option value="warning">Warnings</option><option value="known">Known</option></select>
<select id="rule" aria-label="Rule"><option value="">All rules</option>${rules.map(([rule, { length }]) => markup`<option value="${rule}">${rule} (${length})</option>`)}</select>
<output class="quiet">${findings.length} of ${findings.length}</output>
</search>`;
}

function card(finding: Finding, level: string, figure: Markup | undefined): Markup {
  const { rule, url, message, stack, foundOn, foundOnCount, trail } = finding;
  const pages = foundOn.slice(0, PAGES_LISTED).map((page) => markup`<li>${link(page)}</li>`);
  const more = foundOnCount > pages.length && markup`<li>… and ${foundOnCount - pages.length} more</li>`;
  const steps = trail.map((step, index) => markup`${index > 0 && markup` → `}${link(step, pathOf(step, trail[0]))}`);
  return markup`<article data-level="${level}" data-rule="${rule}"><div>
<p class="quiet"><b class="${level}">${level}</b> · <b>${rule}</b> · ${RULES[rule].summary}</p>
<h3>${link(url)}</h3>
<p>${message}</p>
${stack && markup`<pre class="quiet">${lines(stack.map(formatFrame))}</pre>`}
${trail.length > 1 && markup`<p class="quiet">Way there: ${steps}</p>`}
${isFoundElsewhere(finding) && markup`<details><summary>Found on ${formatCount(foundOnCount, 'page')}</summary><ul>${pages}${more}</ul></details>`}
</div>${figure}</article>`;
}

function changesOf(changes: Changes): Markup {
  const line = (text: string): Markup =>
    markup`<span class="${DIFF_CLASSES[text.charAt(0)] ?? 'quiet'}">${text}</span>`;
  const diffs = changes.changed.map(
    ({ url, diff }) =>
      markup`<details><summary>Changed: ${percentDecoded(pathOf(url))}</summary><p>${link(url)}</p><pre>${lines(diff.map(line))}</pre></details>`,
  );
  return markup`<h2>${formatChanges(changes)}</h2>${folded('Added', changes.added)}${folded('Removed', changes.removed)}${lines(diffs)}`;
}

function createFigures(screenshots: Screenshots): (finding: Finding) => Markup | undefined {
  const ids = new Map<string, string>();
  return (finding) => {
    const { url, jpeg } = screenshots.get(finding) ?? {};
    if (url === undefined || jpeg === undefined) return undefined;
    const id = ids.get(jpeg) ?? `picture-${ids.size}`;
    const source = ids.has(jpeg) ? markup`data-as="${id}"` : markup`id="${id}" src="data:image/jpeg;base64,${jpeg}"`;
    ids.set(jpeg, id);
    return markup`<figure><button type="button" aria-pressed="false"><img ${source} alt="Screenshot of ${url}"></button><figcaption>${pathOf(url, url)}</figcaption></figure>`;
  };
}

function section(heading: string, items: string[]): Markup | false {
  return items.length > 0 && markup`<h2>${heading}</h2><ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

function folded(heading: string, urls: string[]): Markup | false {
  const items = urls.map((url) => markup`<li>${link(url)}</li>`);
  return urls.length > 0 && markup`<details><summary>${heading} (${urls.length})</summary><ul>${items}</ul></details>`;
}

/** An address is shown as it is typed, so that a filter finds `café`. */
function link(url: string, text: string = url): Markup {
  const shown = percentDecoded(text);
  return /^https?:\/\//.test(url) ? markup`<a href="${url}">${shown}</a>` : markup`${shown}`;
}

function pathOf(url: string, beside: string = url): string {
  const { origin } = new URL(beside);
  return url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
}
