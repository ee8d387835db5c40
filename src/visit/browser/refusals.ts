import type { OnRefusal } from './guard.ts';

const MOST_LISTED = 50;

/** Tells the user of each refused request once. Those that differ only in their query or their ids count as one. */
export function listRefusals(onNotice: (message: string) => void): OnRefusal {
  const listed = new Set<string>();
  return ({ method, url }, kind) => {
    const { origin, pathname } = new URL(url);
    const shape = `${method} ${origin}${pathname.replace(/\/[\da-f-]*\d[\da-f-]*(?=\/|$)/gi, '/*')}`;
    if (listed.has(shape) || listed.size > MOST_LISTED) return;
    listed.add(shape);
    const advice =
      listed.size === 1 ? ' A signed-in crawl changes nothing; --allow-request lets a request through.' : '';
    onNotice(
      listed.size > MOST_LISTED
        ? 'Further requests were refused, and are not listed.'
        : `Refused ${method} ${origin}${pathname}: ${kind}.${advice}`,
    );
  };
}
