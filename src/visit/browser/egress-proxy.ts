import { isIP } from 'node:net';
import { RenderCrawlError } from '../../model/errors.ts';
import type { ProxySettings } from '../../model/job.ts';
import { unbracketed } from '../../model/url-parts.ts';
import type { VisitFailure } from '../../model/visit.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { PrivateAddressError, resolvePublic } from '../../net/public-only.ts';
import { startPublicSocks } from '../../net/public-socks.ts';

/** UDP would pass no proxy. Chrome and its headless shell name the WebRTC switch differently. */
const NO_UDP = [
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** Keeps a whole browser off private addresses, for `publicOnly`. */
export interface EgressProxy {
  /** To launch the browser with. */
  args: string[];
  close: () => void;
}

/**
 * The browser can resolve nothing, not even an IP address, but its proxies: ours, which checks each connection, and
 * the job's, which is pinned to the address that was checked here.
 */
export async function startEgressProxy(proxy: ProxySettings | undefined): Promise<EgressProxy> {
  const pins = await Promise.all([proxy?.http, proxy?.https].flatMap((url) => (url ? pin(new URL(url)) : [])));
  const { port, close } = await startPublicSocks();
  const rules = [`MAP 127.0.0.1:${port} 127.0.0.1`, ...pins, 'MAP * ~NOTFOUND'];
  return {
    args: [
      `--proxy-server=socks5://127.0.0.1:${port}`,
      '--proxy-bypass-list=<-loopback>',
      `--host-resolver-rules=${rules.join(',')}`,
      ...NO_UDP,
    ],
    close,
  };
}

/** Finds out why the egress proxy refused a connection: Chromium reports every cause as the same SOCKS error. */
export async function whyNotConnected(url: string): Promise<VisitFailure> {
  try {
    await resolvePublic(new URL(url).hostname);
    return { kind: 'failed', rule: 'network', reason: 'no connection could be made' };
  } catch (error) {
    const rule = error instanceof PrivateAddressError ? 'private-address' : 'network';
    return { kind: 'failed', rule, reason: describeNetworkError(error) };
  }
}

async function pin({ hostname }: URL): Promise<string> {
  try {
    // A URL's host may hold `,` and `*`, which mean something in a rule.
    if (!/^(?:[\w.-]+|\[[\da-f:]+\])$/.test(hostname)) throw new Error('not a host name');
    const answers = await resolvePublic(hostname);
    // The browser cannot fall back on another address, and many machines have no IPv6.
    const { address } = answers.find(({ family }) => family === 4) ?? answers[0];
    return `MAP ${unbracketed(hostname)} ${isIP(address) === 6 ? `[${address}]` : address}`;
  } catch (error) {
    throw new RenderCrawlError('usage', `The proxy cannot be used: ${describeNetworkError(error)}.`);
  }
}
