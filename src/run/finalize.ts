import { capsHit, limitsHit } from '../crawl/shortfalls.ts';
import { unlessStopped } from '../crawl/stops.ts';
import { type Finalized, finalize } from '../finalize/finalize.ts';
import { foldersToProbe, type Probe } from '../finalize/soft-404.ts';
import type { Run } from './run.ts';

export interface FinalizedRun {
  final: Finalized;
  /** Absent if the time ran out before the 404 probes were answered. */
  probes?: Probe[];
  /** What kept the crawl from pages: the job's own caps, and the limits that no option lifts. */
  caps: string[];
  limits: string[];
}

/** Sends the 404 probes and finalizes the crawl. A lone page is kept whatever they show, unless `alwaysProbes`. */
export async function finalizeRun(run: Run, alwaysProbes: boolean): Promise<FinalizedRun> {
  const { job, frontier, scope, readings, digests, naming, stops, crawler, recorder, seeds } = run;
  const [{ pages }, { rules }] = [frontier, scope];
  const read = [...pages.values()].filter(({ text }) => text !== undefined);
  const folders = read.length > 1 || alwaysProbes ? foldersToProbe(read, rules.scopes) : [];
  const probes = await unlessStopped(stops.probes, run.probes.of(folders, stops.probes));
  stops.run.throwIfAborted();
  return {
    final: finalize({
      pages,
      readingOf: (key) => readings.get(key),
      blockHashesOf: (key) => readings.blockHashes(key),
      digests,
      probes: probes ?? [],
      rules,
      naming,
    }),
    probes,
    caps: capsHit(job, crawler.caps, frontier),
    limits: limitsHit(frontier, recorder.droppedLinks, seeds.unreachable),
  };
}
