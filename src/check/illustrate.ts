import pLimit from 'p-limit';
import type { CrawlScope } from '../crawl/hosts/crawl-scope.ts';
import { unlessStopped } from '../crawl/stops.ts';
import type { DiscoverContext } from '../discover/context.ts';
import { createUrlGate } from '../gates/admit.ts';
import type { PageLoader } from '../load/page-loader.ts';
import type { Finding, Screenshots } from '../model/finding.ts';
import type { Spotlight } from '../model/inspection.ts';
import type { Job } from '../model/job.ts';
import { LIMITS } from '../model/limits.ts';
import { withDeadline } from '../net/deadline.ts';
import type { NotesStore } from '../store/notes-store.ts';
import { urlKey } from '../url/normalize.ts';
import { createStackMapper, type FileSource } from './map-stack.ts';

const MAX_SCREENSHOTS = 200;
const SCREENSHOTS_AT_ONCE = 4;

/** Rewrites the findings' stacks through the source maps that the site's own origins serve. */
export async function mapStacks(
  job: Job,
  scope: CrawlScope,
  discovery: DiscoverContext,
  findings: Finding[],
  stop: AbortSignal,
): Promise<void> {
  const { secrets } = scope;
  const download: FileSource = (url) =>
    withDeadline(job.timeoutMs, stop, async (signal) => {
      const host = scope.hostOf(url);
      if (!host && !job.trustOrigins.includes(new URL(url).origin)) return undefined;
      await host?.throttle.acquire(signal);
      const response = await discovery.client.fetch(secrets.unmaskUrl(url), {
        signal,
        headers: discovery.headersFor?.(url),
      });
      if (response.status !== 200) {
        response.discard();
        return undefined;
      }
      return { text: Buffer.from(await response.bytes(LIMITS.pageBytes)).toString(), headers: response.headers };
    });
  const mapStack = createStackMapper(download);
  for (const finding of findings) {
    if (!finding.stack) continue;
    finding.stack = (await mapStack(finding.stack)).map((frame) => ({ ...frame, file: secrets.maskUrl(frame.file) }));
  }
}

/** Which pages fail is known only after the crawl, so those are loaded once more for their pictures. */
export async function takeScreenshots(
  { scope, loader, notes }: { scope: CrawlScope; loader: PageLoader; notes: NotesStore },
  findings: Finding[],
  spotlights: ReadonlyMap<Finding, Spotlight>,
  stop: AbortSignal,
): Promise<Screenshots> {
  // A finding about a file or an anchor gets the picture of the page where it was found.
  const pageOf = ({ rule, url, foundOn }: Finding): string =>
    rule !== 'broken-anchor' && notes.get(urlKey(url)) ? url : (foundOn[0] ?? url);
  const screenshots = new Map<Finding, { url: string; jpeg: string }>();

  async function take([url, itsFindings]: [string, Finding[]]): Promise<void> {
    const host = scope.hostOf(url);
    if (!host || createUrlGate(scope.rules)(url)) return;
    await host.throttle.acquire(stop);
    const wanted = itsFindings.map(
      (finding) => spotlights.get(finding) ?? (finding.url === url ? {} : { url: finding.url }),
    );
    const visit = await loader.visit(url, host, stop, { spotlights: wanted });
    for (const [index, finding] of itsFindings.entries()) {
      const jpeg = 'inspection' in visit ? visit.inspection?.screenshots?.[index] : undefined;
      if (jpeg !== undefined) screenshots.set(finding, { url, jpeg });
    }
  }

  const byPage = new Map<string, Finding[]>();
  for (const finding of findings.slice(0, MAX_SCREENSHOTS)) {
    const url = pageOf(finding);
    byPage.set(url, [...(byPage.get(url) ?? []), finding]);
  }
  await pLimit(SCREENSHOTS_AT_ONCE).map(byPage, (page) => (stop.aborted ? undefined : unlessStopped(stop, take(page))));
  return screenshots;
}
