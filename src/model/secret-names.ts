// What the name of a header or a parameter says about its value.

/** These choose a variant of the site or describe the request, and their values are words of the site's own pages. */
const HARMLESS_HEADER =
  /^(?:(?:accept|content|sec|if)(?:-.*)?|user-agent|from|referer|origin|host|cache-control|pragma|prefer|priority|dnt|save-data|upgrade-insecure-requests|x-requested-with|x-forwarded-(?:for|host|proto))$|-(?:version|lang|language|locale|country|currency|timezone|theme|env|environment|tenant|region)$/;
/** Any value of these is a secret. */
const TOKEN_PARAMETER = /(?<!page|next|continuation|cursor)[-_]?token$|secret|passw(?:or)?d|jwt|api[-_]?key|bypass/i;
/** These may just as well name a page, as `?key=install` does. */
const PERHAPS_TOKEN_PARAMETER =
  /(?:^|[-_])(?:key|auth|access|session|sid|sig|signature|share|preview|ticket)(?:[-_]?id)?$/i;
const OPAQUE = /^(?=.*\d)(?=.*[a-z]).{12,}$/i;

/** The source of a pattern for the names of tokens against cross-site request forgery. */
export const FORGERY_TOKEN_NAME: string = String.raw`_?(?:wp|ajax_)?nonce|[\w-]{0,20}(?:[cx]srf|[CX]SRF|[CX]srf)[\w-]{0,20}|_token|authenticity_token|sesskey|form_key|__RequestVerificationToken`;

/** A header that is not known to be harmless counts as a login, and its value as a secret. `name` is in lower case. */
export function isSecretHeader(name: string): boolean {
  return !HARMLESS_HEADER.test(name);
}

/** The values in an address's query that sign its visitor in, as they are written there. */
export function tokensIn(url: string): string[] {
  const pairs = [...url.matchAll(/[?&]([^=&#?]+)=([^&#]+)/g)];
  return pairs.flatMap(([, name = '', value = '']) =>
    TOKEN_PARAMETER.test(name) || (PERHAPS_TOKEN_PARAMETER.test(name) && OPAQUE.test(value)) ? value : [],
  );
}
