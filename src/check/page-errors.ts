import type { Inspection, PageError, RequestType } from '../model/inspection.ts';

/** As React (by number in production), Vue, Svelte, Solid and Angular put it. */
const HYDRATION =
  /hydrat\w+.{0,80}(mismatch|fail|n[o']t match)|error while hydrating|React error #(418|419|422|423|425)\b|(did|does) not match\.? server|expected server HTML|NG050\d/is;
const ABORTED =
  /\bAbortError\b|\bCanceledError: canceled|signal is aborted|The operation was aborted|user aborted a request/;
const NO_ANSWER = /Failed to fetch(?! dynamically)|Network ?Error/i;
const NO_MEDIA = /NotSupportedError: .*supported source|play\(\) failed/;
/** What trackers define, where their address does not give it away. */
const TRACKER_GLOBALS = /^(gtag|ga|_gaq|dataLayer|fbq|_paq|hj|ym|analytics|DD_RUM|NREUM)$/;

export function isHydrationMismatch({ message }: PageError): boolean {
  return HYDRATION.test(message);
}

/** Whether it only echoes a request that the page called off, or that the check kept back. No visitor meets it. */
export function isEcho({ message }: PageError, { withheld, requests }: Inspection): boolean {
  if (ABORTED.test(message)) return true;
  const lacks = (kind: RequestType): boolean => withheld.some(({ type }) => type === kind);
  if (NO_MEDIA.test(message)) return lacks('media');
  if (NO_ANSWER.test(message)) return lacks('data') && !requests.some(({ own, error }) => own && error);
  const missing = /ReferenceError: (\w+) is not defined/.exec(message)?.[1];
  if (missing === undefined) return false;
  const defines = (url: string): boolean =>
    TRACKER_GLOBALS.test(missing) || (missing.length > 3 && url.toLowerCase().includes(missing.toLowerCase()));
  return withheld.some(({ type, url }) => type === 'script' && defines(url));
}
