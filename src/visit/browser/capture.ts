import { randomUUID } from 'node:crypto';
import type { Reply } from '../../in-page/protocol.ts';
import type { Session } from '../../model/session.ts';
import type { Resource, VisitEnd, VisitRequest, VisitSettings } from '../../model/visit.ts';
import { hashOf } from '../validator.ts';
import type { IgnoredRequests } from './ignored-requests.ts';
import type { Tab } from './tab.ts';
import { createBlocklist } from './telemetry.ts';
import { hasFailed, leftStateClean } from './warm-tab.ts';

export type Done = Extract<Reply, { kind: 'done' }>;

/** Collects what a visit reports of a settled page, and records in `tab.app` whether the tab can show another route. */
export async function capturePage(
  tab: Tab,
  done: Done,
  request: VisitRequest,
  html: string | undefined,
  earlierResources: number,
  cookiesBeforePresses: Session['cookies'] | undefined,
): Promise<Omit<Extract<VisitEnd, { kind: 'loaded' }>, 'kind' | 'status' | 'headers'>> {
  const { snapshot, wait, errors, routes, usedWorker, state, presses, unread, scripts } = done;
  const { captureSession, captureSource } = request;
  const context = tab.page.context();
  if (captureSource) await hashBodies(tab);
  const session = captureSession
    ? { cookies: cookiesBeforePresses ?? (await context.cookies()), origins: state.hasStorage ? [state.storage] : [] }
    : undefined;
  // The next page's storage is written from this page, which a sandbox prevents. A new tab writes it itself.
  if (!state.hasStorage && request.session?.origins.length) tab.isTainted = true;

  if (captureSource && tab.traffic.gotCookie) {
    tab.traffic.gotCookie = false;
    const host = `.${new URL(tab.origin).hostname}`;
    const cookies = (await context.cookies()).filter(({ domain }) => host.endsWith(domain));
    state.cookies = [state.cookies, ...cookies.map(({ name, value }) => `${name}=${value}`)].join('; ');
  }

  const source = captureSource ? html : undefined;
  if (source !== undefined && done.hasRouter && !scripts) tab.app = { boot: randomUUID(), routes: 0 };
  else if (tab.app) tab.app.routes += 1;
  const resources = tab.traffic.snapshot();
  const boot = tab.app && { id: tab.app.boot, fetchedBefore: resources.splice(0, earlierResources) };
  if (resources.some(hasFailed) || !leftStateClean(done, session ?? request.session)) tab.app = undefined;
  return {
    address: snapshot.url,
    snapshot,
    source,
    boot,
    resources,
    usedWorker,
    errors,
    routes,
    wait,
    session,
    presses,
    unread,
    scripts,
  };
}

/** The blocked requests that may have carried text for the page. Telemetry and prefetches never do. */
export function withheldContent(
  { origin, traffic }: Tab,
  settings: VisitSettings,
  ignored: IgnoredRequests,
): Resource[] {
  return traffic.blocked.filter(({ url, method }) => {
    if (createBlocklist({ block: [], blockTelemetry: settings.blockTelemetry }, origin).blocks(url)) return false;
    const isBlockedByUser = createBlocklist({ block: settings.block, blockTelemetry: false }, origin).blocks(url);
    return isBlockedByUser || ignored.isHung(url) || method !== 'GET';
  });
}

async function hashBodies(tab: Tab): Promise<void> {
  const unvalidated = [...tab.traffic.unvalidated].filter(([resource]) => resource.method === 'GET');
  tab.traffic.unvalidated.clear();
  await Promise.all(
    unvalidated.map(async ([resource, requestId]) => {
      const body = await tab.bodyOf(requestId);
      if (body !== undefined) resource.validator = { hash: hashOf(body) };
    }),
  );
}
