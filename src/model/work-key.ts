// A work key names something that a page waits for, such as `GET https://example.com/api?page=2`, and is the same on
// every page of a site.

/** The key of a GET request with the values of its query masked. Any other key is its own shape. */
export function shapeOf(key: string): string {
  return key.startsWith('GET ') ? key.replace(/([?&][^=&]*=)[^&\s]*/g, '$1*') : key;
}

/** The short wait for a request that has hung before: enough for an answer at a usual speed. */
export function graceMs(timeoutMs: number): number {
  return timeoutMs / 12;
}
