/** Why a change is held back, and what releases it. */
export const HOLD_CAUSES = {
  unread: {
    reason: 'the page could not be read',
    release: 'A run that can read it releases it. --force-prune removes it.',
  },
  'failed-request': {
    reason: 'the page lost text or links while something failed that had not failed before',
    release: 'A run without that failure releases it. --force-prune accepts the loss.',
  },
  notice: {
    reason: 'pages that used to differ now show the same notice',
    release: 'A run that finds their own texts releases them. --force-prune accepts the notice.',
  },
  'text-lost': {
    reason: 'the page lost most of its text or links',
    release: 'The next run accepts it if it reads exactly the same text. So does --force-prune.',
  },
  unconfirmed: {
    reason: 'the page seems to be gone, but no second look has confirmed that',
    release: 'It goes if a run finds it gone while the rest of the site answers. --force-prune removes it now.',
  },
  unreached: {
    reason: 'nothing led to the page, but what used to lead to it was not read well',
    release: 'It goes once a run reads that well and still finds no link. --force-prune removes it now.',
  },
  'newer-reading': {
    reason: 'another run has published since this one read the page',
    release: 'The next run releases it.',
  },
} as const;

export type HoldCause = keyof typeof HOLD_CAUSES;

/** The changes that one cause held back, in any target. */
export interface Hold {
  cause: HoldCause;
  reason: string;
  /** What will let them through. */
  release: string;
  pages: HeldPage[];
}

/** By cause, the largest group first. Where a page is held for two causes, the first counts. */
export function groupHolds(pages: (HeldPage & { cause: HoldCause })[]): Hold[] {
  const held = [...new Map(pages.toReversed().map((page) => [page.url, page])).values()].sort((a, b) =>
    a.url < b.url ? -1 : 1,
  );
  const holdOf = (cause: HoldCause): Hold => ({
    cause,
    ...HOLD_CAUSES[cause],
    pages: held.filter((page) => page.cause === cause).map(({ url, detail }) => ({ url, detail })),
  });
  return [...new Set(held.map(({ cause }) => cause))].map(holdOf).sort((a, b) => b.pages.length - a.pages.length);
}

export interface HeldPage {
  url: string;
  /** What was found there, such as the request that failed. */
  detail: string;
}
