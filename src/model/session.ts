/** What a site can remember about a visitor. The shape is Playwright's storage state, plus `sessionStorage`. */
export interface Session {
  cookies: Cookie[];
  origins: OriginStorage[];
  /** Which sign-in of the run it stems from. A browser that meets a later one leaves its own session for it. */
  signIn?: number;
  /** Rises when an answer to a plain request changes the cookies. A browser that meets a later one takes them over. */
  revision?: number;
}

export interface Cookie {
  name: string;
  value: string;
  /** A leading dot includes subdomains. */
  domain: string;
  path: string;
  /** Unix time in seconds; -1 lasts for the session. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite: 'Strict' | 'Lax' | 'None';
}

export interface OriginStorage {
  origin: string;
  localStorage: StorageItem[];
  sessionStorage?: StorageItem[];
  /** The databases, in Playwright's own format. */
  indexedDB?: unknown[];
}

export interface StorageItem {
  name: string;
  value: string;
}
