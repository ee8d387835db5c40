import type { Observation, Page } from '../rule.ts';

export function mixedContent({ inspection }: Page): Observation[] {
  return inspection.insecureUrls.map((url) => ({
    rule: 'mixed-content',
    url,
    message: 'requested without TLS by an https page',
  }));
}
