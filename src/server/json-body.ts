import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { parseJson } from '../model/parse-json.ts';
import { SERVICE_LIMITS } from '../service/limits.ts';
import { invalid } from '../service/service-error.ts';

const JSON_TYPE = /^application\/json\s*(?:;|$)/i;

/** Against CSRF: a form can send any text, but never as JSON. So a request with a `Content-Type` must be JSON. */
export function checkContentType({ req }: Context, isNeeded: boolean): void {
  const type = req.header('content-type');
  if (type === undefined ? !isNeeded : JSON_TYPE.test(type)) return;
  throw new HTTPException(415, { message: 'Content-Type must be application/json.' });
}

export async function readJson(context: Context): Promise<unknown> {
  checkContentType(context, true);
  const body = parseJson(await readText(context));
  if (body === undefined) throw invalid([], 'is not valid JSON');
  return body;
}

/** Counts what arrives, since a body need not state its length. */
async function readText(context: Context): Promise<string> {
  const { bodyBytes } = SERVICE_LIMITS;
  const body = context.req.raw.body as ReadableStream<Uint8Array> | null;
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    // Cancelling would cut the connection before the refusal is sent.
    for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
      size += chunk.length;
      if (size > bodyBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw invalid([], 'was cut short');
  }
  if (size <= bodyBytes) return new TextDecoder().decode(Buffer.concat(chunks));
  context.header('connection', 'close');
  throw new HTTPException(413, { message: `The body must be at most ${bodyBytes} bytes.` });
}
