/** All that the URL gates need, as plain data, so that a visit can gate its own redirect hops anywhere. */
export interface UrlRules {
  /** A URL is in scope when its key starts with one of these: an origin and a folder, ending in `/`. */
  scopes: string[];
  /** Keys that pass `scope`, `include`, `exclude`, the traps and the action gates whatever they look like. */
  seeds: string[];
  include: string[];
  exclude: string[];
  linearPatterns?: boolean;
  /** The text of robots.txt by origin. An origin that is absent has no rules. */
  robots: Record<string, string>;
  /** Links that look like actions (delete, revoke) are refused too. */
  signedIn: boolean;
  /** The kinds of file that pass the `file` gate. */
  files?: 'pdf'[];
}

export type UrlRule =
  'scope' | 'url-length' | 'include' | 'exclude' | 'robots' | 'file' | 'trap' | 'sign-out' | 'action';

export interface Refusal<Rule extends string = UrlRule> {
  rule: Rule;
  /** A phrase for a person, such as "barred by robots.txt". */
  reason: string;
  /** It is refused only for being a kind of file that `--files` would read. */
  file?: 'pdf';
}
