import { DomUtils, parseDocument } from 'htmlparser2';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { formatJunit } from '../../src/check/reports/junit.ts';
import { formatSarif } from '../../src/check/reports/sarif.ts';
import { finding, resultWith } from './finding.ts';

const URLS = [
  'https://site.test/',
  'https://site.test/?a=[1]|2#x#y',
  'https://site.test//a:b/café 50%',
  'http://cdn.test:81/x',
];
const findings = URLS.map((url) => finding({ url, subject: url, message: '[a](b) {0} <&>' }));
const RESULTS = [
  resultWith({ findings, known: [finding({ subject: '/known' })] }),
  resultWith({ status: 'passed' }),
  resultWith({ status: 'unreachable', problem: 'down', findings: [finding({ rule: 'unreachable' })] }),
];

// The rules of SARIF 2.1.0 for the objects that we write, with what GitHub's code scanning asks for besides.
const message = z.strictObject({ text: z.string().min(1) });
const level = z.enum(['none', 'note', 'warning', 'error']);
const relativeUri = z
  .string()
  .regex(/^(?![^/?#]*:|\/)(?:[\w!$&'()*+,./:;=?@~-]|%[\dA-F]{2})+(?:#(?:[\w!$&'()*+,./:;=?@~-]|%[\dA-F]{2})*)?$/);
const physicalLocation = z.strictObject({
  artifactLocation: z.strictObject({ uri: relativeUri, uriBaseId: z.string() }),
  region: z.record(z.enum(['startLine', 'startColumn', 'endLine', 'endColumn']), z.int().min(1)),
});
const rule = z.strictObject({
  id: z.string(),
  shortDescription: message,
  fullDescription: message,
  help: message,
  defaultConfiguration: z.strictObject({ level }),
});
const run = z.strictObject({
  tool: z.strictObject({ driver: z.strictObject({ name: z.string(), version: z.string(), rules: z.array(rule) }) }),
  originalUriBaseIds: z.record(z.string(), z.strictObject({ uri: z.url().endsWith('/') })),
  invocations: z.array(
    z.strictObject({
      executionSuccessful: z.boolean(),
      startTimeUtc: z.iso.datetime(),
      toolExecutionNotifications: z.array(z.strictObject({ level, message })),
    }),
  ),
  results: z.array(
    z.strictObject({
      ruleId: z.string(),
      ruleIndex: z.int().min(0),
      level,
      message,
      locations: z.tuple([z.strictObject({ physicalLocation })]),
      relatedLocations: z.array(z.strictObject({ id: z.int().min(0), physicalLocation })),
      partialFingerprints: z.object({ primaryLocationLineHash: z.string() }).catchall(z.string()),
    }),
  ),
});
const sarif = z.strictObject({ $schema: z.url(), version: z.literal('2.1.0'), runs: z.tuple([run]) });

test.for(RESULTS)('SARIF keeps to its schema when the check has $status', (result) => {
  const [{ tool, results, originalUriBaseIds }] = sarif.parse(JSON.parse(formatSarif(result, '1'))).runs;
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex]?.id)).toEqual(
    result.findings.map(({ rule }) => rule),
  );
  const bases = results.map(
    ({ locations }) => originalUriBaseIds[locations[0].physicalLocation.artifactLocation.uriBaseId]?.uri,
  );
  expect(bases).toEqual(result.findings.map(({ url }) => `${new URL(url).origin}/`));
});

test('SARIF takes no link and no placeholder from the site', () => {
  expect(JSON.parse(formatSarif(RESULTS[0]!, '1')).runs[0].results[0].message.text).toContain('\\[a\\](b) {{0}}');
});

// Ant's schema: each element's attributes, all of them required, and the order of its children.
const count = z.string().regex(/^\d+$/);
const seconds = z.string().regex(/^\d+(\.\d+)?$/);
const name = z.string().min(1);
const verdict = z.strictObject({ type: name, message: z.string() });
const ELEMENTS: Record<string, [attributes: z.ZodType, children: RegExp]> = {
  testsuites: [z.strictObject({}), /^(testsuite )*$/],
  testsuite: [
    z.strictObject({
      ...{ name, package: name, id: count, hostname: name, time: seconds },
      timestamp: z.string().regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/),
      ...{ tests: count, failures: count, errors: count, skipped: count },
    }),
    /^properties (testcase )*system-out system-err $/,
  ],
  properties: [z.strictObject({}), /^(property )*$/],
  property: [z.strictObject({ name, value: z.string() }), /^$/],
  testcase: [z.strictObject({ name, classname: name, time: seconds }), /^((skipped|error|failure) )?$/],
  failure: [verdict, /^$/],
  error: [verdict, /^$/],
  ...Object.fromEntries(['skipped', 'system-out', 'system-err'].map((tag) => [tag, [z.strictObject({}), /^$/]])),
};

test.for(RESULTS)('JUnit keeps to its schema when the check has $status', (result) => {
  const elements = DomUtils.findAll(() => true, parseDocument(formatJunit(result), { xmlMode: true }).children);
  for (const { name, attribs, children } of elements) {
    const [attributes, order] = ELEMENTS[name]!;
    attributes.parse(attribs);
    expect(children.map((child) => ('attribs' in child ? `${child.name} ` : '')).join('')).toMatch(order);
  }
  const total = (tag: string): string => String(elements.filter(({ name }) => name === tag).length);
  expect(elements[1]?.attribs).toMatchObject({
    tests: total('testcase'),
    failures: total('failure'),
    errors: total('error'),
    skipped: total('skipped'),
  });
});
