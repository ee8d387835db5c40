import { LIMITS } from '../model/limits.ts';
import { BodyTooLargeError } from '../net/byte-stream.ts';
import { followFile } from '../net/fetcher.ts';
import { describeNetworkError } from '../net/network-error.ts';
import { withRetries } from '../net/retry.ts';
import type { DiscoverContext } from './context.ts';
import { decodeText } from './decode-text.ts';
import { download, downloadBackoff } from './download.ts';

/** A site without a robots.txt has `rules` with no text. `unreachable` means that nothing may be crawled. */
export type RobotsAnswer = { kind: 'rules'; text: string } | { kind: 'unreachable'; reason: string };

/** An app's HTML shell is told by its text, since a real robots.txt is often served as `text/html`. */
const HTML_SHELL = /^\s*<(?:!doctype|!--|html|head|body)/i;

/** Rejects only on the context's signal. */
export async function fetchRobots(origin: string, context: DiscoverContext): Promise<RobotsAnswer> {
  try {
    const text = await withRetries(
      () => fetchText(`${origin}/robots.txt`, context),
      downloadBackoff(context),
      context.signal,
    );
    return { kind: 'rules', text: HTML_SHELL.test(text) ? '' : text };
  } catch (error) {
    context.signal.throwIfAborted();
    return { kind: 'unreachable', reason: describeNetworkError(error) };
  }
}

/** Redirects may lead to any host, and a chain that is too long counts as no file. */
async function fetchText(url: string, context: DiscoverContext): Promise<string> {
  const { body } = await download(url, context, { limitBytes: LIMITS.robotsBytes, onRedirect: followFile });
  if (!body) return '';
  let text = '';
  try {
    for await (const piece of decodeText(body)) text += piece;
    return text;
  } catch (error) {
    if (!(error instanceof BodyTooLargeError)) throw error;
    // Drop the cut-off last line: a shortened rule matches more URLs than the full one.
    return text.slice(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
  }
}
