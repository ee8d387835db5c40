export type RefusalKind = 'invalid' | 'missing' | 'conflict' | 'full' | 'unavailable';

/** Why the service does not do what it was asked. The message is a sentence for the caller, and holds no secret. */
export class Refusal extends Error {
  readonly kind: RefusalKind;
  /** Such as `config.seeds[0].kind`. */
  readonly field: string | undefined;

  constructor(kind: RefusalKind, message: string, field?: string) {
    super(message);
    this.kind = kind;
    this.field = field;
  }
}

/** `complaint` finishes a sentence that starts with the field's name. */
export function invalid(path: readonly PropertyKey[], complaint: string): Refusal {
  const field = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  const name = field.replace(/^\./, '');
  return new Refusal('invalid', `${name || 'The body'} ${complaint}.`, name || undefined);
}

export function found<Value>(value: Value | undefined, noun: string): Value {
  if (value === undefined) throw new Refusal('missing', `There is no such ${noun}.`);
  return value;
}
