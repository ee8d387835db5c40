import { LIMITS } from '../model/limits.ts';
import type { VisitFailure } from '../model/visit.ts';
import { onlyHeededLinks } from '../url/link-header.ts';

/** The response headers that later stages read. The others may hold secrets, and are not recorded. */
const RECORDED = [
  'content-type',
  'content-disposition',
  'content-language',
  'x-robots-tag',
  'retry-after',
  'refresh',
  'etag',
  'last-modified',
  'date',
];

export const BODY_TOO_LARGE: VisitFailure = {
  kind: 'failed',
  rule: 'too-large',
  reason: `larger than ${LIMITS.pageBytes / 2 ** 20} MiB`,
};

export const DOM_TOO_LARGE: VisitFailure = {
  kind: 'failed',
  rule: 'too-large',
  reason: `more than ${LIMITS.domNodes} DOM nodes`,
};

/** Whether an answer is a page to read. One that names no type is taken for HTML. */
export function holdsPage(status: number, headers: Record<string, string>): boolean {
  if (status < 200 || status > 203 || /^\s*attachment/i.test(headers['content-disposition'] ?? '')) return false;
  return /^\s*(text\/html|application\/xhtml\+xml|$)/i.test(headers['content-type'] ?? '');
}

export function recordedHeaders(headers: Record<string, string>): Record<string, string> {
  const recorded = RECORDED.flatMap((name) => (headers[name] === undefined ? [] : [[name, headers[name]] as const]));
  // Its other entries, such as preloads, may hold one-time values.
  const link = onlyHeededLinks(headers.link ?? '');
  // So may the rest of a policy.
  const sandbox = isSandboxed(headers) && { 'content-security-policy': 'sandbox' };
  return { ...Object.fromEntries(recorded), ...(link && { link }), ...sandbox };
}

/** Whether the answer limits what its page may do, which may be to run no script. */
export function isSandboxed(headers: Record<string, string>): boolean {
  return /(^|[;,\n])\s*sandbox\b/i.test(headers['content-security-policy'] ?? '');
}
