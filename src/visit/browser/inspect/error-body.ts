import { parseJson } from '../../../model/parse-json.ts';

/** An answer that holds only an error is short. */
export const MAX_ERROR_BODY_BYTES = 8192;
const MAX_MESSAGE_CHARS = 200;

type Fields = Record<string, unknown>;

/** What went wrong, if JSON says so as JSON-RPC, GraphQL, JSend and their like do. */
export function errorIn(json: string): string | undefined {
  const body = parseJson(json);
  if (!isObject(body)) return undefined;
  const { error, errors, success, ok, status, message } = body;
  const [told] = [error, errors].flat().filter(saysSomething);
  const hasFailed = told !== undefined || success === false || ok === false || status === 'error';
  return hasFailed ? (wordingOf(told) ?? wordingOf(message) ?? json.slice(0, MAX_MESSAGE_CHARS)) : undefined;
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Many APIs send the field with every answer, as `null`, `0` or `{ "code": 0, "message": "" }`. */
function saysSomething(value: unknown): boolean {
  return isObject(value)
    ? value.code !== 0 && Object.values(value).some(Boolean)
    : value === true || (typeof value === 'string' && value !== '');
}

function wordingOf(value: unknown): string | undefined {
  const text = isObject(value) ? value.message : value;
  return typeof text === 'string' && text !== '' ? text.slice(0, MAX_MESSAGE_CHARS).toWellFormed() : undefined;
}
