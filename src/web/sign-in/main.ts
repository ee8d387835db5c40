import '../theme.css';
import './sign-in.css';
import { byId } from '../dom.ts';

/** The server shows this page at the address that was asked for, so a reload leads there. */
async function signIn(token: string): Promise<void> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ token }) };
  const response = await fetch('/sign-in', request).catch(() => undefined);
  if (response?.ok) return location.reload();
  const answer = (await response?.json().catch(() => undefined)) as { error?: string } | undefined;
  byId('problem').textContent = answer?.error ?? 'The server does not answer.';
}

byId('form').addEventListener('submit', (event) => {
  event.preventDefault();
  void signIn(byId<HTMLInputElement>('token').value);
});
