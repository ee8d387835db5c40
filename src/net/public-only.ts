import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { unbracketed } from '../model/url-parts.ts';
import { isPublicAddress } from './public-address.ts';

/** The message does not say what a name resolves to, which would map the network for whoever wrote the job. */
export class PrivateAddressError extends Error {
  constructor(host: string) {
    super(`${host} is not a public address, and this job may reach only public ones`);
  }
}

/** The public ones among a host's addresses. An IPv6 address may be in brackets. */
export async function resolvePublic(hostname: string): Promise<[LookupAddress, ...LookupAddress[]]> {
  const host = unbracketed(hostname);
  const family = isIP(host);
  const answers = family ? [{ address: host, family }] : await lookup(host, { all: true });
  const [first, ...others] = answers.filter(({ address }) => isPublicAddress(address));
  if (!first) throw new PrivateAddressError(host);
  return [first, ...others];
}

/** The socket connects to the addresses that were checked, which defeats DNS rebinding. */
const lookupPublic: LookupFunction = (hostname, { all }, callback) => {
  resolvePublic(hostname).then(
    (answers) => (all ? callback(null, answers) : callback(null, answers[0].address, answers[0].family)),
    (error: Error) => callback(error, ''),
  );
};

/** Options that keep a socket, request or agent for this host off all but public addresses. */
export function publicOnlyOptions(hostname: string): { lookup: LookupFunction } {
  const host = unbracketed(hostname);
  // Node looks up only names.
  if (isIP(host) && !isPublicAddress(host)) throw new PrivateAddressError(host);
  return { lookup: lookupPublic };
}
