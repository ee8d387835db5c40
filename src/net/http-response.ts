import type { IncomingMessage } from 'node:http';
import { BodyTooLargeError, type ByteStream, limited } from './byte-stream.ts';
import { decoded } from './content-encoding.ts';

/** The body is read once, or discarded. Reading throws when it is cut off, or is past the limit after decompression. */
export interface HttpResponse {
  status: number;
  /** Names are in lower case, and repeated values are joined by a newline. `Set-Cookie` is not among them. */
  headers: Record<string, string>;
  setCookies: string[];
  chunks(limitBytes: number): AsyncIterable<Uint8Array>;
  bytes(limitBytes: number): Promise<Uint8Array>;
  discard(): void;
}

export function toHttpResponse(message: IncomingMessage): HttpResponse {
  const { 'set-cookie': setCookies = [], ...others } = message.headersDistinct;
  const headers: Record<string, string> = {};
  for (const [name, values = []] of Object.entries(others)) headers[name] = values.join('\n');
  if (others.location?.[0]) headers.location = escapeRawBytes(others.location[0]);

  async function* chunks(limitBytes: number): ByteStream {
    const encoding = headers['content-encoding'];
    try {
      yield* limited(encoding ? decoded(message, encoding) : message, limitBytes);
    } finally {
      discard();
    }
  }

  async function bytes(limitBytes: number): Promise<Uint8Array> {
    if (!headers['content-encoding'] && Number(headers['content-length']) > limitBytes) {
      discard();
      throw new BodyTooLargeError(limitBytes);
    }
    const parts: Uint8Array[] = [];
    for await (const chunk of chunks(limitBytes)) parts.push(chunk);
    return Buffer.concat(parts);
  }

  /** The connection is kept only if the whole body has already arrived. */
  function discard(): void {
    if (message.complete) message.resume();
    else message.destroy();
  }

  return { status: message.statusCode ?? 0, headers, setCookies, chunks, bytes, discard };
}

/** Node reads header bytes as Latin-1, which would garble a `Location` that was sent as raw UTF-8. */
function escapeRawBytes(value: string): string {
  return value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}
