/** Something that went wrong while a page was read, and that may have cost it text or links. */
export interface Fault {
  /** Short, and the same when the same thing goes wrong on a later visit. */
  id: string;
  /** Such as "https://example.com/api/posts: HTTP 403". It holds no query, since that may hold a key. */
  reason: string;
  /**
   * - `unanswered`: a request was still open when the page was read
   * - `unavailable`: a 5xx, a 429 or a network error, which may pass
   * - `no-data`: a 404 or 410 for data, which is also how an app learns that a page was deleted
   * - `rejected`: any other 4xx, or HTML in place of a script, a style sheet or a data file
   * - `withheld`: the crawler did not send the request
   * - `exception`: an uncaught exception
   */
  kind: 'unanswered' | 'unavailable' | 'no-data' | 'rejected' | 'withheld' | 'exception';
  /** It is one of the site's own scripts or style sheets. */
  isCode?: boolean;
  /** The request's address without its query, if it went to the page's origin or a trusted one. */
  ownPath?: string;
}

/** Whether the site itself failed in a way that another try may not meet. */
export function isTransient({ kind, ownPath }: Fault): boolean {
  return ownPath !== undefined && (kind === 'unanswered' || kind === 'unavailable');
}
