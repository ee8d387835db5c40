import { z } from 'zod';
import { manifestSchema } from '../../job/manifest/schema.ts';
import { VERSION } from '../../runtime/version.ts';
import * as schemas from '../../service/schemas.ts';
import type { Operation } from './operation.ts';

type Json = Record<string, unknown>;

const NAMED: Record<string, z.ZodType> = {
  Manifest: manifestSchema,
  Job: schemas.jobSchema,
  JobSummary: schemas.jobSummarySchema,
  Run: schemas.runSchema,
  Schedule: schemas.scheduleSchema,
  Trigger: schemas.triggerSchema,
  LogLine: schemas.logSchema,
  Page: schemas.pageSchema,
  Error: z.strictObject({ error: z.string(), field: z.string().optional().describe('What a 400 is about.') }),
};

export function openApiDocument(operations: Operation[]): Json {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(NAMED)) registry.add(schema, { id });
  const contentOf = (schema: z.ZodType, nameIfNew: string): Json => {
    if (!registry.has(schema)) registry.add(schema, { id: nameIfNew });
    return { 'application/json': { schema: { $ref: uriOf(registry.get(schema)?.id ?? nameIfNew) } } };
  };

  const paths: Record<string, Json> = {};
  for (const { id, method, path, summary, query, body, status = 200, answer } of operations) {
    const stream = status === 204 ? undefined : { 'text/event-stream': { schema: { type: 'string' } } };
    const template = `/v1${path.replace(/:(\w+)/g, '{$1}')}`;
    paths[template] = {
      ...paths[template],
      [method]: {
        operationId: id,
        summary,
        parameters: [...pathParameters(path), ...queryParameters(query)],
        requestBody: body && { required: true, content: contentOf(body, `${id}Body`) },
        responses: {
          [status]: { description: 'Done.', content: answer ? contentOf(answer, `${id}Answer`) : stream },
          default: { description: 'Refused.', content: { 'application/json': { schema: { $ref: uriOf('Error') } } } },
        },
      },
    };
  }

  const converted = Object.entries(z.toJSONSchema(registry, { io: 'input', uri: uriOf }).schemas);
  return {
    openapi: '3.1.0',
    info: { title: 'render-crawl', version: VERSION },
    // A server on loopback may have no token.
    security: [{ token: [] }, {}],
    paths,
    components: {
      schemas: Object.fromEntries(
        converted.map(([id, schema]) => [id, { ...schema, $id: undefined, $schema: undefined }]),
      ),
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}

function uriOf(id: string): string {
  return `#/components/schemas/${id}`;
}

function pathParameters(path: string): Json[] {
  return [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
}

function queryParameters(query: z.ZodObject | undefined): Json[] {
  const { properties = {} } = query ? z.toJSONSchema(query, { io: 'input' }) : {};
  return Object.entries(properties).map(([name, schema]) => ({ name, in: 'query', schema }));
}
