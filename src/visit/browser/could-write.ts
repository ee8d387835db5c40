import { traceUrlGates } from '../../gates/admit.ts';
import { READS } from '../../gates/write.ts';

/** Whether a request could change something on the server. A GraphQL query is a POST that cannot. */
export function couldWrite({ method, url, postData }: { method: string; url: string; postData?: string }): boolean {
  if (READS.has(method)) return looksLikeAction(url);
  return method !== 'POST' || !isGraphqlQuery(postData);
}

function looksLikeAction(url: string): boolean {
  const rules = {
    scopes: [`${new URL(url).origin}/`],
    seeds: [],
    include: [],
    exclude: [],
    robots: {},
    signedIn: true,
  };
  return traceUrlGates(rules, url).some(({ rule, refusal }) => refusal && (rule === 'action' || rule === 'sign-out'));
}

function isGraphqlQuery(body: string | undefined): boolean {
  try {
    const operations = [JSON.parse(body ?? '') as { query?: unknown } | null].flat();
    return operations.every((operation) => {
      const query = operation?.query;
      return typeof query === 'string' && /^\s*(query\b|fragment\b|\{)/.test(query) && !/\bmutation\b/.test(query);
    });
  } catch {
    return false;
  }
}
