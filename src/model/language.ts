/** The tag for "undetermined". It is well-formed, so code that parses a visitor's language accepts it, and no site has it. */
export const NO_LANGUAGE = 'und';

/** For a site that cannot do without a language, and for the dates and numbers of a page that names none. */
export const FALLBACK_LANGUAGE = 'en-US';

/** A translation of a page, as `hreflang` names it. A page usually lists itself too. */
export interface Alternate {
  url: string;
  /** As written, so it may be `x-default`. */
  hreflang: string;
}

/** The tag in its usual spelling, if it names one language: `pt_br` gives `pt-BR`. */
export function languageTag(written: string | null | undefined): string | undefined {
  const tag = written?.trim().replaceAll('_', '-') ?? '';
  if (!/^(?!(und|mul|zxx)\b)[a-z]{2,3}(-[a-z\d]{2,8}){0,3}$/i.test(tag)) return undefined;
  try {
    return new Intl.Locale(tag).baseName;
  } catch {
    return undefined;
  }
}

/** `pt` for `pt-BR`. */
export function primaryLanguage(tag: string): string {
  return tag.toLowerCase().replace(/[-_].*/s, '');
}

/** Whether a link with these attributes names a translation. A feed or a style sheet may have `hreflang` too. */
export function namesTranslation({ rel = '', hreflang, type = '' }: Record<string, string | undefined>): boolean {
  if (!hreflang) return false;
  const relations = rel.toLowerCase().split(/\s+/);
  return (
    relations.includes('alternate') &&
    !relations.includes('stylesheet') &&
    /^\s*(text\/html|application\/(xhtml\+xml|pdf)|$)/i.test(type)
  );
}
