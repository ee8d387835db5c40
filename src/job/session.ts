import { z } from 'zod';
import { parseJson } from '../model/parse-json.ts';
import type { Session } from '../model/session.ts';
import { sessionSchema } from './options.ts';
import { readTextFile } from './text-file.ts';
import { quote, usageError } from './usage-error.ts';

export function readSession(file: string, option: string): Session {
  const text = readTextFile(file, option);
  const notState = `${option} needs Playwright's storage state, but ${quote(file)}`;
  const json = parseJson(text);
  if (json === undefined) throw usageError(`${notState} is not JSON.`);
  const result = sessionSchema.safeParse(json);
  if (result.success) return result.data;
  throw usageError(`${notState} has no valid ${z.core.toDotPath(result.error.issues[0]?.path ?? []) || 'cookies'}.`);
}
