const RENEWING_FIELD = /^(?:(?:refresh|renew)_?(?:access|auth)?_?(?:token|session)s?|token_?refresh)$/i;

/** Strings and comments, whose words and braces mean nothing. */
const GRAPHQL_PROSE = /"""[^]*?"""|"(?:\\.|[^"\\])*"|#.*/g;

export function isGraphql(text: string): boolean {
  return /^\s*(?:\{|(?:query|mutation|subscription|fragment)\b[\s\w]*[({@])/.test(text.replace(/#.*/g, ''));
}

/** Whether a GraphQL document holds a mutation that does more than refresh a token. */
export function isMutation(document: string | null): boolean {
  if (!document?.includes('mutation')) return false;
  // Parentheses count double, so that only an operation's own fields are at depth 1.
  let depth = 0;
  // The keyword counts only where a definition starts: a field or an argument may have that name too.
  let keyword: string | undefined;
  for (const [token] of document.replace(GRAPHQL_PROSE, ' ').matchAll(/[{}()]|\$?\w+/g)) {
    keyword ??= token;
    if (token === '{' || token === '(') depth += token === '{' ? 1 : 2;
    else if (token === '}' || token === ')') depth -= token === '}' ? 1 : 2;
    else if (keyword === 'mutation' && depth === 1 && !RENEWING_FIELD.test(token)) return true;
    if (depth === 0 && token === '}') keyword = undefined;
  }
  return false;
}
