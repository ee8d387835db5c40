import type { ScriptReport } from '../model/questions.ts';
import { scriptedFragments } from './inspect/scripted-fragments.ts';
import { spotlight } from './inspect/spotlight.ts';
import { findViolations } from './inspect/violations.ts';
import { realNow, runsScripts, toJson } from './natives.ts';
import { navigateInApp } from './navigate.ts';
import { observeScripts } from './observe/observe-scripts.ts';
import type { Agent, ReadOptions, Reply } from './protocol.ts';
import { readPage } from './read/read-page.ts';
import { TooLargeError } from './read/snapshot.ts';
import { writeStorage } from './storage.ts';
import type { Tracker } from './tracker.ts';

/** The rest of the time is for reading the page. */
const LAST_HOLD_SHARE = 0.75;

/** The page's end of the protocol. A capture runs as a coroutine: each call of the host gets its next reply. */
export function createAgent(tracker: Tracker): Agent {
  let caller: { resolve(json: string): void; reject(error: unknown): void } | undefined;
  let resumeReading: ((loaded: boolean) => void) | undefined;
  let reportScripts: (() => ScriptReport) | undefined;

  const nextReply = (): Promise<string> =>
    new Promise((resolve, reject) => {
      caller = { resolve, reject };
      if (tracker.size.hasTooManyNodes) reply({ kind: 'too-large' });
    });
  const reply = (message: Reply): void => caller?.resolve(toJson(message));
  const sync = (): Promise<boolean> =>
    new Promise((resolve) => {
      resumeReading = resolve;
      reply({ kind: 'sync', ready: tracker.ready, pressing: tracker.pressing, extraMs: tracker.extraMs });
    });

  tracker.size.onTooManyNodes = () => reply({ kind: 'too-large' });

  async function run(options: ReadOptions): Promise<void> {
    try {
      tracker.timeoutMs = options.timeoutMs;
      tracker.minWaitMs = options.minWaitMs;
      tracker.lastHoldAt = realNow() + LAST_HOLD_SHARE * options.remainingMs;
      tracker.ownOrigins = options.ownOrigins;
      tracker.work.know(options.background);
      if (options.navigateTo !== undefined) {
        tracker.restart();
        navigateInApp(options.navigateTo);
      }
      const reading = await readPage(tracker, sync, options);
      // A signed-in page may have renewed its token meanwhile.
      const state = (options.controls.isSignedIn ? undefined : tracker.stateBeforePresses) ?? tracker.state;
      // Scripts that did not run here may well change another page that has them.
      reply({ kind: 'done', ...reading, state, scripts: runsScripts ? reportScripts?.() : undefined });
    } catch (error) {
      if (error instanceof TooLargeError) reply({ kind: 'too-large' });
      else caller?.reject(error);
    }
  }

  // These are `async` so that the host gets native promises, whatever the page has done to `Promise`.
  return {
    async read(options) {
      const first = nextReply();
      if (!tracker.size.hasTooManyNodes) void run(options);
      return await first;
    },
    async resume(loaded, refusedWrites) {
      tracker.actions += refusedWrites;
      const next = nextReply();
      if (tracker.size.hasTooManyNodes) return await next;
      if (resumeReading) resumeReading(loaded);
      else reply({ kind: 'new-document' });
      return await next;
    },
    observeScripts() {
      // What a press sets off is judged by the control's kind.
      reportScripts = observeScripts(() => tracker.pressing === undefined);
    },
    spotlight,
    scriptedFragments,
    // axe waits for timers.
    findViolations: async () => (runsScripts ? await findViolations() : []),
    adopt: (root) => tracker.addShadowRoot(root as ShadowRoot),
    guardFrames: () => tracker.size.rewatch(),
    pending() {
      const keys = tracker.work.foreground.map((task) => (task.kind === 'load' ? 'the document to load' : task.key));
      return [...new Set(tracker.missingSelector === undefined ? keys : [tracker.missingSelector])];
    },
    retire(storage) {
      tracker.retired = true;
      tracker.clock.stop();
      if (storage) writeStorage(storage);
      return tracker.usedDatabase || tracker.usedWorker;
    },
  };
}
