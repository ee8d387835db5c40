import { z } from 'zod';
import type { Path } from './manifest-error.ts';
import { manifestSchema } from './schema.ts';

/** The part of JSON Schema that says what may stand where. */
export interface Outline {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Outline>;
  additionalProperties?: Outline | boolean;
  items?: Outline;
  oneOf?: Outline[];
  anyOf?: Outline[];
}

let outline: Outline | undefined;

export function manifestOutline(): Outline {
  outline ??= z.toJSONSchema(manifestSchema, { io: 'input', target: 'draft-7' }) as Outline;
  return outline;
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function childOf(value: unknown, step: string | number): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, step)
    ? Reflect.get(value, step)
    : undefined;
}

/** The forms that a value may take at `path`, given the kinds that `content` has chosen on the way there. */
export function formsAt(content: unknown, path: Path): Outline[] {
  let [value, forms] = [content, formsOf(manifestOutline())];
  for (const step of path) {
    const kind = childOf(value, 'kind');
    const chosen = step === 'kind' ? [] : forms.filter((form) => kind && form.properties?.kind?.const === kind);
    forms = (chosen.length > 0 ? chosen : forms).flatMap((form) => formsOf(inner(form, step)));
    value = childOf(value, step);
  }
  return forms;
}

/** Every key of the manifest, with the keys above it. */
export function allKeys(form: Outline = manifestOutline(), above: string[] = []): string[][] {
  return formsOf(form).flatMap(({ properties = {}, items }) => [
    ...(items ? allKeys(items, above) : []),
    ...Object.entries(properties).flatMap(([key, child]) => [[...above, key], ...allKeys(child, [...above, key])]),
  ]);
}

function formsOf(form: Outline | undefined): Outline[] {
  if (form === undefined) return [];
  return (form.oneOf ?? form.anyOf)?.flatMap(formsOf) ?? [form];
}

function inner({ items, properties = {}, additionalProperties }: Outline, step: string | number): Outline | undefined {
  if (typeof step === 'number') return items;
  if (Object.hasOwn(properties, step)) return properties[step];
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}
