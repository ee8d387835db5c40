import { type CheckResult, type Finding, RULE_NAMES, RULES } from '../../model/finding.ts';
import { formatJson } from '../../report/json.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { describeFinding } from './wording.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const PAGES_LISTED = 20;

/** GitHub makes an alert of every result, so the known findings are left out. */
export function formatSarif({ findings, problem, seeds, startedAt }: CheckResult, version: string): string {
  const rules = RULE_NAMES.map((id) => {
    const description = { text: `${RULES[id].summary}.` };
    const defaultConfiguration = { level: RULES[id].severity };
    return { id, shortDescription: description, fullDescription: description, help: description, defaultConfiguration };
  });
  const urls = findings.flatMap(({ url, foundOn }) => [url, ...foundOn]);
  const origins = [...new Set([...seeds, ...urls].flatMap((url) => originOf(url) || []))];
  const bases = new Map(origins.map((origin, index) => [origin, index === 0 ? 'SITE' : `ORIGIN_${index}`]));
  const run = {
    tool: { driver: { name: 'render-crawl', version, rules } },
    originalUriBaseIds: Object.fromEntries([...bases].map(([origin, id]) => [id, { uri: `${origin}/` }])),
    invocations: [
      {
        executionSuccessful: problem === undefined,
        startTimeUtc: startedAt,
        toolExecutionNotifications: problem === undefined ? [] : [{ level: 'error', message: plain(problem) }],
      },
    ],
    results: findings.map((finding) => resultOf(finding, bases)),
  };
  return `${formatJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] })}\n`;
}

function resultOf(finding: Finding, bases: Map<string, string>): object {
  const { rule, severity, url, foundOn, subject } = finding;
  const others = foundOn.filter((page) => page !== url).slice(0, PAGES_LISTED);
  const fingerprint = sha256(`${rule} ${subject}`);
  return {
    ruleId: rule,
    ruleIndex: RULE_NAMES.indexOf(rule),
    level: severity,
    message: plain(describeFinding(finding).join('\n')),
    locations: [locationOf(url, bases)],
    relatedLocations: others.map((page, id) => ({ id, ...locationOf(page, bases) })),
    // GitHub reads only the first.
    partialFingerprints: { primaryLocationLineHash: fingerprint, 'subject/v1': fingerprint },
  };
}

function originOf(url: string): string {
  return /^\w+:\/\/[^/]*/.exec(url)?.[0] ?? '';
}

/** GitHub rejects a file with an absolute URI that is not of its checkout, so each is relative to its origin. */
function locationOf(url: string, bases: Map<string, string>): object {
  const origin = originOf(url);
  const path = url.toWellFormed().slice(origin.length).replace(/^\/+/, '');
  // Browsers leave characters in a URL that a URI may not hold. A colon in the first name would make it a scheme.
  const escaped = path.replace(/[^\w!#$%&'()*+,./;=?@~-]|%(?![\da-f]{2})|(?<=#.*)#/giu, encodeURIComponent);
  const artifactLocation = { uri: /^[?#]|^$/.test(escaped) ? `./${escaped}` : escaped, uriBaseId: bases.get(origin) };
  return { physicalLocation: { artifactLocation, region: { startLine: 1, startColumn: 1, endLine: 1, endColumn: 1 } } };
}

/** In SARIF, brackets make links and braces make placeholders. */
function plain(text: string): { text: string } {
  return { text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}
