import type { CaptureResult, PageState } from '../../in-page/protocol.ts';
import type { Session, StorageItem } from '../../model/session.ts';
import type { Resource, VisitRequest } from '../../model/visit.ts';
import type { Tab } from './tab.ts';

/** An app's memory grows with every route, and so does the list of the resources that a page depends on. */
const ROUTES_PER_BOOT = 150;

/** Whether the tab has the request's app running, and so can show the route without a full load. */
export function canShowRoute(tab: Tab, { path, boots = [] }: VisitRequest): boolean {
  return path === 'in-app' && canShowRoutes(tab) && boots.includes(tab.app?.boot ?? '');
}

export function canShowRoutes({ app }: Tab): boolean {
  return app !== undefined && app.routes < ROUTES_PER_BOOT;
}

/** Whether cookies and storage are still as a full load would find them, so that the next route is unaffected. */
export function leftStateClean(reading: CaptureResult & { state: PageState }, session: Session | undefined): boolean {
  const { storage, cookies, usedDatabase } = reading.state;
  if (reading.disturbed || reading.isBlank || usedDatabase) return false;
  const saved = session?.origins.find(({ origin }) => origin === storage.origin);
  const known = new Set(session?.cookies.map(({ name, value }) => withoutTimes(`${name}=${value}`)));
  return (
    describe(storage.localStorage) === describe(saved?.localStorage) &&
    describe(storage.sessionStorage) === describe(saved?.sessionStorage) &&
    cookies.split('; ').every((cookie) => cookie === '' || known.has(withoutTimes(cookie)))
  );
}

/** An app may remember a failure, and show later routes without the data and without asking again. */
export function hasFailed({ own, type, status = 0, error = 'aborted' }: Resource): boolean {
  return own && type === 'data' && (status >= 500 || status === 429 || (status === 0 && error !== 'aborted'));
}

function describe(items: StorageItem[] = []): string {
  return withoutTimes(JSON.stringify(items.map(({ name, value }) => `${name}=${value}`).sort()));
}

function withoutTimes(text: string): string {
  return text.replace(/\b1\d{9}(\d{3})?\b/g, '');
}
