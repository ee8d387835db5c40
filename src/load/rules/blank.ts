import type { Outcome } from '../../model/outcome.ts';
import type { PageContent } from '../../model/page-content.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { LoadedPage } from '../../model/visit.ts';

/** Refuses a page with nothing to read. It has failed, unless it shows something else and nothing went wrong. */
export function blankGate(
  { blocks, showsOtherThanText }: PageContent,
  { errors, resources }: LoadedPage,
): Outcome | undefined {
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
