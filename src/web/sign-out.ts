import type { ServerFacts } from '../model/server.ts';
import { byId } from './dom.ts';
import { fetchJson } from './fetch-json.ts';

/** Shows the header's button if the server has a token, and says whether it has. */
export async function offerSignOut(): Promise<boolean> {
  const { hasToken } = await fetchJson<ServerFacts>('/api/server').catch(() => ({ hasToken: false }));
  const button = byId('sign-out');
  button.hidden = !hasToken;
  button.addEventListener('click', () => void fetch('/sign-out', { method: 'POST' }).finally(() => location.reload()));
  return hasToken;
}
