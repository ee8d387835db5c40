/** What the server's own pages need to know of it. */
export interface ServerFacts {
  hasToken: boolean;
}
