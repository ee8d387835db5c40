import { LIMITS } from '../model/limits.ts';

export interface RobotsRule {
  directive: 'allow' | 'disallow';
  pattern: string;
}

/** What a robots.txt says to this crawler. */
export interface RobotsFile {
  rules: RobotsRule[];
  crawlDelayMs?: number;
  sitemaps: string[];
}

interface Line {
  field: string;
  value: string;
}

const OWN_TOKEN = 'render-crawl';
const LINE = /^[ \t]*([a-z-]+)[ \t]*:([^#]*)/i;
const PRODUCT_TOKEN = /^(?:[a-z_-]+|\*(?!\S))/i;

/** Groups are resolved here because robots-parser ends them at the wrong lines and misreads their names. */
export function readRobotsFile(text: string): RobotsFile {
  const lines = linesOf(text);
  const agent = lines.some((line) => agentOf(line) === OWN_TOKEN) ? OWN_TOKEN : '*';

  // Only a rule ends a list of agents (RFC 9309). A delay is not in the standard: it is for the agents just above it.
  const ruleLines = addressedTo(agent, lines, ['allow', 'disallow']);
  const delayLines = addressedTo(agent, lines, ['allow', 'disallow', 'crawl-delay']);

  return {
    rules: ruleLines.flatMap(ruleOf),
    crawlDelayMs: delayLines.flatMap(delayMsOf).at(-1),
    sitemaps: lines.filter(({ field, value }) => field === 'sitemap' && value !== '').map(({ value }) => value),
  };
}

function linesOf(text: string): Line[] {
  // A byte order mark, or what a damaged one decodes to.
  const rows = text.replace(/^[\uFEFF\uFFFD]/, '').split(/[\r\n]+/);
  return rows.flatMap((row) => {
    const [, field, value = ''] = LINE.exec(row) ?? [];
    return field ? [{ field: field.toLowerCase(), value: value.trim() }] : [];
  });
}

function agentOf({ field, value }: Line): string | undefined {
  return field === 'user-agent' ? PRODUCT_TOKEN.exec(value)?.[0].toLowerCase() : undefined;
}

/** The lines with one of `fields` in every group that names `agent`. */
function addressedTo(agent: string, lines: Line[], fields: string[]): Line[] {
  const addressed: Line[] = [];
  let isListingAgents = false;
  let applies = false;
  for (const line of lines) {
    if (line.field === 'user-agent') {
      applies = (isListingAgents && applies) || agentOf(line) === agent;
      isListingAgents = true;
    } else if (fields.includes(line.field)) {
      if (applies) addressed.push(line);
      isListingAgents = false;
    }
  }
  return addressed;
}

function ruleOf({ field, value }: Line): RobotsRule[] {
  return value === '' ? [] : [{ directive: field === 'allow' ? 'allow' : 'disallow', pattern: value }];
}

function delayMsOf({ field, value }: Line): number[] {
  const seconds = field === 'crawl-delay' ? Number.parseFloat(value) : Number.NaN;
  return seconds > 0 ? [Math.min(Math.round(seconds * 1000), LIMITS.crawlDelayMs)] : [];
}
