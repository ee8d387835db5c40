import type { Path } from '../../job/manifest/manifest-error.ts';
import { invalid } from '../service-error.ts';

const MAX_DEPTH = 16;

/** Refuses a `${VAR}`, which would be taken as text and so silently misread, and JSON that is unsafe to walk. */
export function checkPlainContent(value: unknown, path: Path = []): void {
  if (typeof value === 'string' && /\$\{[A-Za-z_]\w*[}:-]/.test(value)) {
    throw invalid(path, "refers to a variable, but a posted job cannot read the server's environment");
  }
  if (typeof value !== 'object' || value === null) return;
  if (path.length > MAX_DEPTH) throw invalid(path, 'is nested too deeply');
  for (const [key, child] of Object.entries(value)) {
    if (key === '__proto__') throw invalid([...path, key], 'is not a valid name');
    checkPlainContent(child, [...path, Array.isArray(value) ? Number(key) : key]);
  }
}
