import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { Path } from '../../job/manifest/manifest-error.ts';
import { nearestName } from '../../job/nearest-name.ts';
import { SERVICE_LIMITS } from '../../service/limits.ts';
import { invalid } from '../../service/service-error.ts';
import { checkContentType, readJson } from '../json-body.ts';
import { noStore } from '../no-store.ts';

interface Description<Query extends z.ZodObject, Answer extends z.ZodType> {
  id: string;
  method: 'get' | 'post' | 'put' | 'delete';
  /** In Hono's route syntax. */
  path: string;
  summary: string;
  query?: Query;
  /** The handler validates the body itself, with its own error messages. */
  body?: z.ZodType;
  status?: 200 | 201 | 204;
  /** Left out of a 204, and of a stream of events. */
  answer?: Answer;
}

export interface Operation extends Description<z.ZodObject, z.ZodType> {
  respond(context: Context): Promise<Response>;
}

interface Call<Query> {
  param: (name: string) => string;
  query: Query;
  body: unknown;
  context: Context;
}

type Result<Answer extends z.ZodType> = z.output<Answer> | Response;

/** One description makes a route, checks its request, types its answer and is its part of the OpenAPI document. */
export function operation<Query extends z.ZodObject, Answer extends z.ZodType = z.ZodVoid>(
  description: Description<Query, Answer>,
  handle: (call: Call<z.output<Query>>) => Result<NoInfer<Answer>> | Promise<Result<NoInfer<Answer>>>,
): Operation {
  const { query = z.strictObject({}), body, status = 200 } = description;
  return {
    ...description,
    async respond(context) {
      if (description.method !== 'get') checkContentType(context, false);
      const answer: unknown = await handle({
        param: (name) => context.req.param(name) ?? '',
        query: checked(query, queryOf(context, query)) as z.output<Query>,
        body: body && (await readJson(context)),
        context,
      });
      if (answer instanceof Response) return answer;
      return status === 204 ? context.body(null, status) : context.json(answer, status);
    },
  };
}

export function routesOf(operations: Operation[]): Hono {
  const app = new Hono().use(noStore);
  for (const each of operations) app[each.method](each.path, (context) => each.respond(context));
  for (const path of new Set(operations.map((each) => each.path))) {
    const allow = operations.flatMap((each) => (each.path === path ? each.method.toUpperCase() : [])).join(', ');
    app.all(path, (context) => context.json({ error: `This address takes only ${allow}.` }, 405, { allow }));
  }
  return app;
}

/** Throws a refusal that names the first wrong field. */
export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  // JSON has no symbols.
  const path = (issue?.path ?? []) as Path;
  if (issue?.code !== 'unrecognized_keys') throw invalid(path, issue?.message ?? 'is not valid');
  const key = issue.keys[0]?.slice(0, 80) ?? '';
  const meant = schema instanceof z.ZodObject ? nearestName(key, Object.keys(schema.shape)) : undefined;
  throw invalid([...path, key], `is not known here${meant ? `; the nearest name is ${meant}` : ''}`);
}

function queryOf({ req }: Context, { shape }: z.ZodObject): Record<string, unknown> {
  const isList = (name: string): boolean =>
    shape[name] instanceof z.ZodOptional && shape[name].unwrap() instanceof z.ZodArray;
  const entries = Object.entries(req.queries());
  return Object.fromEntries(
    entries.map(([name, values]) => [name, isList(name) || values.length > 1 ? values : values[0]]),
  );
}

const cursorSchema = z
  .string('must be the next of an earlier answer')
  .regex(/^\d{1,15}$/)
  .transform(Number);

export const pagingSchema = z.strictObject({
  limit: z.coerce
    .number(`must be a whole number from 1 to ${SERVICE_LIMITS.items}`)
    .int()
    .min(1)
    .max(SERVICE_LIMITS.items)
    .default(100),
  cursor: cursorSchema.optional().describe('The `next` of the answer before.'),
});

export const nextSchema = z.string().nullable().describe('The `cursor` for more, or null at the end.');
