import type { Finding } from '../../src/model/finding.ts';

export function finding(parts: Partial<Finding> = {}): Finding {
  return {
    rule: 'broken-link',
    severity: 'error',
    url: 'https://site.test/gone',
    message: 'HTTP 404 Not Found',
    foundOn: ['https://site.test/'],
    foundOnCount: 1,
    trail: ['https://site.test/', 'https://site.test/gone'],
    subject: '/gone',
    ...parts,
  };
}
