/** The server's JSON answer. Rejects with a sentence for a person. */
export async function fetchJson<Answer>(path: string, init?: RequestInit): Promise<Answer> {
  const response = await fetch(path, init).catch(() => undefined);
  if (!response) throw new Error('The server does not answer. Check that “render-crawl serve” is still running.');
  const answer = (await response.json().catch(() => undefined)) as (Answer & { error?: string }) | undefined;
  if (response.ok && answer) return answer;
  throw new Error(answer?.error ?? `The server's answer (HTTP ${response.status}) could not be read.`);
}
