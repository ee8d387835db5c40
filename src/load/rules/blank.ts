import type { Outcome } from '../../model/outcome.ts';
import type { PageContent } from '../../model/page-content.ts';
import type { PdfProblem } from '../../model/pdf.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { LoadedPage } from '../../model/visit.ts';

const UNREADABLE_PDF: Record<PdfProblem, Outcome> = {
  encrypted: { kind: 'skipped', rule: 'no-text', reason: 'a PDF file that needs a password' },
  'no-text': { kind: 'skipped', rule: 'no-text', reason: 'a PDF file without text, such as a scan' },
  damaged: { kind: 'failed', rule: 'blank', reason: 'a damaged PDF file' },
};

/** Refuses a page with nothing to read. It has failed, unless it shows something else and nothing went wrong. */
export function blankGate(
  { blocks, showsOtherThanText }: PageContent,
  { errors, resources, pdf }: LoadedPage,
): Outcome | undefined {
  if (pdf && blocks.length === 0) return UNREADABLE_PDF[pdf.problem ?? 'no-text'];
  if (blocks.some(({ text, level }) => !isPlaceholder(text) || (level !== undefined && blocks.length > 1)))
    return undefined;

  const broken = resources.find(({ own, status = 0, error }) => own && (status === 0 || status >= 400 || error));
  const cause = errors[0] ?? (broken && `${broken.url}: ${broken.status ?? broken.error ?? 'no answer'}`);
  if (showsOtherThanText && blocks.length === 0 && cause === undefined) {
    return { kind: 'skipped', rule: 'no-text', reason: 'has no text' };
  }
  const state = blocks[0] ? `shows only "${blocks[0].text}"` : 'stayed blank';
  return { kind: 'failed', rule: 'blank', reason: cause === undefined ? state : `${state} (${cause})` };
}
