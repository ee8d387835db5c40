import pLimit from 'p-limit';
import type { Job } from '../model/job.ts';
import type { NetworkSettings } from '../model/visit.ts';
import { CookieJar } from '../net/cookie-jar.ts';
import { withDeadline } from '../net/deadline.ts';
import { Fetcher, MAX_FILE_REDIRECTS } from '../net/fetcher.ts';
import { describeNetworkError } from '../net/network-error.ts';
import { isPrivateHost } from '../net/private-host.ts';
import { parseHttpUrl } from '../url/normalize.ts';
import { type ImageType, imageTypeOf } from './image-type.ts';

const MAX_BYTES = 20 * 1024 * 1024;
const MAX_CONCURRENT = 4;

export type ImageSettings = NetworkSettings & Pick<Job, 'timeoutMs'>;

export interface ExportControls {
  signal: AbortSignal;
  warn(message: string): void;
}

export interface Image extends ImageType {
  bytes: Uint8Array;
}

export interface ImageFetcher {
  /** The image at `source` on the page at `pageUrl`, or else nothing and one warning. Images are not cached. */
  fetch(source: string, pageUrl: string): Promise<Image | undefined>;
  close(): Promise<void>;
}

export async function createImageFetcher(settings: ImageSettings, controls: ExportControls): Promise<ImageFetcher> {
  const jar = await CookieJar.of(settings.session?.cookies);
  const fetcher = new Fetcher(settings);
  const limit = pLimit(MAX_CONCURRENT);
  const missing = new Set<string>();

  async function download(source: string, page: URL, signal: AbortSignal): Promise<Uint8Array> {
    const response = await fetcher.fetch(source, {
      signal,
      async beforeHop(address, redirects) {
        const url = parseHttpUrl(address);
        if (redirects > MAX_FILE_REDIRECTS) throw new Error('too many redirects');
        if (!url) throw new Error('not an http(s) URL');
        if (await reachesInward(page, url)) throw new Error('a public page may not show what is on a private host');
        return { headers: { accept: 'image/*', ...jar.headersFor(url.href) } };
      },
      onRedirect: (target) => target?.href ?? '',
    });
    if (response.status === 200) return response.bytes(MAX_BYTES);
    response.discard();
    throw new Error(`HTTP ${response.status}`);
  }

  async function load(source: string, pageUrl: string): Promise<Image> {
    const bytes = source.startsWith('data:')
      ? new Uint8Array(await (await fetch(source)).arrayBuffer())
      : await withDeadline(settings.timeoutMs, controls.signal, (signal) => download(source, new URL(pageUrl), signal));
    const type = imageTypeOf(bytes);
    if (!type) throw new Error('not an image');
    return { ...type, bytes };
  }

  return {
    fetch: (source, pageUrl) =>
      limit(async () => {
        if (missing.has(source)) return undefined;
        try {
          return await load(source, pageUrl);
        } catch (error) {
          controls.signal.throwIfAborted();
          // A query may hold a signature, and a data URL is the image itself.
          const name = source.replace(/[?,].*/s, '');
          if (!missing.has(source))
            controls.warn(`The image ${name} on ${pageUrl} is missing: ${describeNetworkError(error)}.`);
          missing.add(source);
          return undefined;
        }
      }),
    close: () => fetcher.close(),
  };
}

async function reachesInward(page: URL, image: URL): Promise<boolean> {
  if (page.hostname === image.hostname) return false;
  return (await isPrivateHost(image.hostname)) && !(await isPrivateHost(page.hostname));
}
