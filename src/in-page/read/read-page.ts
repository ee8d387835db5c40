import type { Unread } from '../../model/controls.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { realNow, runsScripts } from '../natives.ts';
import type { CaptureResult, ReadOptions } from '../protocol.ts';
import type { Tracker } from '../tracker.ts';
import { Checkpoint } from './checkpoint.ts';
import { MenuOpener } from './menus.ts';
import { PageDriver } from './page-driver.ts';
import { Presser } from './presser.ts';
import { scrollThrough } from './scroll.ts';
import { type Sync, settle } from './settle.ts';
import { shownText } from './shown-text.ts';
import { TooLargeError, takeSnapshot } from './snapshot.ts';
import { Trials } from './trials.ts';
import { Unfolder } from './unfold.ts';

/** How long a blank page with nothing pending gets, in case it waits for something that we do not track. */
const BLANK_GRACE_MS = 1500;
/** A page whose content is still missing has nothing to lose to a far timer. */
const BLANK_HORIZON_MS = 20_000;
/** Scrolls and presses may take this many times the page's timeout. A check does not need every word, and holds up a deploy. */
const MAX_TIMEOUTS = { crawl: 10, check: 0.5 };
const ANNOTATIONS = '[class*=annotation][tabindex]';

/** Waits until the page is done, then scrolls and unfolds it. The deadline itself is the host's. */
export async function readPage(tracker: Tracker, sync: Sync, options: ReadOptions): Promise<CaptureResult> {
  const startedAt = realNow();
  const offsetMs = tracker.clock.offsetMs;
  const checkpoint = new Checkpoint(tracker);

  const { snapshot, isBlank } = runsScripts
    ? await awaitContent(tracker, sync, checkpoint, options, startedAt + 0.9 * options.remainingMs)
    : await awaitMarkup(tracker, sync, options);
  checkpoint.close();
  tracker.ready = true;
  const skippedMs = tracker.clock.offsetMs - offsetMs;
  if (options.inspects) await sync();

  const budgetMs = options.timeoutMs * (options.inspects ? MAX_TIMEOUTS.check : MAX_TIMEOUTS.crawl);
  const driver = new PageDriver(tracker, sync, snapshot.root, startedAt + options.remainingMs, budgetMs);
  const presser = new Presser(driver);
  const trials = new Trials(options.controls);
  let wasCutShort = false;
  let controls = 0;
  if (runsScripts && !checkpoint.overrules) {
    await scrollThrough(driver);
    // The text of a code annotation is in the DOM only during a hover, or after `beforeprint`.
    if (document.querySelector(ANNOTATIONS)) await driver.press('print', () => dispatchEvent(new Event('beforeprint')));
    driver.gather();
    controls = presser.controls.length;
    wasCutShort = !(await new Unfolder(driver, presser, trials).run());
    // Each route that is left would load this same page, and spend the same budget on it again.
    if (driver.exhausted && !presser.mayPress()) driver.unlinkAlike();
    snapshot.root = driver.result();
    await new MenuOpener(presser, trials).run();
    if (presser.reports.some(({ effect, links }) => effect === 'added' || links > 0)) controls = 0;
  }

  const { work } = tracker;
  return {
    snapshot,
    isBlank,
    wait: { awaited: work.awaited, skippedMs, open: [...new Set(work.open.map((task) => task.key))] },
    background: [...work.learned],
    gaveText: tracker.requestsThatGaveText(),
    routes: [...tracker.routes],
    presses: presser.reports,
    lessons: trials.lessons,
    wasCutShort,
    unread: unreadOf(tracker, { partly: driver.exhausted ?? (trials.hasAvoidedHang ? 'hang' : undefined), controls }),
    errors: tracker.errors,
    disturbed: tracker.pressing !== undefined || tracker.departures > 0 || checkpoint.overrules,
    hasReadStandIn: tracker.hasReadStandIn,
    usedWorker: tracker.usedWorker,
    hasRouter: tracker.hasRouter,
  };
}

function unreadOf(tracker: Tracker, { partly, controls }: Unread): Unread | undefined {
  const frames = foreignFrames(tracker);
  if (!partly && !controls && frames.length === 0) return undefined;
  return { partly, controls: controls || undefined, frames: frames.length > 0 ? frames : undefined };
}

/** The origins of the frames that a visitor sees and that a crawl leaves empty. */
function foreignFrames(tracker: Tracker): string[] {
  const frames = tracker.liveRoots().flatMap((root) => [...root.querySelectorAll<HTMLIFrameElement>('iframe, frame')]);
  const shown = frames.filter(
    ({ src, contentDocument, offsetHeight }) => src.startsWith('http') && !contentDocument && offsetHeight > 1,
  );
  return [...new Set(shown.map(({ src }) => new URL(src).origin))];
}

/** A page that runs no scripts is done once it is parsed and has its styles and frames. The host does the waiting. */
async function awaitMarkup(
  tracker: Tracker,
  sync: Sync,
  { waitFor }: ReadOptions,
): Promise<{ snapshot: Snapshot; isBlank: boolean }> {
  for (let isDone = false; !isDone; ) {
    const wasParsed = document.readyState !== 'loading';
    isDone = !(await sync()) && wasParsed;
  }
  // Nothing can add the element now, so the host's deadline fails the page, as it does any that lacks it.
  if (isStillAwaited(tracker, waitFor)) await new Promise(() => {});
  tracker.size.noteParsed(document);
  if (tracker.size.hasTooManyNodes) throw new TooLargeError();
  const root = takeSnapshot(tracker);
  return { snapshot: { url: location.href, root }, isBlank: shownText(root).isBlank };
}

/** Settles the page. While it looks unfinished, background work and far timers get their chance too. */
async function awaitContent(
  tracker: Tracker,
  sync: Sync,
  checkpoint: Checkpoint,
  { waitFor }: ReadOptions,
  givesUpAt: number,
): Promise<{ snapshot: Snapshot; isBlank: boolean }> {
  const { work, clock, text } = tracker;
  let graceEndsAt: number | undefined;

  for (;;) {
    await settle(tracker, sync);
    const isAwaited = isStillAwaited(tracker, waitFor);
    const snapshot = checkpoint.read();
    const { isBlank, hasPlaceholder } = shownText(snapshot.root);
    const requests = work.open.filter((task) => task.kind === 'request');

    if ((isBlank || isAwaited) && graceEndsAt === undefined) {
      graceEndsAt = realNow() + BLANK_GRACE_MS;
      clock.extend(BLANK_HORIZON_MS);
      continue;
    }
    let until = 0;
    if (isAwaited) until = Number.POSITIVE_INFINITY;
    else if (isBlank) until = work.open.length > 0 ? givesUpAt : Math.min(givesUpAt, graceEndsAt ?? 0);
    else if (hasPlaceholder && requests.some((task) => !task.background && work.learned.has(task.key)))
      until = givesUpAt;
    if (realNow() >= until) return { snapshot, isBlank };

    const { mutations } = text.counts;
    const open = work.open.length;
    while (realNow() < until && text.counts.mutations === mutations && work.open.length === open) {
      await work.change(until - realNow());
    }
  }
}

/** Whether nothing matches `--wait-for` yet. The tracker keeps the selector, for the message of a time-out. */
function isStillAwaited(tracker: Tracker, waitFor: string | undefined): boolean {
  const isMissing = waitFor !== undefined && !tracker.liveRoots().some((root) => root.querySelector(waitFor));
  tracker.missingSelector = isMissing ? waitFor : undefined;
  return isMissing;
}
