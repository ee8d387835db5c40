import { fieldName, type Path } from '../job/manifest/manifest-error.ts';
import { RenderCrawlError } from '../model/errors.ts';

type Kind = 'invalid' | 'missing' | 'conflict' | 'full' | 'unavailable';

/** Why the service does not do what it was asked. The message is a sentence for the caller, and holds no secret. */
export class ServiceError extends Error {
  readonly kind: Kind;
  /** Such as `config.seeds[0].kind`. */
  readonly field: string | undefined;

  constructor(kind: Kind, message: string, field?: string) {
    super(message);
    this.kind = kind;
    this.field = field;
  }
}

/** `problem` finishes a sentence that starts with the field's name. */
export function invalid(path: Path, problem: string): ServiceError {
  const field = path.length > 0 ? fieldName(path) : undefined;
  return new ServiceError('invalid', `${field ?? 'The body'} ${problem}.`, field);
}

/** Whether its message is meant for the caller. Any other error is a bug, and only the server's log gets it. */
export function isExplained(error: unknown): error is ServiceError | RenderCrawlError {
  return error instanceof ServiceError || error instanceof RenderCrawlError;
}

export function found<Value>(value: Value | undefined, noun: string): Value {
  if (value === undefined) throw new ServiceError('missing', `There is no such ${noun}.`);
  return value;
}
