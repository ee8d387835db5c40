import { HORIZON_MS } from '../clock.ts';
import { idleTurn, realFrame } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

/** Animations and observers can set each other off for ever. */
const MAX_FRAMES = 30;

/** Resolves once the host has no script, style or frame loading, and says whether one arrived meanwhile. */
export type Sync = () => Promise<boolean>;

/** Resolves when nothing is left that could still change the page. */
export async function settle(tracker: Tracker, sync: Sync, maxFrames: number = MAX_FRAMES): Promise<void> {
  const { clock, work, text } = tracker;
  let frames = 0;
  let additionsAtFrame = text.counts.additions;

  for (;;) {
    await quiet(tracker, sync);

    // New text may have moved what an observer watches.
    const mayHaveMoved = tracker.observed.size > 0 && text.counts.additions !== additionsAtFrame;
    if (frames < maxFrames && (finishAnimations(tracker) || tracker.needsFrame || mayHaveMoved)) {
      frames += 1;
      tracker.needsFrame = false;
      additionsAtFrame = text.counts.additions;
      await realFrame();
      continue;
    }

    let timer = clock.next();
    if (!timer) return;
    // The rounds of a timer loop that starts no work run without a `sync` with the host.
    for (const { activity } = work; timer && work.activity === activity; timer = clock.next()) {
      const wasIdling = clock.isIdling(timer);
      clock.runEarly(timer);
      if (!wasIdling) break;
      await idleTurn();
    }
  }
}

/** Like `settle`, but only for the page's own timers and requests: it neither asks the host nor waits for a frame. */
export function settleScripts(tracker: Tracker): Promise<void> {
  return settle(tracker, async () => false, 0);
}

/** Resolves when only timers, animations and background work are left. */
async function quiet({ work }: Tracker, sync: Sync): Promise<void> {
  for (;;) {
    await work.drained();
    await idleTurn();
    if (work.foreground.length > 0) continue;
    const { activity } = work;
    const loaded = await sync();
    if (!loaded && work.activity === activity) return;
  }
}

/** Jumps to the end of every transition that would soon reach it. Says whether there was one. */
function finishAnimations(tracker: Tracker): boolean {
  let finished = false;
  for (const root of tracker.liveRoots()) {
    for (const animation of root.getAnimations()) {
      const endTime = animation.effect?.getComputedTiming().endTime;
      const isNear = typeof endTime === 'number' && endTime <= HORIZON_MS;
      if (!isNear || animation.playState !== 'running' || animation.playbackRate === 0) continue;
      animation.finish();
      finished = true;
    }
  }
  if (finished) tracker.work.stir('animation');
  return finished;
}
