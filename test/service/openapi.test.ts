import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, onTestFinished, test } from 'vitest';
import { v1Routes } from '../../src/server/v1/routes.ts';
import { SERVICE_LIMITS } from '../../src/service/limits.ts';
import { createLog } from '../../src/service/log.ts';
import { Service } from '../../src/service/service.ts';
import { hang, page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { manifest, startApi } from './api.ts';

type Content = { content?: { 'application/json'?: { schema: { $ref: string } } } };
interface Document {
  paths: Record<string, Record<string, { requestBody?: Content; responses: Record<string, Content> }>>;
  components: object;
}

const manual = readFileSync(new URL('../../docs/service.md', import.meta.url), 'utf8');

function routes(): string[] {
  const service = new Service({ dataDir: tempDir(), publicOnly: false, maxRuns: 1 }, createLog('silent'));
  onTestFinished(() => service.close());
  const handlers = v1Routes(service).routes.filter(({ method }) => method !== 'ALL');
  return handlers.map(({ method, path }) => `${method} /v1${path.replace(/:(\w+)/g, '{$1}')}`).sort();
}

test('the OpenAPI document has exactly the routes, and each request and answer fits it', async () => {
  const [site, api] = [await serve({ '/': hang() }), await startApi()];
  const { paths, components } = await api.done<Document>('GET', '/v1/openapi.json');
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ components }, 'api');
  const faultsOf = (part: Content | undefined, value: unknown): unknown => {
    const ref = part?.content?.['application/json']?.schema.$ref;
    if (ref === undefined) return typeof value === 'object' ? 'it is not described' : null;
    return ajv.validate(`api${ref}`, value) ? null : ajv.errorsText();
  };

  const called = new Set<string>();
  async function call(route: string, ids: string[] = [], body?: object, isRefused = false): Promise<string> {
    const [method = '', template = ''] = route.split(' ');
    const described = paths[template]?.[method.toLowerCase()];
    const answer = await api.call(
      method,
      template.replace(/\{\w+\}/g, () => ids.shift() ?? ''),
      body,
    );
    const response = described?.responses[isRefused ? 'default' : answer.status];
    expect(response, route).toBeDefined();
    expect([faultsOf(described?.requestBody, body), faultsOf(response, answer.body)], route).toEqual([null, null]);
    called.add(route);
    return String(answer.body.id);
  }

  const job = await call('POST /v1/jobs', [], manifest(site.url()));
  await call('PUT /v1/jobs/{id}', [job], manifest(site.url()));
  const run = await call('POST /v1/jobs/{id}/runs', [job]);
  await call('POST /v1/runs/{id}/stop', [await call('POST /v1/jobs/{id}/runs', [job])]);
  await call('POST /v1/runs/{id}/pause', [run]);
  site.routes['/'] = page('Home', { links: ['/gone'] });
  await call('POST /v1/runs/{id}/resume', [run]);
  for (const part of ['/events', '', '/logs', '/pages']) await call(`GET /v1/runs/{id}${part}`, [run]);
  const trigger = await call('POST /v1/jobs/{id}/triggers', [job], { kind: 'interval', params: { every: '1d' } });
  for (const part of ['', '/runs', '/triggers']) await call(`GET /v1/jobs/{id}${part}`, [job]);
  for (const method of ['GET', 'DELETE']) await call(`${method} /v1/jobs/{id}/triggers/{trigger_id}`, [job, trigger]);
  for (const route of ['GET /v1/jobs', 'GET /v1/openapi.json', 'DELETE /v1/jobs/{id}']) await call(route, [job]);
  await call('GET /v1/jobs/{id}', [job], undefined, true);

  const described = Object.entries(paths).flatMap(([path, item]) =>
    Object.keys(item).map((verb) => `${verb.toUpperCase()} ${path}`),
  );
  expect([described.sort(), [...called].sort()]).toEqual([routes(), routes()]);
  expect(faultsOf(paths['/v1/jobs']?.post?.requestBody, { name: 1 })).not.toBeNull();
});

test('docs/service.md has every route and every limit', () => {
  expect([...manual.matchAll(/^\| `(\w+ \/v1\S*)`/gm)].map(([, route = '']) => route).sort()).toEqual(routes());
  const limits = manual.split(/^## /m).find((section) => section.startsWith('Limits'));
  for (const limit of Object.values(SERVICE_LIMITS)) expect(limits).toContain(` ${limit.toLocaleString('en')} `);
});
