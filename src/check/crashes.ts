import type { PageError } from '../model/inspection.ts';
import { namesAnError } from './dead-ends.ts';
import { isEcho, isHydrationMismatch } from './page-errors.ts';
import type { Observation, Page } from './rule.ts';
import { stableMessage } from './stable.ts';

/** A screen that stands in for the content says no more than this. */
const MAX_SCREEN_CHARS = 250;
const MIN_QUOTED_CHARS = 12;
/** The errors that code throws by mistake, and not to report something. */
const BUG = /\b(?:Type|Reference|Range|Syntax)Error: (?!Failed to fetch)/;
/** In production React words every crash on the server alike, so only the page tells one from another. */
const SAYS_NOTHING = /An error occurred in the Server Components render/;

/** What a crash screen says, as a whole line. */
export const CRASH_PHRASES: string[] = [
  ...['internal error', 'internal server error', 'application error', 'something went wrong'],
  ...['an error occurred', 'an error has occurred', 'an unexpected error occurred', 'an unexpected error has occurred'],
  ...['etwas ist schiefgelaufen', 'ein fehler ist aufgetreten', 'interner serverfehler'],
  ...["une erreur s'est produite", 'une erreur est survenue', 'algo salió mal', 'se ha producido un error'],
  ...['algo deu errado', 'qualcosa è andato storto', 'er is iets misgegaan', 'coś poszło nie tak'],
  ...['что-то пошло не так', 'エラーが発生しました', '問題が発生しました', '出错了', '發生錯誤', '문제가 발생했습니다'],
];

/** Finds the errors that took a page down: those that nothing caught, and those that an error boundary did. */
export class Crashes {
  /** The errors of pages that show their content all the same. They explain no other page's screen. */
  readonly #survived = new Set<string>();

  constructor(pages: Iterable<Page>) {
    for (const page of pages) {
      const errors = [...page.inspection.exceptions, ...page.inspection.consoleErrors];
      if (errors.length === 0 || hasFailed(page)) continue;
      const lines = page.ownLines();
      if (isShort(lines)) continue;
      for (const error of errors) if (!isShown(error, lines)) this.#survived.add(identityOf(error));
    }
  }

  /** The page's `page-error`s. `explainsScreen`: one of them is why it is blank or shows an error screen. */
  of(page: Page): { observations: Observation[]; errors: PageError[]; explainsScreen: boolean } {
    const thrown = uncaught(page);
    const isFatal = (error: PageError): boolean => !this.#survived.has(identityOf(error));
    const caught = thrown.some(isFatal)
      ? undefined
      : logged(page).find((error) => isFatal(error) && wasCaught(error, page));
    const errors = caught ? [...thrown, caught] : thrown;
    const explainsScreen = errors.some(isFatal);
    const observations = errors.map((error) => observationOf(page.url, error));
    return {
      observations: explainsScreen ? observations : [...observations, ...screenOf(page)],
      errors,
      explainsScreen,
    };
  }
}

/** React throws for a hydration mismatch and then recovers, so that is left to `console-error`. */
function uncaught({ inspection }: Page): PageError[] {
  // HTML in place of a script does not parse, and `failed-request` says why.
  const isShell = ({ stack }: PageError): boolean =>
    inspection.requests.some(({ isHtml, type, url }) => isHtml && type === 'script' && url === stack[0]?.file);
  return inspection.exceptions.filter(
    (error) => !isHydrationMismatch(error) && !isEcho(error, inspection) && !isShell(error),
  );
}

/** Frameworks log what a boundary catches, and do not throw it. */
function logged({ inspection, outcome }: Page): PageError[] {
  if (outcome.kind === 'gone') return [];
  return inspection.consoleErrors.filter(
    (error) => error.isError && !isHydrationMismatch(error) && !isEcho(error, inspection),
  );
}

/** Whether the page shows that this error took the place of its content, or of a part. */
function wasCaught(error: PageError, page: Page): boolean {
  if (page.outcome.kind === 'failed') return hasFailed(page);
  const lines = page.ownLines();
  return (
    isShown(error, lines) ||
    (isShort(lines) && !page.asksForPassword && (BUG.test(error.message) || page.readsAsAnother))
  );
}

function isShown({ message }: PageError, lines: string[]): boolean {
  const quote = message.replace(/^.*?\w*Error: /s, '');
  return lines.some((line) => isCrashPhrase(line) || (quote.length >= MIN_QUOTED_CHARS && line.includes(quote)));
}

/** A page that says only that it has crashed, as one does that the server rendered. One about errors has more to say. */
function screenOf(page: Page): Observation[] {
  if (page.outcome.kind === 'gone' || page.outcome.kind === 'failed' || !page.mayBeShort || namesAnError(page.url))
    return [];
  const lines = page.ownLines();
  const opening = lines.slice(0, 2);
  const text = isShort(lines) ? opening.find(isCrashPhrase) : undefined;
  if (text === undefined) return [];
  return [
    { rule: 'page-error', url: page.url, message: `shows "${text}" in place of its content`, spotlight: { text } },
  ];
}

function isCrashPhrase(line: string): boolean {
  const words = line
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/^(?:oops|whoops|sorry|error|5\d\d)\P{L}+(?=\p{L})|[\s.!。！]+$/gu, '');
  return CRASH_PHRASES.includes(words);
}

function hasFailed({ outcome }: Page): boolean {
  return outcome.kind === 'failed' && (outcome.rule === 'error-screen' || outcome.rule === 'blank');
}

function isShort(lines: string[]): boolean {
  return lines.reduce((length, line) => length + line.length, 0) <= MAX_SCREEN_CHARS;
}

function identityOf({ message }: PageError): string {
  return stableMessage(message, []);
}

function observationOf(url: string, { message, stack }: PageError): Observation {
  const wording = /^(null|undefined|)$/.test(message) ? 'an exception or a rejection that gives no reason' : message;
  return { rule: 'page-error', url, message: wording, stack, knownByMessage: !SAYS_NOTHING.test(message) };
}
