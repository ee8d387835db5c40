import { isSelector } from '../check-selectors.ts';
import { quote } from '../usage-error.ts';
import { fieldName, mistakeAt, type Path } from './manifest-error.ts';

const SELECTOR_FIELD =
  /^config\.(?:reading\.(?:wait_for|content|remove)|pipelines\[\d+\]\.steps\[\d+\]\.params\.(?:selector|fields))\b/;

export function holdsSelector(path: Path): boolean {
  return SELECTOR_FIELD.test(fieldName(path));
}

/** Throws for the first CSS selector in a manifest that cannot be run. */
export async function checkSelectorsIn(value: unknown, path: Path = []): Promise<void> {
  if (typeof value === 'string' && holdsSelector(path) && !(await isSelector(value))) {
    throw mistakeAt(path, `must be a standard CSS selector, not ${quote(value)}`);
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    await checkSelectorsIn(child, [...path, Array.isArray(value) ? Number(key) : key]);
  }
}
