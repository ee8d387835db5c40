import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { Readable } from 'node:stream';
import { publicOnlyOptions } from './public-only.ts';

const BODYLESS = new Set([204, 205, 304]);

/** Like `fetch` with `redirect: 'manual'`, which cannot be told how to resolve a name, for public addresses only. */
export async function fetchPublic(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const wish = new Request(input, init);
  const url = new URL(wish.url);
  const body = wish.body ? Buffer.from(await wish.arrayBuffer()) : undefined;
  const options = {
    ...publicOnlyOptions(url.hostname),
    method: wish.method,
    headers: Object.fromEntries(wish.headers),
    signal: init.signal ?? undefined,
    // The shared agent may hold connections that nobody has judged.
    agent: false,
  };

  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, options, (answer) => {
      try {
        const { statusCode: status = 0, headersDistinct } = answer;
        const headers = Object.entries(headersDistinct).map(([name, all = []]): [string, string] => [
          name,
          all.join(', '),
        ]);
        if (BODYLESS.has(status)) answer.resume();
        const stream = BODYLESS.has(status) ? null : (Readable.toWeb(answer) as ReadableStream);
        resolve(new Response(stream, { status, headers }));
      } catch (error) {
        request.destroy(error as Error);
      }
    });
    request.on('error', reject).on('close', () => reject(new Error('the connection closed without an answer')));
    request.end(body);
  });
}
