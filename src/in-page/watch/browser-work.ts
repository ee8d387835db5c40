import { interceptCall } from '../intercept.ts';
import { listen } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

/** Tracks what the browser does off the main thread for a page: databases, files, compiling, crypto. */
export function watchBrowserWork(tracker: Tracker): void {
  const begin = (kind: 'database' | 'computation'): (() => void) => {
    if (kind === 'database') tracker.usedDatabase = true;
    return tracker.beginUnnamed(kind, () => tracker.idleTimeoutMs(), window);
  };

  function untilEvent(kind: 'database' | 'computation', target: EventTarget, events: string[]): void {
    const end = begin(kind);
    for (const event of events) listen(target, event, end, { once: true });
  }

  function untilSettled(kind: 'database' | 'computation', owner: object | undefined, names: string[]): void {
    for (const name of names) {
      interceptCall(owner, name, async (proceed: () => Promise<unknown>) => {
        const end = begin(kind);
        try {
          return await proceed();
        } finally {
          end();
        }
      });
    }
  }

  for (const name of ['open', 'deleteDatabase']) {
    interceptCall(IDBFactory.prototype, name, (proceed: () => IDBRequest) => {
      const request = proceed();
      untilEvent('database', request, ['success', 'error', 'blocked']);
      return request;
    });
  }
  interceptCall(IDBDatabase.prototype, 'transaction', (proceed: () => IDBTransaction) => {
    const transaction = proceed();
    untilEvent('database', transaction, ['complete', 'abort']);
    return transaction;
  });
  for (const name of ['readAsText', 'readAsArrayBuffer', 'readAsDataURL', 'readAsBinaryString']) {
    interceptCall(FileReader.prototype, name, (proceed, reader: FileReader) => {
      proceed();
      untilEvent('computation', reader, ['loadend']);
    });
  }
  interceptCall(Document.prototype, 'startViewTransition', (proceed: () => ViewTransition) => {
    const transition = proceed();
    const end = begin('computation');
    transition.updateCallbackDone.then(end, end);
    return transition;
  });

  // Some of these exist only in a secure context.
  const prototypeOf = (name: string): object | undefined =>
    (window as unknown as Record<string, { prototype: object } | undefined>)[name]?.prototype;
  untilSettled('database', prototypeOf('CacheStorage'), ['open', 'match', 'has', 'keys']);
  untilSettled('database', prototypeOf('Cache'), ['match', 'matchAll', 'put', 'add', 'addAll']);
  untilSettled('database', prototypeOf('StorageManager'), ['getDirectory', 'estimate']);
  untilSettled('computation', prototypeOf('SubtleCrypto'), [
    ...['digest', 'encrypt', 'decrypt', 'sign', 'verify'],
    ...['importKey', 'generateKey', 'deriveKey', 'deriveBits', 'unwrapKey'],
  ]);
  untilSettled('computation', WebAssembly, ['compile', 'instantiate', 'compileStreaming', 'instantiateStreaming']);
  untilSettled('computation', Blob.prototype, ['text', 'arrayBuffer', 'bytes']);
  untilSettled('computation', prototypeOf('Scheduler'), ['postTask', 'yield']);
  untilSettled('computation', HTMLImageElement.prototype, ['decode']);
  untilSettled('computation', window, ['createImageBitmap']);
}
