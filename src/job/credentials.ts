import { unescape } from 'node:querystring';
import type { Access } from '../model/job.ts';
import type { CheckedOptions } from './options.ts';

/** A user and a password in a seed count for that seed's origin only, and there they come before `basicAuth`. */
export function credentialsFor({ seeds, trustOrigins, headers, basicAuth }: CheckedOptions): Access['credentials'] {
  const shared = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  if (basicAuth !== undefined) shared.authorization = basic(basicAuth);

  const credentials: Access['credentials'] = {};
  if (Object.keys(shared).length > 0) {
    for (const origin of [...seeds.map((seed) => seed.origin), ...trustOrigins]) credentials[origin] = { ...shared };
  }
  for (const { origin, username, password } of seeds) {
    if (username === '' && password === '') continue;
    credentials[origin] = { ...credentials[origin], authorization: basic(unescape(`${username}:${password}`)) };
  }
  return credentials;
}

function basic(userAndPassword: string): string {
  return `Basic ${Buffer.from(userAndPassword).toString('base64')}`;
}
