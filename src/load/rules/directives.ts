export interface Directives {
  noindex: boolean;
  nofollow: boolean;
}

/** Directives with a value, whose names are not to be taken for those of crawlers. */
const VALUED = /^(max-|unavailable_after)/;

/** What robots tags and `X-Robots-Tag` ask of us. A header line may address one crawler: `googlebot: noindex`. */
export function readDirectives(tags: string[], header: string | undefined): Directives {
  const lastDays = tags.flatMap(lastDayIn);
  const words = new Set(tags.flatMap((tag) => tag.split(/[\s,;]+/)));
  // `max-image-preview: none` is no `none`.
  if (tags.every((tag) => !/(^|[,;])\s*none\b/.test(tag))) words.delete('none');

  for (const line of header?.toLowerCase().split('\n') ?? []) {
    let isForUs = true;
    for (const part of line.split(',')) {
      const [, name, rest = ''] = /^\s*(?:([\w-]+)\s*:)?(.*)$/s.exec(part) ?? [];
      if (name !== undefined && !VALUED.test(name)) isForUs = name === 'render-crawl';
      // A date may hold a comma itself.
      if (isForUs && part.includes('unavailable_after')) lastDays.push(...lastDayIn(line.slice(line.indexOf(part))));
      if (name !== undefined && VALUED.test(name)) continue;
      if (isForUs) for (const word of rest.trim().split(/\s+/)) words.add(word);
    }
  }
  return {
    noindex: words.has('noindex') || words.has('none') || lastDays.some((time) => time < Date.now()),
    nofollow: words.has('nofollow') || words.has('none'),
  };
}

/** The time that `unavailable_after` names, in ISO 8601 or as mail and HTTP write it. */
function lastDayIn(directives: string): number[] {
  const [, date = ''] = /unavailable_after\s*:\s*((?:[a-z]+,)?[^,]+)/.exec(directives) ?? [];
  const time = /\d{4}|\d\d-[a-z]{3}-\d\d/.test(date) ? Date.parse(date.trim().toUpperCase()) : Number.NaN;
  return Number.isNaN(time) ? [] : [time];
}
