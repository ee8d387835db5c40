import { checkSelector } from '../check-selectors.ts';
import { fieldName, mistakeAt, type Path } from './manifest-error.ts';

const SELECTOR_FIELD =
  /^config\.(?:reading\.(?:wait_for|content|remove)|pipelines\[\d+\]\.steps\[\d+\]\.params\.(?:selector|fields))\b/;

export function holdsSelector(path: Path): boolean {
  return SELECTOR_FIELD.test(fieldName(path));
}

/** Throws for the first CSS selector in a manifest that cannot be run. */
export async function checkSelectorsIn(value: unknown, path: Path = []): Promise<void> {
  const problem = typeof value === 'string' && holdsSelector(path) ? await checkSelector(value) : undefined;
  if (problem !== undefined) throw mistakeAt(path, problem);
  if (typeof value !== 'object' || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    await checkSelectorsIn(child, [...path, Array.isArray(value) ? Number(key) : key]);
  }
}
