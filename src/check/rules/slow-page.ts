import type { Observation, Page, PageStandards } from '../rule.ts';

/** Goes by the server's time alone, since the rest depends on the machine that runs the check. */
export function slowPage(
  { url, outcome, inspection: { waitedMs } }: Page,
  { slowPageMs }: PageStandards,
): Observation[] {
  if (waitedMs <= slowPageMs || outcome.kind === 'gone' || outcome.kind === 'failed') return [];
  return [{ rule: 'slow-page', url, message: `waited ${(waitedMs / 1000).toFixed(1)}s for the server` }];
}
