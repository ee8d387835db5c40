// What can show a POST to be a read.
import { actionIn, wordsOf } from '../../model/actions.ts';
import { parseJson } from '../../model/parse-json.ts';
import { isGraphql } from './graphql.ts';

/** A procedure that starts so reads: `getOrders`, `order.list`, `query-attachments`. */
const READING_VERB = /^(?:m?search|query|list|m?get|find|lookup|describe|retrieve|browse|suggest|autocomplete)$/;
/** So does one that ends so: `multi-search`, `OrdersQuery`, `batchGet`. A `shopping-list` is a thing. */
const READING_NOUN = /^(?:search|query|get|lookup)$/;
/** In `getOrCreate` and `saved-search`, these take back what the other word says. */
const WRITING_WORD = /^(?:create|update|upsert|insert|set|add|new|mark|saved|store|record|log|track|and|or|mutation)$/;
/** Where an address is the same for many procedures, one of these names the procedure. */
const PROCEDURE_FIELDS = ['action', 'method', 'operationName', 'rest_route'];

const RENEWAL = /^(?:token|(?:access|token|session)?(?:refresh|renew)(?:access)?(?:token|session)?)$/;
/** `/billing/renew` and `/users/7/token` renew no session. */
const AUTH_FOLDER = /^(?:api|v[\d.]+|o?auth.*|.*connect|tokens?|sessions?|jwt|login|sso|oidc|identity)$/i;
const RENEWING_BODY = /\bgrant_type\W{1,8}refresh_token\b|(?:^|&)(?:SAMLRe(?:quest|sponse)|id_token)=/;

/** A token refresh, or a sign-in host's answer on its way back to the site. */
export function renewsSession({ pathname }: URL, body: string): boolean {
  const [name = '', folder = 'api'] = pathname.split('/').filter(Boolean).reverse();
  const words = wordsOf(name);
  return RENEWING_BODY.test(body) || (RENEWAL.test(words.join('')) && (words.length > 1 || AUTH_FOLDER.test(folder)));
}

/** The GraphQL documents in a body, if it holds nothing else. */
export function graphqlIn(body: string): string[] | undefined {
  const json = parseJson(body);
  const queries =
    json === undefined ? [new URLSearchParams(body).get('query') ?? body] : entriesOf(json).map(({ query }) => query);
  const isDocument = (query: unknown): query is string => typeof query === 'string' && isGraphql(query);
  return queries.length > 0 && queries.every(isDocument) ? queries : undefined;
}

/** Whether all that the request calls is named as a read is. */
export function isNamedAsRead({ pathname, searchParams }: URL, body: string): boolean {
  const json = parseJson(body);
  const entries = json === undefined ? [Object.fromEntries(new URLSearchParams(body))] : entriesOf(json);
  const named = entries.map((entry) =>
    PROCEDURE_FIELDS.flatMap((field) => [entry[field], searchParams.get(field)]).filter(
      (name) => typeof name === 'string',
    ),
  );
  // A batch of tRPC names its procedures with commas between them.
  const isRead = (path: string): boolean => (path.split('/').findLast(Boolean) ?? '').split(',').every(readsByName);
  if (named.length > 0 && named.every((names) => names.length > 0)) {
    return named.flat().every(isRead) && !wordsOf(pathname).some(isWritingWord);
  }
  return isRead(pathname) && named.flat().every(isRead);
}

function readsByName(name: string): boolean {
  const procedure = name.replace(/\.(?:json|php|aspx?|do)$/i, '');
  const words = wordsOf(procedure);
  const [verb = ''] = wordsOf(procedure.split(/[.:]/).at(-1) ?? '');
  const reads =
    READING_VERB.test(verb) || READING_NOUN.test(words.at(-1) ?? '') || (verb === 'fetch' && words.length > 1);
  return reads && !words.some(isWritingWord);
}

function isWritingWord(word: string): boolean {
  return WRITING_WORD.test(word) || actionIn(word) !== undefined;
}

function entriesOf(json: unknown): Record<string, unknown>[] {
  return [json].flat().map((entry) => (typeof entry === 'object' ? { ...entry } : {}));
}
