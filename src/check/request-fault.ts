import { STATUS_CODES } from 'node:http';
import type { RequestType, TroubledRequest } from '../model/inspection.ts';
import { withoutQuery } from '../model/url-parts.ts';

const NOUNS: Record<RequestType, string> = {
  script: 'script',
  style: 'style sheet',
  image: 'image',
  font: 'font',
  media: 'media file',
  frame: 'frame',
  data: 'request',
};

/** An API that is down is one finding, whatever each page asks it. A picture's query may well name the picture. */
export function identityOf({ url, type }: TroubledRequest): string {
  return type === 'data' ? withoutQuery(url) : url;
}

/** What is wrong with a request, if a visitor would miss its answer. */
export function requestFault({ url, method, type, status = 0, isHtml, error }: TroubledRequest): string | undefined {
  const path = url.replace(/[?#].*/s, '');
  if (path.endsWith('/favicon.ico')) return undefined;
  const noun = type === 'data' ? `${method} ${NOUNS.data}` : NOUNS[type];
  if (status >= 400) return `${noun} failed: HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  // Apps do fetch HTML on purpose, and an empty `src` asks for the page itself.
  const mayBeHtml = (type === 'data' && !path.endsWith('.json')) || (type === 'image' && !/\.\w{3,4}$/.test(path));
  if (isHtml && status === 200 && !mayBeHtml) return `${noun} was answered with an HTML page`;
  return error && `${noun} failed: ${error}`;
}
