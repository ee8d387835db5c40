import { STATUS_CODES } from 'node:http';
import type { Outcome } from '../../model/outcome.ts';
import { declaresPdf } from '../../visit/pdf/recognize.ts';

/** The outcome of an answer that holds no page. Only 404 and 410 are evidence that a page is gone. */
export function judgeStatus(status: number, headers: Record<string, string>): Outcome {
  const reason = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status === 404 || status === 410) return { kind: 'gone', rule: 'status', reason, status };
  if (status >= 300 || status < 200 || status === 206) return { kind: 'failed', rule: 'status', reason, status };
  if (status >= 204) return { kind: 'skipped', rule: 'no-text', reason };
  const type = headers['content-type']?.replace(/;.*/s, '').trim().slice(0, 100);
  return {
    kind: 'skipped',
    rule: 'not-html',
    reason: type && !type.includes('html') ? `not HTML (${type})` : 'a download',
    ...(declaresPdf(headers) && { file: 'pdf' }),
  };
}
