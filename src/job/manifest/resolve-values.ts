import { interpolate } from '../interpolate.ts';
import { holdsSelector } from './check-selectors.ts';
import { fieldName, mistakeAt, type Path } from './manifest-error.ts';
import { formsAt, isMapping } from './outline.ts';
import type { YamlSource } from './yaml-source.ts';

/** For a value that came from a variable: the words that a message shows in its place. */
export type WrittenAs = (path: Path) => string | undefined;

const IS_COMMENT = 'has a #, which starts a comment; put the whole value in quotes';

/**
 * The content of a file with its variables filled in. The schema, not YAML's guess, decides what a value is:
 * `1.10` stays text where text belongs, and `${PAGES}` becomes a number where a number does.
 */
export function resolveValues(
  source: YamlSource,
  valueOf: (name: string) => string | undefined,
): { content: unknown; writtenAs: WrittenAs } {
  const references = new Map<string, string>();

  function resolve(value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, index) => resolve(item, [...path, index]));
    if (isMapping(value)) {
      const entries = Object.entries(value).map(([key, child]) => [key, resolve(child, [...path, key])]);
      return Object.fromEntries(entries.filter(([, child]) => child !== undefined));
    }

    const types = new Set(formsAt(source.content, path).flatMap(({ type }) => type ?? []));
    // The check will name the key or the kind that leads here.
    if (types.size === 0) return value;
    const bare = source.bareAt(path);
    const hasLostText = /^[^\s#]/.test(bare?.comment ?? '') && (value === null || holdsSelector(path));
    if (hasLostText && (types.has('string') || holdsSelector(path))) throw mistakeAt(path, IS_COMMENT);

    if (value === null) {
      // A section whose lines are all commented out.
      if (!types.has('string') && (types.has('object') || types.has('array')) && typeof path.at(-1) === 'string')
        return undefined;
      throw mistakeAt(path, 'has no value; give it one, or leave it out');
    }
    if (typeof value !== 'string') {
      // `1.000` is a thousand to some and one to YAML.
      const isInDoubt = types.has('integer') && /\.\d{3}$/.test(bare?.source ?? '');
      return types.has('string') || isInDoubt ? (bare?.source ?? value) : value;
    }

    const text = interpolate(value, valueOf, (problem) => mistakeAt(path, problem));
    if (text !== value)
      references.set(fieldName(path), `the value with ${value.match(/(?<=\$\{)\w+/g)?.join(' and ') ?? '${'}`);
    return types.has('string') ? text : typed(text.trim());
  }

  return { content: resolve(source.content, []), writtenAs: (path) => references.get(fieldName(path)) };
}

function typed(text: string): unknown {
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return /^-?\d+$/.test(text) ? Number(text) : text;
}
