import type { RunControls } from '../model/events.ts';
import { interruptible } from './interruption.ts';
import { ProgressDisplay, type Verbosity } from './progress-display.ts';

/** Runs `work` with its progress on stderr and with Ctrl-C as its signal. */
export async function supervise<Result>(
  view: Verbosity & { whenInterrupted: string },
  work: (controls: RunControls) => Promise<Result>,
): Promise<Result> {
  const display = new ProgressDisplay(process.stderr, view);
  try {
    return await interruptible(view.whenInterrupted, (signal) => {
      signal.addEventListener('abort', () => {
        display.show({ type: 'notice', level: 'info', message: 'Stopping; press Ctrl-C again to quit at once.' });
      });
      return work({ signal, onEvent: (event) => display.show(event) });
    });
  } finally {
    display.close();
  }
}
