import { type OutgoingHttpHeaders, STATUS_CODES } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import type { Handler, Route } from './site.ts';

export function send(
  code: number,
  type: string,
  body: string | Uint8Array,
  headers: OutgoingHttpHeaders = {},
): Handler {
  return (_req, res) => res.writeHead(code, { 'content-type': type, ...headers }).end(body);
}

export function html(body: string, headers?: OutgoingHttpHeaders): Handler {
  return send(200, 'text/html; charset=utf-8', body, headers);
}

export function text(body: string, headers?: OutgoingHttpHeaders): Handler {
  return send(200, 'text/plain; charset=utf-8', body, headers);
}

export function json(value: unknown, headers?: OutgoingHttpHeaders): Handler {
  return send(200, 'application/json', JSON.stringify(value), headers);
}

export function script(source: string, headers?: OutgoingHttpHeaders): Handler {
  return send(200, 'text/javascript; charset=utf-8', source, headers);
}

export function css(source: string, headers?: OutgoingHttpHeaders): Handler {
  return send(200, 'text/css; charset=utf-8', source, headers);
}

export function xml(body: string, headers?: OutgoingHttpHeaders): Handler {
  return send(200, 'application/xml', body, headers);
}

export function sitemap(urls: string[]): Handler {
  const entries = urls.map((url) => `<url><loc>${url.replaceAll('&', '&amp;')}</loc></url>`);
  return xml(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries.join('')}</urlset>`);
}

/** A server's own page for this status. */
export function status(code: number, headers?: OutgoingHttpHeaders): Handler {
  return send(code, 'text/html; charset=utf-8', `<h1>${code} ${STATUS_CODES[code] ?? ''}</h1>`, headers);
}

export function redirect(location: string, code = 302): Handler {
  return status(code, { location });
}

/** Never answers. */
export function hang(): Handler {
  return () => undefined;
}

/** Drops the connection without an answer. */
export function hangUp(): Handler {
  return (req) => req.socket.destroy();
}

/** A slow server. To order events, use `after`. */
export function delayed(delayMs: number, route: Route): Handler {
  return () => setTimeout(delayMs, route);
}

export function after(event: Promise<unknown>, route: Route): Handler {
  return () => event.then(() => route);
}

/** Each route answers one request, and the last one all that follow. */
export function inTurn(...routes: [Route, ...Route[]]): Handler {
  return () => (routes.length > 1 ? routes.shift() : routes[0]);
}
