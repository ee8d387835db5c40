export interface Directives {
  noindex: boolean;
  nofollow: boolean;
}

/** Directives with a value, whose names are not to be taken for those of crawlers. */
const VALUED = /^(max-|unavailable_after)/;

/** What robots tags and `X-Robots-Tag` ask of us. A header line may address one crawler: `googlebot: noindex`. */
export function readDirectives(tags: string[], header: string | undefined): Directives {
  const words = new Set(tags.flatMap((tag) => tag.split(/[\s,;]+/)));
  // `max-image-preview: none` is no `none`.
  if (tags.every((tag) => !/(^|[,;])\s*none\b/.test(tag))) words.delete('none');

  for (const line of header?.toLowerCase().split('\n') ?? []) {
    let isForUs = true;
    for (const part of line.split(',')) {
      const [, name, rest = ''] = /^\s*(?:([\w-]+)\s*:)?(.*)$/s.exec(part) ?? [];
      if (name !== undefined && VALUED.test(name)) continue;
      if (name !== undefined) isForUs = name === 'render-crawl';
      if (isForUs) for (const word of rest.trim().split(/\s+/)) words.add(word);
    }
  }
  return { noindex: words.has('noindex') || words.has('none'), nofollow: words.has('nofollow') || words.has('none') };
}
