import { writtenHrefs } from '../extract/links.ts';
import type { SnapshotElement } from '../model/snapshot.ts';
import { withoutAnchor } from '../model/url-parts.ts';
import type { Visit } from '../model/visit.ts';

/** In HTML, and in the `content` of a refresh tag. */
const ADDRESS = /\b(href|src|url)\s*=\s*(?:"([^"<>]*)"|'([^'<>]*)'|([^\s"'<>]+))/gi;
const LINK = /<(?:a|area)\s(?:[^<>]*?\s)?href\s*=\s*(?:"([^"<>]*)"|'([^'<>]*)'|([^\s"'<>]+))/gi;
const BASE = /<base\s[^<>]*?href\s*=\s*["']?([^\s"'<>]+)/i;

/** Where a visit's page links to, as written, and the address to resolve that against. Raw HTML is only scanned. */
export function hrefsOf(visit: Visit): { hrefs: Set<string>; base: string } {
  if (visit.kind !== 'loaded') return { hrefs: new Set(), base: visit.url };
  const { extracted, snapshot, source = '', address } = visit;
  const written = extracted?.hrefs ?? (snapshot ? writtenHrefs(snapshot.root) : hrefsInMarkup(source));
  const hrefs = new Set(written.map(withoutAnchor));
  hrefs.delete('');
  return { hrefs, base: baseOf(source, address) };
}

export interface Rewriting {
  /** Gets each absolute address. */
  url: (url: string) => string;
  /** Gets all text and markup, once the addresses are done. */
  text: (text: string) => string;
}

/** A copy of a visit with other addresses and text. */
export function rewriteVisit(visit: Visit, { url, text }: Rewriting): Visit {
  const hops = visit.hops.map((hop) => ({ ...hop, url: URL.canParse(hop.url) ? url(hop.url) : hop.url }));
  if (visit.kind !== 'loaded') return { ...visit, hops };

  const { address, source, snapshot, routes } = visit;
  const base = baseOf(source ?? '', address);
  const inAddress = (written: string): string => {
    const absolute = written.startsWith('#') ? undefined : URL.parse(written, base)?.href;
    const rewritten = absolute && url(absolute);
    return rewritten && rewritten !== absolute ? rewritten : written;
  };
  const inMarkup = (markup: string): string =>
    markup.replace(ADDRESS, (whole: string, name: string, double?: string, single?: string, bare?: string) => {
      const written = unescaped(double ?? single ?? bare ?? '');
      const rewritten = inAddress(written);
      if (rewritten === written) return whole;
      const quote = bare === undefined ? whole.slice(-1) : '';
      return `${name}=${quote}${rewritten.replaceAll("'", '%27')}${quote}`;
    });
  const inAttribute = (name: string, value: string): string =>
    name === 'href' || name === 'src' ? inAddress(value) : name === 'content' ? inMarkup(value) : value;
  const inTree = (element: SnapshotElement): SnapshotElement => ({
    ...element,
    attrs: Object.fromEntries(
      Object.entries(element.attrs).map(([name, value]) => [name, text(inAttribute(name, value))]),
    ),
    children: element.children.map((child) => (typeof child === 'string' ? text(child) : inTree(child))),
  });
  return {
    ...visit,
    hops,
    address: url(address),
    routes: routes.map(inAddress),
    source: source && text(inMarkup(source)),
    snapshot: snapshot && { ...snapshot, url: url(snapshot.url), root: inTree(snapshot.root) },
  };
}

function hrefsInMarkup(source: string): string[] {
  return Array.from(source.matchAll(LINK), ([, double, single, bare]) => unescaped(double ?? single ?? bare ?? ''));
}

function baseOf(source: string, address: string): string {
  return URL.parse(BASE.exec(source)?.[1] ?? '', address)?.href ?? address;
}

function unescaped(attribute: string): string {
  return attribute.replace(/&(?:amp|#0*38|#x26);/gi, '&');
}
