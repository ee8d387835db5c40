import { setTimeout as sleep } from 'node:timers/promises';
import { PROBE_SEGMENT } from '../finalize/soft-404.ts';
import type { Visit, Visitor, VisitRequest } from '../model/visit.ts';
import { recurring, symptomsOf } from './symptoms.ts';

const PAUSE_MS = 400;

/**
 * Loads a page once more when something went wrong on it, and keeps only the faults that both loads had.
 * A fault that has been confirmed needs no second load on the other pages that have it.
 * Server errors, time-outs and blank pages are left to the crawl, which tries those again itself.
 */
export function withSecondTry(visitor: Visitor, slowPageMs: number): Visitor {
  const confirmed = new Set<string>();

  function isSuspect(visit: Visit): boolean {
    if (visit.kind !== 'loaded' || !visit.inspection) return false;
    const { inspection } = visit;
    return inspection.waitedMs > slowPageMs || symptomsOf(inspection).some((symptom) => !confirmed.has(symptom));
  }

  async function visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    const again = async (path = request.path): Promise<Visit> => {
      await sleep(PAUSE_MS, undefined, { signal });
      return visitor.visit({ ...request, path }, signal);
    };
    let first = await visitor.visit(request, signal);
    if (request.path === 'plain' || request.spotlights || request.url.endsWith(PROBE_SEGMENT)) return first;
    // A dead link that is dead to a plain request too needs no second load. A session stays in its browser.
    const isDead = (answer: Visit): boolean => answer.kind === 'answered' && [404, 410].includes(answer.status);
    if (isDead(first) && !request.captureSession && isDead(await again('plain'))) return first;
    if (isClientError(first)) first = await again();
    if (!isSuspect(first) || first.kind !== 'loaded' || !first.inspection) return first;

    const second = await again();
    if (second.kind !== 'loaded' || !second.inspection) return second;
    const inspection = recurring(first.inspection, second.inspection, confirmed);
    for (const symptom of symptomsOf(inspection)) confirmed.add(symptom);
    return { ...second, inspection };
  }

  return { visit, capacity: visitor.capacity, close: () => visitor.close() };
}

function isClientError(visit: Visit): boolean {
  if (visit.kind === 'failed') return visit.rule === 'redirect-loop';
  return visit.kind === 'answered' && visit.status >= 400 && visit.status < 500 && ![408, 429].includes(visit.status);
}
