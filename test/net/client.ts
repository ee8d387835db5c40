import { execFileSync } from 'node:child_process';
import { createServer } from 'node:https';
import { onTestFinished } from 'vitest';
import type { NetworkSettings } from '../../src/model/visit.ts';
import { Fetcher } from '../../src/net/fetcher.ts';
import type { HttpResponse } from '../../src/net/http-response.ts';
import { listen } from '../support/ports.ts';

export function openClient(settings: Partial<NetworkSettings> = {}): Fetcher {
  const client = new Fetcher({ userAgent: 'tester', insecure: false, credentials: {}, ...settings });
  onTestFinished(() => client.close());
  return client;
}

export function get(client: Fetcher, url: string, headers?: Record<string, string>): Promise<HttpResponse> {
  return client.fetch(url, { signal: new AbortController().signal, headers });
}

export async function getText(client: Fetcher, url: string, limitBytes = 1000): Promise<string> {
  const response = await get(client, url);
  return Buffer.from(await response.bytes(limitBytes)).toString();
}

/** Answers everything with this body, under a self-signed certificate. Returns its origin. */
export async function serveTls(body = 'secure'): Promise<string> {
  const command = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -';
  const pem = execFileSync('openssl', command.split(' '), { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, (_req, res) => res.end(body));
  onTestFinished(() => server.close().closeAllConnections());
  return `https://127.0.0.1:${await listen(server)}`;
}
