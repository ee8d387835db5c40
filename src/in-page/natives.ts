/** Built-ins as they were before any script of the page ran. Pages replace them, and so do we. */

export const { apply, construct } = Reflect;
export const { defineProperty, getOwnPropertyDescriptor } = Object;
export const setTimeout: typeof window.setTimeout = window.setTimeout.bind(window);
export const clearTimeout: typeof window.clearTimeout = window.clearTimeout.bind(window);
export const getComputedStyle: typeof window.getComputedStyle = window.getComputedStyle.bind(window);
export const reportError: typeof window.reportError = window.reportError.bind(window);
export const realNow: () => number = performance.now.bind(performance);
export const requestFrame: typeof window.requestAnimationFrame = window.requestAnimationFrame.bind(window);

const postTask = scheduler.postTask.bind(scheduler);
const stringify = JSON.stringify;

/** A method or getter as a plain function. `<input name="childNodes">` in a form cannot shadow it either. */
export function uncurry<This, Args extends unknown[], Result>(
  prototype: object,
  name: string,
): (self: This, ...args: Args) => Result {
  const descriptor: { get?: unknown; value?: unknown } | undefined = getOwnPropertyDescriptor(prototype, name);
  const native = (descriptor?.get ?? descriptor?.value) as (...args: Args) => Result;
  return Function.prototype.call.bind(native) as (self: This, ...args: Args) => Result;
}

export const nodeType = uncurry<Node, [], number>(Node.prototype, 'nodeType');
export const documentElement = uncurry<Document, [], Element | null>(Document.prototype, 'documentElement');
export const functionSource = uncurry<unknown, [], string>(Function.prototype, 'toString');
export const listen = uncurry<EventTarget, [string, (event: never) => void, AddEventListenerOptions?], void>(
  EventTarget.prototype,
  'addEventListener',
);

/**
 * False in a document that is sandboxed without `allow-scripts`. The host's calls and their promises still run there,
 * but no timer, listener or observer does, so nothing may wait for one.
 */
export const runsScripts: boolean = callsListeners();

function callsListeners(): boolean {
  let wasCalled = false;
  const target = new EventTarget();
  listen(target, 'probe', () => (wasCalled = true));
  target.dispatchEvent(new Event('probe'));
  return wasCalled;
}

/** Runs after the current task and its microtasks. */
export function afterTask(callback: () => void): void {
  void postTask(callback, { priority: 'user-blocking' });
}

/** Resolves once the page has no other task ready. The timer covers a page that always has one. */
export function idleTurn(): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 100);
    void postTask(
      () => {
        clearTimeout(timer);
        resolve();
      },
      { priority: 'background' },
    );
  });
}

/** Resolves after the browser has really drawn a frame, which is when observers and animation events fire. */
export function realFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestFrame(() => afterTask(resolve));
  });
}

/** `JSON.stringify`, also where a library has given every array or object a `toJSON`. */
export function toJson(value: unknown): string {
  const hooks = [Array.prototype, Object.prototype].map((owner) => {
    const hook = getOwnPropertyDescriptor(owner, 'toJSON');
    if (hook) delete (owner as { toJSON?: unknown }).toJSON;
    return { owner, hook };
  });
  const json = stringify(value);
  for (const { owner, hook } of hooks) if (hook) defineProperty(owner, 'toJSON', hook);
  return json;
}
