import type { Transform } from 'node:stream';
import zlib, { createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { BodyTooLargeError, type ByteStream, limited, peek, through } from './byte-stream.ts';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
const MAX_ENCODINGS = 4;
const ZLIB_METHOD = 8;
/** Not undici's decompression, which is experimental, and fails on an empty body and on raw `deflate`. */
const DECODERS = new Map<string, (firstByte: number) => Transform>([
  ['gzip', () => createGunzip()],
  ['x-gzip', () => createGunzip()],
  ['br', () => createBrotliDecompress()],
  // Some servers leave out the zlib header that `deflate` calls for.
  ['deflate', (firstByte) => ((firstByte & 0x0f) === ZLIB_METHOD ? createInflate() : createInflateRaw())],
]);
// Some servers send it unasked. Node has it from 22.15 on.
const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Transform };
if (createZstdDecompress) DECODERS.set('zstd', () => createZstdDecompress());
/** What servers put in `Content-Encoding` for a body that is not compressed, such as its charset. */
const NO_ENCODING = /^(?:|identity|none|binary|[78]bit|(?:aws-)?chunked|(?:us-)?ascii|(?:utf|iso|windows|text).*)$/;

/** The body is read once, or discarded. Reading throws when it is cut off, or is past the limit after decompression. */
export interface HttpResponse {
  /** What was requested last. */
  url: string;
  status: number;
  /** Names are in lower case, and repeated values are joined by a newline. `Set-Cookie` is not among them. */
  headers: Record<string, string>;
  setCookies: string[];
  chunks(limitBytes: number): ByteStream;
  bytes(limitBytes: number): Promise<Buffer>;
  /** The connection is kept only if the whole body has already arrived. */
  discard(): void;
}

export function isRedirect(status: number, headers: Record<string, string>): boolean {
  return REDIRECT_STATUSES.has(status) && headers.location !== undefined;
}

export function toHttpResponse(url: string, response: Dispatcher.ResponseData): HttpResponse {
  const { statusCode: status, body } = response;
  const { 'set-cookie': setCookies = [], ...others } = response.headers;
  const headers: Record<string, string> = {};
  for (const [name, value = ''] of Object.entries(others)) headers[name] = [value].flat().join('\n');
  if (headers.location) headers.location = escapeRawBytes(headers.location.replace(/\n.*/s, ''));
  const encoding = headers['content-encoding'];
  const isBodyless = status === 204 || status === 304;

  function discard(): void {
    body.on('error', () => {});
    // For a body that is destroyed undici makes an error with a stack, which a recrawl would pay for every page.
    if (isBodyless) body.resume();
    else body.destroy();
  }

  async function* chunks(limitBytes: number): ByteStream {
    try {
      // Some servers give these the length of the file, for which undici fails the empty body.
      if (!isBodyless) yield* limited(encoding ? decoded(body, encoding) : body, limitBytes);
    } finally {
      discard();
    }
  }

  async function bytes(limitBytes: number): Promise<Buffer> {
    if (!encoding && Number(headers['content-length']) > limitBytes) {
      discard();
      throw new BodyTooLargeError(limitBytes);
    }
    const parts: Uint8Array[] = [];
    for await (const chunk of chunks(limitBytes)) parts.push(chunk);
    return Buffer.concat(parts);
  }

  return { url, status, headers, setCookies: [setCookies].flat(), chunks, bytes, discard };
}

async function* decoded(body: ByteStream, contentEncoding: string): ByteStream {
  const names = contentEncoding.toLowerCase().split(/[\s,]+/);
  const encodings = names.filter((name) => !NO_ENCODING.test(name));
  if (encodings.length > MAX_ENCODINGS) throw new Error(`compressed more than ${MAX_ENCODINGS} times`);

  let stream = body;
  for (const name of encodings.reverse()) {
    const { head, whole } = await peek(stream, 1);
    if (head[0] === undefined) return;
    const decoder = DECODERS.get(name)?.(head[0]);
    if (!decoder) throw new Error(`body is in an encoding that cannot be decoded (${name.slice(0, 20)})`);
    stream = through(whole, decoder);
  }
  yield* stream;
}

/** Header bytes are read as Latin-1, which would garble a `Location` that was sent as raw UTF-8. */
function escapeRawBytes(value: string): string {
  return value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}
