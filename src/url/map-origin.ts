import { afterOrigin } from '../model/url-parts.ts';
import { parseHttpUrl } from './normalize.ts';

/** Moves a URL to the origin that stands in for its own. Any other text comes back as it is. */
export function mapOrigin(url: string, origins: Record<string, string>): string {
  if (Object.keys(origins).length === 0) return url;
  const parsed = parseHttpUrl(url);
  const standIn = parsed && origins[parsed.origin];
  if (!standIn) return url;
  return standIn + afterOrigin(parsed.href);
}
