import { escapeRegExp } from '../../model/escape-regexp.ts';
import { afterCall, interceptNew } from '../intercept.ts';
import type { QuestionLog } from './question-log.ts';

/** Methods that search a string, with what stands before and after the text that they look for. */
const SEARCHES: Record<string, [before: string, after: string]> = {
  ...Object.fromEntries('includes indexOf lastIndexOf replace replaceAll'.split(' ').map((name) => [name, ['', '']])),
  startsWith: ['^', ''],
  endsWith: ['', '$'],
};
const CONVERSIONS = 'trim trimStart trimEnd toLowerCase toUpperCase toLocaleLowerCase normalize'.split(' ');
const CUTS = 'slice substring substr charAt at'.split(' ');
/** Functions whose result may depend on every character of their argument. */
const PARSERS: [owner: object, names: string][] = [
  [JSON, 'parse'],
  [Date, 'parse'],
  [Number, 'parseInt parseFloat'],
  [window, 'parseInt parseFloat atob'],
];

/** Reports what scripts do with strings. `===` and a look-up by key cannot be seen, but need the value in the code. */
export function watchStringUses(log: QuestionLog): void {
  // One answer that is sought in another, as the address is among a menu's links, is no pattern for other pages.
  const literal = (sought: unknown, before = '', after = ''): string =>
    typeof sought !== 'string' || log.isAnswer(sought) ? '' : before + escapeRegExp(sought) + after;

  for (const [name, [before, after]] of Object.entries(SEARCHES)) {
    afterCall(String.prototype, name, (text, [sought], result) =>
      log.used(text, undefined, result, () => literal(sought, before, after)),
    );
  }
  afterCall(String.prototype, 'split', (text, [sought], pieces) =>
    log.used(text, 'cut', pieces, () => literal(sought)),
  );
  // Every method that takes a regular expression calls this one.
  afterCall(RegExp.prototype, 'exec', (pattern: RegExp, [text], match) =>
    log.used(text, undefined, match, () => pattern),
  );

  for (const name of CONVERSIONS)
    afterCall(String.prototype, name, (text, _args, result) => log.used(text, undefined, result));
  for (const name of ['decodeURI', 'decodeURIComponent'])
    afterCall(window, name, (_self, [text], result) => log.used(text, undefined, result));
  for (const name of CUTS) afterCall(String.prototype, name, (text, _args, piece) => log.used(text, 'cut', piece));

  for (const name of ['charCodeAt', 'codePointAt', 'localeCompare'])
    afterCall(String.prototype, name, (text) => log.used(text, 'parsed', undefined));
  for (const [owner, names] of PARSERS) {
    for (const name of names.split(' ')) afterCall(owner, name, (_self, [text]) => log.used(text, 'parsed', undefined));
  }
  interceptNew<Date, unknown[]>('Date', (proceed, [text]) => {
    log.used(text, 'parsed', undefined);
    return proceed();
  });
}
