// Serves one benchmark site, in a process of its own, and prints its origin.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { catalogue, toHtml } from './content.mjs';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.json': 'application/json' };
const { kind, folder, builtFor, size = 1, latencyMs = 0 } = JSON.parse(process.argv[2]);
const site = catalogue(size);
const files = new Map();

function answerWith(body, extension, cacheControl = 'no-cache') {
  const etag = `"${createHash('sha1').update(body).digest('base64url')}"`;
  const type = extension in TYPES ? `${TYPES[extension]}; charset=utf-8` : 'application/octet-stream';
  return { body, headers: { etag, 'content-type': type, 'cache-control': cacheControl } };
}

/** A site that was built for another origin is served as if it had been built for this one. */
function read(path) {
  const body = readFileSync(join(folder, path));
  return builtFor && body.includes(builtFor) ? String(body).replaceAll(builtFor, origin()) : body;
}

function file(path) {
  try {
    const cacheControl = /^\/(assets|_static)\//.test(path) ? 'max-age=3600' : undefined;
    if (!files.has(path)) files.set(path, answerWith(read(path), extname(path), cacheControl));
    return files.get(path);
  } catch {
    return undefined;
  }
}

const SITES = {
  app(path) {
    if (!path.startsWith('/api/')) return file(extname(path) ? path : '/index.html');
    const page = site.page(path.slice('/api'.length));
    return page && answerWith(JSON.stringify(page), '.json');
  },
  static(path) {
    const page = site.page(path);
    return page && answerWith(toHtml(page), '.html');
  },
  folder: (path) => file(path.endsWith('/') ? `${path}index.html` : path) ?? file(`${path}/index.html`),
};

function answer(req, res) {
  const found = SITES[kind](new URL(req.url, 'http://host').pathname);
  if (!found) res.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
  else if (req.headers['if-none-match'] === found.headers.etag) res.writeHead(304, found.headers).end();
  else res.writeHead(200, found.headers).end(found.body);
}

const server = createServer(latencyMs > 0 ? (req, res) => setTimeout(answer, latencyMs, req, res) : answer);
const origin = () => `http://127.0.0.1:${server.address().port}`;
server.listen(0, '127.0.0.1', () => console.log(origin()));
process.stdin.resume().on('end', () => process.exit());
