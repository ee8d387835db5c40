import { PARTLY_READ } from '../model/controls.ts';
import { formatCount } from '../model/count.ts';
import type { Job } from '../model/job.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Omission } from '../model/result.ts';

/** A page with this many controls that lead nowhere is likely an app with more views. */
const MIN_APP_CONTROLS = 4;
const MAX_NAMED = 3;

const REMEDIES: Record<keyof typeof PARTLY_READ, string> = {
  time: 'Raise --timeout.',
  presses: 'To reach the pages that it lists, put them into a sitemap.',
  scrolling: 'To reach the pages that it lists, put them into a sitemap.',
  hang: 'Mend the control, or mark it with data-render-crawl-ignore.',
};

/** What the pages of a run show that it has not read. */
export function omissionsOf(pages: PageRecord[], { explore }: Pick<Job, 'explore'>): Omission[] {
  const indexed = pages.filter(({ outcome }) => outcome?.kind === 'indexed');
  const all = [...onlyPage(indexed, explore), ...partlyRead(indexed), framesOf(indexed), pdfFiles(pages)];
  return all.filter(({ urls }) => urls.length > 0);
}

function onlyPage([page, other]: PageRecord[], explore: boolean): Omission[] {
  const controls = page?.text?.unread?.controls ?? 0;
  if (!page || other || controls < MIN_APP_CONTROLS) return [];
  const reason = `Only one page was found, though it has ${formatCount(controls, 'control')}`;
  const remedy = explore
    ? 'If its views have addresses, name them as seeds.'
    : 'To press them all, add --explore, or name the other pages as seeds.';
  return [{ kind: 'one-page', reason, remedy, urls: [page.url] }];
}

function partlyRead(pages: PageRecord[]): Omission[] {
  return (Object.keys(PARTLY_READ) as (keyof typeof PARTLY_READ)[]).map((cause) => {
    const urls = urlsOf(pages.filter(({ text }) => text?.unread?.partly === cause));
    const others = urls.length > 1 ? ` (and ${formatCount(urls.length - 1, 'other page')})` : '';
    const reason = `${urls[0]}${others} was only partly read: ${PARTLY_READ[cause]}`;
    return { kind: 'partly-read', reason, remedy: REMEDIES[cause], urls };
  });
}

function framesOf(pages: PageRecord[]): Omission {
  const framing = pages.filter(({ text }) => text?.unread?.frames);
  const origins = [...new Set(framing.flatMap(({ text }) => text?.unread?.frames ?? []))].sort();
  const named = `${origins.slice(0, MAX_NAMED).join(', ')}${origins.length > MAX_NAMED ? ' and others' : ''}`;
  const reason = `Frames of ${named}, on ${formatCount(framing.length, 'page')}`;
  return {
    kind: 'frames',
    reason,
    remedy: "To index a frame's text, name its address as a seed.",
    urls: urlsOf(framing),
  };
}

function pdfFiles(pages: PageRecord[]): Omission {
  const urls = urlsOf(pages.filter(({ outcome }) => outcome?.kind === 'skipped' && outcome.file === 'pdf'));
  const reason = formatCount(urls.length, 'PDF file');
  return { kind: 'pdf-files', reason, remedy: 'To index their text, add --files pdf.', urls };
}

function urlsOf(pages: PageRecord[]): string[] {
  return pages.map(({ url }) => url).sort();
}
