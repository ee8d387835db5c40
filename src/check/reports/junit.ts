import { type CheckResult, type Finding, failsOn, RULE_NAMES } from '../../model/finding.ts';
import { lines, type Markup, markup } from './markup.ts';
import { describeFinding } from './wording.ts';

interface Case {
  classname: string;
  name: string;
  /** Left out if it passed. */
  verdict?: { tag: 'failure' | 'error' | 'skipped'; message: string; details: string[] };
}

/** One case for each finding, and one that passes for each rule without any. It keeps to Ant's schema and to Jenkins's. */
export function formatJunit(result: CheckResult): string {
  const cases = casesOf(result);
  const count = (tag: string): number => cases.filter(({ verdict }) => verdict?.tag === tag).length;
  const host = new URL(result.seeds[0] ?? 'http://localhost').hostname;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="render-crawl check" package="render-crawl" id="0" hostname="${host}" timestamp="${result.startedAt.slice(0, 19)}" time="${(result.durationMs / 1000).toFixed(3)}" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}">
    <properties>
      <property name="pages" value="${result.pages}"/>
    </properties>
${lines(cases.map(formatCase))}
    <system-out/>
    <system-err/>
  </testsuite>
</testsuites>
`.text;
}

function casesOf({ problem, findings, known, failOn }: CheckResult): Case[] {
  if (problem !== undefined) {
    return [
      { classname: 'crawl', name: 'The site answers', verdict: { tag: 'error', message: problem, details: [problem] } },
    ];
  }
  // The name holds across deploys, so that a CI server can follow a case's history.
  const caseOf = (finding: Finding, excuse?: string): Case => ({
    classname: finding.rule,
    name: finding.subject,
    verdict: {
      tag: excuse ? 'skipped' : 'failure',
      message: excuse ? `${excuse}: ${finding.message}` : finding.message,
      details: describeFinding(finding),
    },
  });
  return RULE_NAMES.flatMap((rule) => {
    const isOfRule = (finding: Finding): boolean => finding.rule === rule;
    const cases = [
      ...findings
        .filter(isOfRule)
        .map((finding) => caseOf(finding, failsOn(finding, failOn) ? undefined : finding.severity)),
      ...known.filter(isOfRule).map((finding) => caseOf(finding, 'known')),
    ];
    return cases.length > 0 ? cases : [{ classname: rule, name: 'no findings' }];
  });
}

function formatCase({ classname, name, verdict }: Case): Markup {
  const start = markup`    <testcase classname="${classname}" name="${name}" time="0"`;
  if (!verdict) return markup`${start}/>`;
  const { tag, message, details } = verdict;
  // Jenkins's older schema allows no attribute on a skipped case.
  const attributes = tag !== 'skipped' && markup` type="${classname}" message="${message}"`;
  return markup`${start}>
      <${tag}${attributes}>${lines(tag === 'skipped' ? [message, ...details] : details)}</${tag}>
    </testcase>`;
}
