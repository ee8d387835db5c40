import { type CheckResult, type Finding, RULE_NAMES, RULES } from '../../model/finding.ts';
import { formatJson } from '../../report/json.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { describeFinding } from './wording.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const PAGES_LISTED = 20;

export function formatSarif(result: CheckResult, tool: { version: string; hasBaseline: boolean }): string {
  const { findings, known, problem, startedAt } = result;
  const rules = RULE_NAMES.map((id) => ({
    id,
    shortDescription: { text: `${RULES[id].summary}.` },
    defaultConfiguration: { level: RULES[id].severity },
  }));
  const run = {
    tool: { driver: { name: 'render-crawl', version: tool.version, rules } },
    invocations: [
      {
        executionSuccessful: problem === undefined,
        startTimeUtc: startedAt,
        toolExecutionNotifications: problem === undefined ? [] : [{ level: 'error', message: plain(problem) }],
      },
    ],
    results: [
      ...findings.map((finding) => resultOf(finding, tool.hasBaseline ? 'new' : undefined)),
      ...known.map((finding) => resultOf(finding, 'unchanged')),
    ],
  };
  return `${formatJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] })}\n`;
}

function resultOf(finding: Finding, baselineState: string | undefined): object {
  const { rule, severity, url, foundOn, subject } = finding;
  const others = foundOn.filter((page) => page !== url).slice(0, PAGES_LISTED);
  return {
    ruleId: rule,
    ruleIndex: RULE_NAMES.indexOf(rule),
    level: severity,
    message: plain(describeFinding(finding).join('\n')),
    locations: [locationOf(url)],
    relatedLocations: others.map((page, id) => ({ id, ...locationOf(page) })),
    partialFingerprints: { 'subject/v1': sha256(`${rule} ${subject}`) },
    baselineState,
  };
}

/** Browsers leave characters in a URL that a URI may not hold. */
function locationOf(url: string): object {
  const [, origin = '', rest = ''] = /^(\w+:\/\/[^/]*)?(.*)$/s.exec(url.toWellFormed()) ?? [];
  const uri = origin + rest.replace(/[^\w!#$%&'()*+,./:;=?@~-]|%(?![\da-f]{2})|(?<=#.*)#/giu, encodeURIComponent);
  return { physicalLocation: { artifactLocation: { uri } } };
}

/** In SARIF, brackets make links and braces make placeholders. */
function plain(text: string): { text: string } {
  return { text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}
