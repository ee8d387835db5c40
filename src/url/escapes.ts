const UNRESERVED = /[\w.~-]/;

/** An escape, or a run of characters that browsers, Node versions and authors disagree about escaping. */
const VARIABLE_SPELLING = /%[\da-f]{2}|%|[^\w.~!$&()*+,;=:@/?#%-]+/gi;

/** Gives each character one spelling. Escaped delimiters such as `%2F` mean something else than bare ones, and stay. */
export function unifyEscapes(text: string): string {
  return text.replace(VARIABLE_SPELLING, (match) => {
    if (match === '%' || !match.startsWith('%')) return percentEncode(match);
    const character = String.fromCharCode(Number.parseInt(match.slice(1), 16));
    return UNRESERVED.test(character) ? character : match.toUpperCase();
  });
}

export function percentEncode(text: string): string {
  return Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');
}
