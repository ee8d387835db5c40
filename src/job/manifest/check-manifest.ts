import type { z } from 'zod';
import { nearestName } from '../nearest-name.ts';
import { quote } from '../usage-error.ts';
import { fieldName, ManifestError, mistakeAt, type Path } from './manifest-error.ts';
import { allKeys, childOf, formsAt } from './outline.ts';
import { SECRET_PARAMS } from './pipelines-schema.ts';
import { MANIFEST_VERSION, type Manifest, manifestSchema } from './schema.ts';

/** No message repeats a value that stands below such a key. */
const SECRET_KEYS = new Set([...SECRET_PARAMS, 'meili_key', 'basic_auth', 'proxy', 'redis', 'storage_state']);

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
  array: 'a list',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
};

/** Throws a `ManifestError` for the first mistake. It reads no file and no variable, and changes nothing. */
export function checkManifest(content: unknown): Manifest {
  if (Number(childOf(content, 'version')) > MANIFEST_VERSION) {
    throw mistakeAt(['version'], 'names a format of a newer render-crawl; upgrade to run it');
  }
  const { error } = manifestSchema.safeParse(content, { error: plainWords });
  if (error === undefined) return content as Manifest;

  // A misspelt key also shows as a missing one, and the spelling is the cause.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const path = (issue?.path ?? []).filter((step) => typeof step !== 'symbol');
  if (issue?.code === 'unrecognized_keys') throw unknownKey(content, path, issue.keys[0] ?? '');

  const value = path.reduce(childOf, content);
  const forms = formsAt(content, path);
  const names = [...new Set(forms.flatMap((form) => form.enum ?? form.const ?? []))].map(String);
  if (value === undefined) {
    const keys = keysAt(content, path);
    const expected =
      names.length > 0 ? `; it is ${either(names)}` : keys.length > 0 ? `; it takes ${keys.join(', ')}` : '';
    throw mistakeAt(path, `is missing${expected}`);
  }

  const shown = show(value, path);
  const given = shown === undefined ? '' : `, not ${shown}`;
  if (names.length === 0) throw mistakeAt(path, `${issue?.message}${given}`);
  const meant = typeof value === 'string' ? nearestName(value, names) : undefined;
  throw mistakeAt(path, `must be ${either(names)}${given}${meant ? `; did you mean ${meant}?` : ''}`);
}

/** For the parts of the schema that have no words of their own. */
function plainWords(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'invalid_type') return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
  if (issue.code === 'too_small') return issue.origin === 'number' ? `must be at least ${issue.minimum}` : 'is empty';
  if (issue.code === 'too_big') return issue.origin === 'number' ? `must be at most ${issue.maximum}` : 'is too long';
  return 'is not valid';
}

function unknownKey(content: unknown, parent: Path, key: string): ManifestError {
  const known = keysAt(content, parent);
  const snakeCase = key.replace(/(?<=[a-z])(?=[A-Z])|[- ]/g, '_').toLowerCase();
  const meant = nearestName(snakeCase, known);
  const homes = [
    ...new Set(allKeys().flatMap((keys) => (keys.at(-1) === snakeCase ? keys.slice(0, -1).join('.') : []))),
  ];

  let advice = known.length > 0 ? `it takes ${known.join(', ')}.` : 'it takes none.';
  if (meant !== undefined) advice = `did you mean ${meant}?`;
  else if (keysAt(content, [...parent, 'params']).includes(snakeCase)) advice = 'it belongs under params.';
  else if (homes.length === 1 && homes[0]) advice = `it belongs under ${homes[0]}.`;
  return new ManifestError([...parent, key], `${fieldName(parent)} has no key ${quote(key)}; ${advice}`);
}

function keysAt(content: unknown, path: Path): string[] {
  const keys = new Set(formsAt(content, path).flatMap(({ properties = {} }) => Object.keys(properties)));
  return [...keys].filter((key) => key !== '$schema');
}

function show(value: unknown, path: Path): string | undefined {
  if (path.some((step) => SECRET_KEYS.has(String(step))) || path.at(-1) === 'access') return undefined;
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  return typeof value === 'string' && value !== '' ? quote(value) : undefined;
}

function either(names: string[]): string {
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} or ${names.at(-1)}` : names.join('');
}
