import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

/**
 * Holds today's facts against those in `surface/NAME.txt`. One that is gone fails, whatever the flags. A new one fails
 * until `npm test -- promises -u` has added it to the file, which is how it becomes a promise.
 */
export async function expectPromisesKept(name: string, facts: string[]): Promise<void> {
  const file = fileURLToPath(new URL(`surface/${name}.txt`, import.meta.url));
  const promised = existsSync(file) ? readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean) : [];
  expect(
    promised.filter((fact) => !facts.includes(fact)),
    'Released programs may depend on these',
  ).toEqual([]);
  await expect(`${[...new Set(facts)].sort().join('\n')}\n`).toMatchFileSnapshot(file);
}

/** Where a JSON value has what. */
export function factsOfValue(path: string, value: unknown): string[] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => factsOfValue(`${path}[]`, item))];
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => factsOfValue(`${path}.${key}`, inner));
}

export interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  oneOf?: Schema[];
  anyOf?: Schema[];
}

/**
 * What a JSON Schema allows where. What users send promises which fields may be left out, and what they get promises
 * which are always there.
 */
export function factsOfSchema(path: string, schema: Schema, direction: 'sent' | 'got'): string[] {
  const forms = schema.oneOf ?? schema.anyOf;
  if (forms) {
    return forms.flatMap((form) => {
      const kind = form.properties?.kind?.const;
      return factsOfSchema(typeof kind === 'string' ? `${path}(${kind})` : path, form, direction);
    });
  }
  const { $ref, properties = {}, required = [], items, additionalProperties: others } = schema;
  const values = schema.const === undefined ? schema.enum : [schema.const];
  const types = values?.map((value) => JSON.stringify(value)) ?? [$ref?.split('/').at(-1) ?? schema.type ?? []].flat();
  return [
    ...types.filter((type) => type !== 'object').map((type) => `${path}: ${type}`),
    ...(items ? factsOfSchema(`${path}[]`, items, direction) : []),
    ...(typeof others === 'object' ? factsOfSchema(`${path}.*`, others, direction) : []),
    ...Object.entries(properties).flatMap(([key, inner]) => {
      const isSure = required.includes(key) === (direction === 'got');
      return [
        ...(isSure ? [`${path}.${key} ${direction === 'got' ? 'is always there' : 'is optional'}`] : []),
        ...factsOfSchema(`${path}.${key}`, inner, direction),
      ];
    }),
  ];
}
