import { apply, construct, defineProperty, getOwnPropertyDescriptor } from './natives.ts';

// Proxies keep a built-in's name, length, statics and `[native code]`, which feature detection looks at.

type Callable = (...args: unknown[]) => unknown;

/** Routes calls of `owner[name]` through `handler`. A method that this browser or context lacks is left alone. */
export function interceptCall<This, Args extends unknown[], Result>(
  owner: object | undefined,
  name: string,
  handler: (proceed: (args?: Args) => Result, self: This, args: Args) => Result,
): void {
  const methods = owner as Record<string, Callable | undefined> | undefined;
  const native = methods?.[name];
  if (!methods || !native) return;
  methods[name] = new Proxy(native, {
    apply: (_, self: This, args: Args) => handler((given = args) => apply(native, self, given) as Result, self, args),
  });
}

/** Routes `new window[name]()` through `handler`. */
export function interceptNew<Instance extends object, Args extends unknown[]>(
  name: string,
  handler: (proceed: (args?: Args) => Instance, args: Args) => Instance,
): void {
  const classes = window as unknown as Record<string, (new (...args: Args) => Instance) | undefined>;
  const native = classes[name];
  if (!native) return;
  const proxy = new Proxy(native, {
    construct: (_, args: Args, target) => handler((given = args) => construct(native, given, target) as Instance, args),
  });
  classes[name] = proxy;
  defineProperty(native.prototype, 'constructor', { value: proxy });
}

/** Calls `before` whenever the property is read (`get`) or written (`set`). */
export function interceptAccess<This>(
  prototype: This & object,
  name: string,
  access: 'get' | 'set',
  before: (self: This) => void,
): void {
  const native = getOwnPropertyDescriptor(prototype, name)?.[access];
  if (!native) return;
  defineProperty(prototype, name, {
    [access](this: This, ...args: unknown[]): unknown {
      before(this);
      return apply(native, this, args);
    },
  });
}

/** Calls `after` with each call of `owner[name]` that returns. */
export function afterCall<This, Result>(
  owner: object,
  name: string,
  after: (self: This, args: unknown[], result: Result) => void,
): void {
  interceptCall<This, unknown[], Result>(owner, name, (proceed, self, args) => {
    const result = proceed();
    after(self, args, result);
    return result;
  });
}

/** Calls `after` with each value that is read of the property. What it returns, if anything, stands in for the value. */
export function afterGet<This>(prototype: object, name: string, after: (self: This, value: unknown) => unknown): void {
  const descriptor: { get?: Callable } | undefined = getOwnPropertyDescriptor(prototype, name);
  const native = descriptor?.get;
  if (!native) return;
  defineProperty(prototype, name, {
    get(this: This): unknown {
      const value: unknown = apply(native, this, []);
      return after(this, value) ?? value;
    },
  });
}
