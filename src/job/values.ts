import { z } from 'zod';
import { toRegExp } from '../model/pattern.ts';
import { parseAddress, parseOrigin } from './address.ts';
import { DURATION, durationMs, MAX_DURATION_MS } from './duration.ts';

// The kinds of value that options have. Every message finishes a sentence that starts with the option's name.

export const toggle = z.boolean('must be true or false');

export const text = z.string('must be text').min(1, 'must have a value');

export const list = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item, 'must be a list');

export const count = (least: number): z.ZodInt => z.int(`must be a whole number of ${least} or more`).min(least);

export function parsed<Value>(parse: (input: string) => Value | undefined, message: string): z.ZodType<Value, string> {
  return z.string(message).transform((input, context) => {
    const value = parse(input);
    if (value !== undefined) return value;
    context.issues.push({ code: 'custom', message, input });
    return z.NEVER;
  });
}

export function isRegExp(source: string): boolean {
  try {
    return toRegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}

export const duration = z
  .string('must be a duration with a unit, such as 500ms, 30s or 1h30m')
  .regex(DURATION, { abort: true })
  .refine((value) => durationMs(value) <= MAX_DURATION_MS, 'must be at most 24d');

export const timeout = duration.refine((value) => durationMs(value) > 0, 'must be longer than 0');

export const address = parsed(parseAddress, 'must be an http or https URL');

export const origin = parsed(parseOrigin, 'must be an origin, such as https://example.com');

export const pattern = text.refine(isRegExp, 'must be a regular expression');

export const headers = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
  z.string('must have values of one line of Latin-1 text').regex(/^[\t\x20-\x7e\x80-\xff]*$/),
  'must have valid header names, each with a value',
);

export const indexName = z.string('must be a name of letters, digits, - and _').regex(/^[\w-]{1,400}$/);

export const meiliKey = z
  .string('must be printable ASCII')
  .trim()
  .regex(/^[\x20-\x7e]*$/);
