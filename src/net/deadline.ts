export class DeadlineError extends Error {}

/**
 * Runs `work` with a signal that aborts on `signal` or after `timeoutMs`, and throws `DeadlineError` for the latter.
 * Not `AbortSignal.any`: on Node 20 that leaks an entry in a long-lived signal for every call.
 */
export async function withDeadline<T>(
  timeoutMs: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const deadline = new AbortController();
  const abort = (): void => deadline.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal.addEventListener('abort', abort);
  try {
    return await work(deadline.signal);
  } catch (error) {
    signal.throwIfAborted();
    throw deadline.signal.aborted ? new DeadlineError('timed out waiting for the server') : error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}

/** Rejects as soon as `signal` aborts, for `work` that does not end by itself then. */
export function unlessAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    void work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}
