import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { writeJsonl } from '../../src/export/jsonl.ts';
import { unpack } from '../../src/store/packed.ts';
import { unpackReading } from '../../src/store/packed-reading.ts';
import type { Crawled } from '../crawl/harness.ts';
import { type Handler, type Route, type Routes, type Site, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

export const CHALLENGE = status(401, { 'www-authenticate': 'Basic realm="staging"' });

export function basic(pair: string): string {
  return `Basic ${Buffer.from(pair).toString('base64')}`;
}

/** The same routes, for requests that pass the test. */
export function locked(
  routes: Routes,
  passes: (req: IncomingMessage) => unknown,
  otherwise: Route = CHALLENGE,
): Routes {
  const lock =
    (route: Route): Handler =>
    (req) =>
      passes(req) ? route : otherwise;
  return Object.fromEntries(
    Object.entries({ '*': status(404), ...routes }).map(([path, route]) => [path, lock(route)]),
  );
}

export function moduleFile(source: string): string {
  const file = join(tempDir(), 'login.mjs');
  writeFileSync(file, source);
  return file;
}

export function cookie(name: string, value: string): { name: string; value: string; domain: string } {
  return { name, value, domain: '127.0.0.1' };
}

/** The published documents, as JSON lines. */
export async function published(dataDir: string, { sites }: Pick<Crawled, 'sites'>): Promise<string> {
  const file = join(tempDir(), 'pages.jsonl');
  await writeJsonl(file, dataDir, sites);
  return readFileSync(file, 'utf8');
}

/** All that the files below a folder hold, with the compressed values of databases unpacked. */
export function bytesIn(folder: string): string {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  const files = paths
    .filter((path) => statSync(path).isFile())
    .map((path) => ({ path, bytes: readFileSync(path, 'latin1') }));
  return files.map(({ path, bytes }) => bytes + (bytes.startsWith('SQLite format') ? packedIn(path) : '')).join('\n');
}

function packedIn(file: string): string {
  const db = new DatabaseSync(file);
  const tables = db.prepare("SELECT name FROM pragma_table_list WHERE type = 'table'").all() as { name: string }[];
  const rows = tables.flatMap(({ name }) => {
    // An article is packed against its document's body.
    const select =
      name === 'articles' ? 'articles.*, body FROM articles JOIN documents USING (number)' : `* FROM "${name}"`;
    return db.prepare(`SELECT ${select}`).all() as Record<string, Uint8Array>[];
  });
  db.close();
  const values = rows.flatMap((row) =>
    Object.entries(row)
      .filter(([, value]) => value instanceof Uint8Array)
      .map(([column, blob]) =>
        column === 'reading' ? unpackReading(blob) : unpack(blob, column === 'article' ? row.body : undefined),
      ),
  );
  return JSON.stringify(values);
}

/** Greets each web socket that passes the test, and collects the short text messages that it sends. */
export function acceptSockets(
  site: Site,
  passes: (req: IncomingMessage) => unknown,
): { handshakes: IncomingMessage[]; messages: string[] } {
  const seen = { handshakes: [] as IncomingMessage[], messages: [] as string[] };
  site.server.on('upgrade', (req, socket) => {
    seen.handshakes.push(req);
    socket.on('error', () => {});
    if (!passes(req)) {
      socket.end(
        'HTTP/1.1 401 No\r\nWWW-Authenticate: Basic realm="staging"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n',
      );
      return;
    }
    const accept = createHash('sha1')
      .update(`${req.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    socket.on('data', (frames: Buffer) => {
      for (let at = 0; frames[at] === 0x81; ) {
        const [mask, end] = [frames.subarray(at + 2, at + 6), at + 6 + (frames[at + 1]! & 0x7f)];
        seen.messages.push(
          Buffer.from(frames.subarray(at + 6, end).map((byte, index) => byte ^ mask[index % 4]!)).toString(),
        );
        socket.write(Buffer.from([0x81, 10, ...Buffer.from('fromsocket')]));
        at = end;
      }
    });
  });
  return seen;
}
