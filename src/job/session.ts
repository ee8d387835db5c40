import { z } from 'zod';
import { parseJson } from '../model/parse-json.ts';
import type { Session } from '../model/session.ts';
import { readTextFile } from './text-file.ts';
import { quote, usageError } from './usage-error.ts';

const storageItems = z.array(z.object({ name: z.string(), value: z.string() }));

export const sessionSchema = z.object({
  cookies: z.array(
    z.object({
      name: z.string(),
      value: z.string(),
      domain: z.string().min(1),
      path: z.string().default('/'),
      expires: z.number().default(-1),
      httpOnly: z.boolean().default(false),
      secure: z.boolean().default(false),
      sameSite: z.enum(['Strict', 'Lax', 'None']).default('Lax'),
    }),
  ),
  origins: z
    .array(
      z.object({
        origin: z.url(),
        localStorage: storageItems.default([]),
        sessionStorage: storageItems.optional(),
        indexedDB: z.array(z.unknown()).optional(),
      }),
    )
    .default([]),
});

export function readSession(file: string, option: string): Session {
  const text = readTextFile(file, option);
  const notState = `${option} needs Playwright's storage state, but ${quote(file)}`;
  const json = parseJson(text);
  if (json === undefined) throw usageError(`${notState} is not JSON.`);
  const result = sessionSchema.safeParse(json);
  if (result.success) return result.data;
  throw usageError(`${notState} has no valid ${z.core.toDotPath(result.error.issues[0]?.path ?? []) || 'cookies'}.`);
}
