import { constants } from 'node:os';
import { STOP_SIGNALS, type StopSignal } from '../runtime/stop-signals.ts';

/** npm passes a signal on to its child, which has had it from the terminal already. */
const ECHO_MS = 200;

export class Interruption extends Error {
  readonly exitCode: number;

  constructor(signal: StopSignal, message: string) {
    super(message);
    this.exitCode = 128 + constants.signals[signal];
  }
}

/**
 * The first signal asks `work` to stop and waits for it to clean up. A second one ends the process at once, unless it
 * is SIGHUP: a closing terminal sends that more than once, and systemd sends it right after SIGTERM.
 */
export async function interruptible<Result>(
  message: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  let first: { signal: StopSignal; atMs: number } | undefined;

  const onSignal = (signal: StopSignal): void => {
    const interruption = new Interruption(signal, message);
    if (first === undefined) {
      first = { signal, atMs: performance.now() };
      controller.abort(interruption);
    } else if (signal !== 'SIGHUP' && (signal !== first.signal || performance.now() - first.atMs > ECHO_MS)) {
      process.exit(interruption.exitCode);
    }
  };

  for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  try {
    return await work(controller.signal);
  } catch (error) {
    // Ctrl-C reaches the browser too, so the work may fail in some other way first.
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    // After a signal the handlers stay, or its echo would kill the process before it has said why it stopped.
    if (first === undefined) for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
  }
}
