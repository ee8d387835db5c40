import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { createProgram } from '../../src/cli/program.ts';
import * as library from '../../src/index.ts';
import { checkSchema } from '../../src/job/create-check-job.ts';
import { manifestOutline } from '../../src/job/manifest/outline.ts';
import { crawlSchema, searchSchema } from '../../src/job/options.ts';
import { createApp } from '../../src/server/app.ts';
import { createLog } from '../../src/service/log.ts';
import { Service } from '../../src/service/service.ts';
import { startApi } from '../service/api.ts';
import { tempDir } from '../support/temp.ts';
import { expectPromisesKept, factsOfSchema, type Schema } from './facts.ts';

const read = (path: string): string => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test('the library keeps its exports and options', async () => {
  const lists = [...read('dist/index.d.ts').matchAll(/^export (?:(?:type )?\{(.*?)\}|type (\w+))/gms)];
  const declared = lists.flatMap(([, names, name]) => name ?? names?.match(/\b[A-Z]\w+/g) ?? []);
  const options = Object.entries({ crawl: crawlSchema, check: checkSchema, search: searchSchema });
  await expectPromisesKept('library', [
    ...Object.keys(library).map((name) => `export ${name}`),
    ...declared.map((name) => `export type ${name}`),
    ...options.flatMap(([name, schema]) =>
      factsOfSchema(name, z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) as Schema, 'sent'),
    ),
  ]);
});

function factsOfCommand(command: Command, above = ''): string[] {
  const name = `${above}${command.name()}`;
  return [
    name,
    ...command.registeredArguments.flatMap(({ required, variadic }, index) => [
      `${name} argument ${index + 1}`,
      ...(required ? [] : [`${name} argument ${index + 1} is optional`]),
      ...(variadic ? [`${name} argument ${index + 1} repeats`] : []),
    ]),
    ...command.options.flatMap(({ short, long, required }) =>
      [short, long].flatMap((flag) => (flag ? `${name} ${flag}${required ? ' <value>' : ''}` : [])),
    ),
    ...command.commands.flatMap((inner) => factsOfCommand(inner, `${name} `)),
  ];
}

test('the command line keeps its commands and flags, and the action its inputs', async () => {
  const { inputs, outputs = {} } = parse(read('action.yml'));
  await expectPromisesKept('commands', [
    ...factsOfCommand(createProgram()),
    ...Object.keys(inputs).map((name) => `action.yml input ${name}`),
    ...Object.keys(outputs).map((name) => `action.yml output ${name}`),
  ]);
});

test('a manifest keeps its keys and kinds', async () => {
  await expectPromisesKept('manifest', factsOfSchema('', manifestOutline(), 'sent'));
});

type Content = Record<string, { schema: Schema }>;

interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

interface Operation {
  parameters: { name: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

test('the server keeps its routes, their shapes and its metrics', async () => {
  const [dataDir, log] = [tempDir(), createLog('silent')];
  const service = new Service({ dataDir, maxRuns: 1, publicOnly: false }, log);
  const { routes } = createApp({ dataDir, service, token: 'token', loopbackOnly: true, log });
  const api = await startApi();
  const { paths, components } = await api.done<OpenApi>('GET', '/v1/openapi.json');
  const metrics = await api.done<string>('GET', '/metrics');

  const bodies = (name: string, content: Content = {}): string[] =>
    Object.entries(content).flatMap(([type, { schema }]) => factsOfSchema(`${name} ${type}`, schema, 'got'));
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { parameters, requestBody, responses }]) => {
      const name = `${method.toUpperCase()} ${path}`;
      return [
        ...parameters.map((parameter) => `${name} takes ${parameter.name}`),
        ...bodies(`${name} takes`, requestBody?.content),
        ...Object.entries(responses).flatMap(([code, { content }]) => bodies(`${name} ${code}`, content)),
      ];
    }),
  );
  // The manifest has a test of its own.
  const { Manifest: _, ...schemas } = components.schemas;

  await expectPromisesKept('server', [
    ...routes.filter(({ method }) => method !== 'ALL').map(({ method, path }) => `route ${method} ${path}`),
    ...operations,
    ...Object.entries(schemas).flatMap(([name, schema]) =>
      factsOfSchema(name, schema, name === 'Schedule' ? 'sent' : 'got'),
    ),
    ...[...metrics.matchAll(/^# TYPE (.*)/gm)].map(([, metric]) => `metric ${metric}`),
  ]);
});

test('a promise that is gone fails', async () => {
  await expect(expectPromisesKept('library', ['export crawl'])).rejects.toThrow('Released programs may depend');
});
