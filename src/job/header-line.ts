import { usageError } from './usage-error.ts';

/** Adds a `Name: value` line to `headers`. The message leaves the line out, as it is likely to hold a secret. */
export function addHeaderLine(
  headers: Record<string, string>,
  line: string,
  complaint: string,
): Record<string, string> {
  const [, name, value] = /^\s*([^\s:]+)\s*:\s*(\S.*)$/s.exec(line) ?? [];
  if (name === undefined || value === undefined) throw usageError(complaint);
  const key = name.toLowerCase();
  const values = Object.hasOwn(headers, key) ? [headers[key], value.trim()] : [value.trim()];
  return { ...headers, [key]: values.join(key === 'cookie' ? '; ' : ', ') };
}
