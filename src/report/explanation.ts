import { PARTLY_READ, type PressEffect, type PressReport, type Unread } from '../model/controls.ts';
import { formatCount } from '../model/count.ts';
import type { Explanation } from '../model/explanation.ts';
import type { WaitReport } from '../model/visit.ts';
import { formatDuration } from './duration.ts';
import { inert } from './inert.ts';
import { bounded, indent, paragraphs } from './lists.ts';
import { formatOutcome, PATH_PHRASES } from './outcome.ts';
import type { Palette } from './palette.ts';

const LISTED = 15;
const EFFECT_PHRASES: Record<PressEffect, string> = {
  added: '',
  nothing: 'showed nothing new',
  popup: 'opened a popup',
  action: 'tried an action, which was refused',
  left: 'led elsewhere',
};

export function formatExplanation(explanation: Explanation, view: { verbose: boolean; palette: Palette }): string {
  const { url, key, gates, outcome, load, page, lastCrawl } = explanation;
  const { verbose, palette } = view;
  const section = (heading: string, lines: string[]): string[] =>
    lines.length === 0
      ? []
      : [palette.bold(heading), ...indent(bounded(lines.map(inert), verbose ? Infinity : LISTED))];
  const paint = { indexed: palette.green, skipped: palette.yellow, gone: palette.red, failed: palette.red }[
    outcome.kind
  ];
  const text = page?.content.split('\n').filter(Boolean) ?? [];
  const links = page?.links ?? [];

  return paragraphs([
    [
      palette.bold(inert(url)),
      ...indent([paint(formatOutcome(outcome)), ...(key === url ? [] : [`known as ${inert(key)}`])]),
    ],
    section('Gates', gateLines(gates)),
    section('Load', load ? loadLines(load) : []),
    section(
      'Pressed',
      load?.presses?.toSorted((a, b) => b.characters - a.characters || b.links - a.links).map(pressLine) ?? [],
    ),
    section('Not read', load?.unread ? unreadLines(load.unread) : []),
    section('Page', page ? pageLines(page) : []),
    section(
      'Sections',
      page?.sections.map(({ heading, anchor }) => (anchor ? `${heading} (#${anchor})` : heading)) ?? [],
    ),
    section(`Text (${formatCount(page?.content.length ?? 0, 'character')})`, text),
    section(
      `Secondary text (${formatCount(page?.secondary?.length ?? 0, 'character')})`,
      page?.secondary?.split('\n') ?? [],
    ),
    section(
      `Links (${links.length})`,
      links.map((link) => (link.refusal ? `${link.url} (${link.refusal})` : link.url)),
    ),
    section('Last crawl', lastCrawl ? lastCrawlLines(lastCrawl) : []),
  ]);
}

function gateLines(gates: Explanation['gates']): string[] {
  const passed = gates.filter((gate) => gate.refusal === undefined).map((gate) => gate.rule);
  return [
    ...(passed.length > 0 ? [`passed ${passed.join(', ')}`] : []),
    ...gates.flatMap(({ rule, refusal }) => (refusal === undefined ? [] : `refused by ${rule}: ${refusal}`)),
  ];
}

function loadLines({
  path,
  hops,
  status,
  durationMs,
  wait,
  failedRequests,
}: NonNullable<Explanation['load']>): string[] {
  return [
    `${PATH_PHRASES[path]}, ${status === undefined ? '' : `HTTP ${status}, `}${formatDuration(durationMs)}`,
    ...hops.map(
      (hop) => `redirected to ${hop.url} (${hop.status === undefined ? 'by the page' : `HTTP ${hop.status}`})`,
    ),
    ...(wait ? waitLines(wait) : []),
    ...failedRequests.map((request) => `request failed: ${request}`),
  ];
}

function waitLines({ awaited, skippedMs, open }: WaitReport): string[] {
  const work = Object.entries(awaited).map(([kind, count]) => `${kind} ×${count}`);
  return [
    `waited for ${work.join(', ') || 'nothing'}`,
    ...(skippedMs > 0 ? [`ran timers ${formatDuration(skippedMs)} early`] : []),
    ...open.map((item) => `left in the background: ${item}`),
  ];
}

function pressLine({ label, effect, presses, characters, links }: PressReport): string {
  const gains = [
    characters > 0 && formatCount(characters, 'character'),
    links > 0 && formatCount(links, 'link'),
  ].filter(Boolean);
  const result = [EFFECT_PHRASES[effect], gains.length > 0 && `added ${gains.join(' and ')}`].filter(Boolean);
  return `${label ? `"${label}"` : '(no label)'}${presses > 1 ? ` and its like, ${presses} times` : ''}: ${result.join(', ')}`;
}

function unreadLines({ partly, frames = [] }: Unread): string[] {
  return [
    ...(partly ? [`the rest of the page: ${PARTLY_READ[partly]}`] : []),
    ...frames.map((origin) => `a frame of ${origin}`),
  ];
}

function pageLines({ title, description, lang }: NonNullable<Explanation['page']>): string[] {
  return Object.entries({ title, description, language: lang }).map(([name, value]) => `${name}: ${value || '(none)'}`);
}

function lastCrawlLines({ outcome, path, foundOn }: NonNullable<Explanation['lastCrawl']>): string[] {
  return [
    formatOutcome(outcome),
    ...(path === undefined ? [] : [`visited by ${PATH_PHRASES[path]}`]),
    ...(foundOn === undefined ? [] : [`linked from ${foundOn}`]),
  ];
}
