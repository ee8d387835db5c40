// These cut the text of a URL, which is many times faster than parsing it and keeps its spelling.

/** `url` is absolute, http(s) and in the form that `URL` writes. */
export function originOf(url: string): string {
  return url.slice(0, url.indexOf('/', 'https://'.length));
}

/** The path and all that follows it. Unlike `pathname + search`, it keeps a bare `?`. */
export function afterOrigin(url: string): string {
  return url.slice(originOf(url).length);
}

export function withoutQuery(url: string): string {
  return url.replace(/\?.*/s, '');
}

export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, '');
}

/** Drops a fragment that names a place in the page, and keeps one that is a route, such as `#/about` or `#!about`. */
export function withoutAnchor(url: string): string {
  return url.replace(/#(?![/!]).*/s, '');
}

/** In a URL, an IPv6 address stands in brackets. */
export function unbracketed(hostname: string): string {
  return hostname.replace(/^\[(.*)\]$/, '$1');
}

/** A part of a URL with its escapes undone, or as it stands if one of them is malformed. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
