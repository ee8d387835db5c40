import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const REQUEST = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -out -'.split(' ');
const CERTIFICATE = /-----BEGIN CERTIFICATE[^]*/;

/** A private certificate authority. `root` is its certificate, and `issue` gives a server's key and certificate. */
export function createAuthority() {
  const openssl = (...args: string[]): string =>
    execFileSync('openssl', [...REQUEST, ...args], { stdio: 'pipe' }).toString();
  const own = openssl('-subj', '/CN=Test authority');
  return {
    root: CERTIFICATE.exec(own)![0],
    issue(name = 'IP:127.0.0.1') {
      const folder = mkdtempSync(join(tmpdir(), 'render-crawl-test-'));
      writeFileSync(join(folder, 'ca.pem'), own);
      const extensions = ['-addext', `subjectAltName=${name}`, '-addext', 'basicConstraints=CA:FALSE'];
      const pem = openssl('-subj', '/CN=server', '-CA', join(folder, 'ca.pem'), ...extensions);
      rmSync(folder, { recursive: true });
      return { key: pem, cert: CERTIFICATE.exec(pem)![0] };
    },
  };
}
