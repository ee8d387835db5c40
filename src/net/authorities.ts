import { readFileSync } from 'node:fs';
import tls from 'node:tls';

/** Where Debian, Fedora and SUSE keep the system's roots, and Alpine and macOS OpenSSL's. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

let context: tls.SecureContext | undefined;
let publicRoots: Set<string> | undefined;

/** Trusts Node's own roots, the system's, and those in `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`. */
export function trustedContext(): tls.SecureContext {
  return (context ??= tls.createSecureContext({ ca: [...tls.rootCertificates, ...furtherRoots()] }));
}

/** Whether a certificate, in DER, is one of the roots that come with Node, which every browser trusts too. */
export function isPublicRoot(certificate: Buffer): boolean {
  return isPublic(certificate.toString('base64'));
}

function isPublic(base64: string): boolean {
  publicRoots ??= new Set(tls.rootCertificates.map(bodyOf));
  return publicRoots.has(base64);
}

function furtherRoots(): string[] {
  const files = [process.env.NODE_EXTRA_CA_CERTS, process.env.SSL_CERT_FILE, ...SYSTEM_BUNDLES];
  // From 22.15 on, Node can also read the stores of Windows and macOS.
  const { getCACertificates } = tls as { getCACertificates?: (store: 'system') => string[] };
  const all = [...files.flatMap(certificatesIn), ...(getCACertificates?.('system') ?? [])];
  return [...new Set(all)].filter((pem) => !isPublic(bodyOf(pem)));
}

function certificatesIn(file: string | undefined): string[] {
  try {
    return (file && readFileSync(file, 'utf8').match(CERTIFICATE)) || [];
  } catch {
    return [];
  }
}

function bodyOf(pem: string): string {
  return pem.replace(/-----[^-]+-----|\s/g, '');
}
