import type { z } from 'zod';
import type { FrontEnd } from './front-end.ts';
import { nearestName } from './nearest-name.ts';
import { SECRET_OPTIONS } from './options.ts';
import { quote, usageError } from './usage-error.ts';

/** Fills in the defaults, or throws one sentence about the first mistake. */
export function checkOptions<Schema extends z.ZodObject>(
  schema: Schema,
  options: unknown,
  { nameOf }: FrontEnd,
): z.output<Schema> {
  const result = schema.safeParse(options, { reportInput: true });
  if (result.success) return result.data;
  const { issues } = result.error;

  // A misspelt option also shows as a missing one, and the spelling is the cause.
  const [unknown] = issues.flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : []));
  if (unknown !== undefined) {
    const meant = nearestName(unknown, Object.keys(schema.shape));
    throw usageError(`There is no option ${quote(unknown)}${meant ? `; did you mean ${nameOf(meant)}?` : '.'}`);
  }

  const [issue] = issues;
  const option = issue?.path[0];
  if (issue === undefined || typeof option !== 'string') throw usageError('The options must be an object.');
  throw usageError(`${nameOf(option)} ${issue.message}${SECRET_OPTIONS.has(option) ? '' : given(issue.input)}.`);
}

function given(value: unknown): string {
  if (typeof value === 'number') return `, not ${value}`;
  return typeof value === 'string' && value !== '' ? `, not ${quote(value)}` : '';
}
