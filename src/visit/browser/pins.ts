import { createHash, X509Certificate } from 'node:crypto';
import type { DetailedPeerCertificate } from 'node:tls';
import type { NetworkSettings } from '../../model/visit.ts';
import { isPublicRoot } from '../../net/authorities.ts';
import { Connections } from '../../net/connections.ts';

const HANDSHAKE_TIMEOUT_MS = 10_000;

/**
 * Makes the browser trust what Node trusts. Chromium cannot be given a root for one run, but it can be told to accept
 * certain keys. So Node verifies each origin's certificate, and the key of one that a private authority has signed is
 * pinned. The authority's own key is not: Chromium would accept any chain that merely lists it.
 */
export class Pins {
  /** As `--ignore-certificate-errors-spki-list` takes them. It only grows. */
  readonly hashes = new Set<string>();
  readonly #settings: NetworkSettings;
  readonly #checked = new Map<string, Promise<void>>();

  constructor(settings: NetworkSettings) {
    this.#settings = settings;
  }

  async cover(origins: string[]): Promise<void> {
    const secure = this.#settings.insecure ? [] : origins.filter((origin) => origin.startsWith('https:'));
    for (const origin of secure) if (!this.#checked.has(origin)) this.#checked.set(origin, this.#check(origin));
    await Promise.all(secure.flatMap((origin) => this.#checked.get(origin) ?? []));
  }

  async #check(origin: string): Promise<void> {
    const connections = new Connections(this.#settings);
    // If this fails, the browser meets the same fault and reports it.
    const leaf = await connections
      .check(new URL(origin), AbortSignal.timeout(HANDSHAKE_TIMEOUT_MS))
      .catch(() => undefined);
    await connections.close();
    if (!leaf?.raw || isPublicRoot(rootOf(leaf).raw)) return;
    const key = new X509Certificate(leaf.raw).publicKey.export({ type: 'spki', format: 'der' });
    this.hashes.add(createHash('sha256').update(key).digest('base64'));
  }
}

/** A root is its own issuer. */
function rootOf(certificate: DetailedPeerCertificate): DetailedPeerCertificate {
  const { issuerCertificate: issuer } = certificate;
  return issuer && issuer !== certificate ? rootOf(issuer) : certificate;
}
