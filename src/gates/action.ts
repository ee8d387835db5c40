import { type Action, actionIn, wordsOf } from '../model/actions.ts';
import { FORGERY_TOKEN_NAME } from '../model/secret-names.ts';
import { percentDecoded } from '../model/url-parts.ts';
import type { Candidate } from './candidate.ts';

const SCRIPT_EXTENSION = /\.(?:php|aspx?|jsp|cgi|do|action|html?)$/i;
/** The value of these may be a command, or just choose a view. */
const DISPATCHING_PARAMETER = /^(?:action|aktion|accion|act|do|op|cmd|mode|task|route|r|title|_?method)$/i;
/** These never just choose a view. */
const ORDERING_PARAMETER = /^(?:action|aktion|accion|act|do|op|cmd|task)$/i;
/** A link carries one only if following it changes something. */
const FORGERY_TOKEN = new RegExp(`^(?:${FORGERY_TOKEN_NAME})$`, 'i');
/** The id of a record, and not a year. */
const RECORD = /^(?!20\d\d$)(?:\d+|[\da-f-]{20,})$/i;
/** In such a folder, a name like `delete-account` is more likely a subject than a command. */
const ARTICLE_FOLDER = /^(?:docs?|documentation|guides?|manual|reference|tutorials?|help|kb|blog|articles?)$/i;
/** In these collections, and after a date, what follows the number is a title: `/questions/7/remove-unused-imports`. */
const TITLED_RECORD =
  /\/(?:(?:question|post|topic|thread|discussion|product)s?|news|t\/[^/]+|20\d\d(?:\/\d\d)?)\/[^/]+$/;

// Commands whose verb alone says nothing. They are matched against words joined by hyphens.
const EMPTYING = 'clear|empty|flush|wipe';
const CONTAINERS = 'all|(?:cart|basket|wishlist|cache|session|queue|log|notification)s?|history|inbox|trash|spam';
const PHRASE = new RegExp(
  `^(?:(?:${EMPTYING})-(?:${CONTAINERS}|(?:all|my|selected)-[a-z]+)|` +
    'mark-?(?:all-?)?(?:[a-z]+-as-|as-?)?(?:(?:un)?(?:read|seen)|done|spam|completed?|paid))$',
);
const ON_CONTAINER = new RegExp(`/(?:(?:${CONTAINERS})/(${EMPTYING})|(?:cart|basket|wishlist)/(add)(?:/[^/]+)?)$`);

/** For signed-in crawls: `/logout`, `/Special:UserLogout`, `?route=konto/abmelden`. */
export function signOutGate(candidate: Candidate): string | undefined {
  const isSignOut = (name: string): boolean => isBare(actionIn(name), 'sign-out');
  const withoutSubject = (name: string): string => name.replace(/^(?:special:)?(?:do|user|customer|account|sso)?/i, '');
  return namesIn(candidate).some((name) => isSignOut(name) || isSignOut(withoutSubject(name)))
    ? 'a sign-out link'
    : undefined;
}

/** For signed-in crawls, where following a link can change the account. */
export function actionGate(candidate: Candidate): string | undefined {
  const names = namesIn(candidate);
  const isArticle = candidate.segments.slice(0, -1).some((segment) => ARTICLE_FOLDER.test(segment));
  const command =
    names.find((name) => isBare(actionIn(name), 'command')) ??
    candidate.parameters.flatMap(commandInParameter)[0] ??
    (isArticle ? undefined : (names.find(isShortCommand) ?? commandByPlace(candidate)));
  return command && `looks like an action (${command})`;
}

/**
 * Whether a link's label says that following it does something. A manual has links named "delete" too, and a tracker
 * has issues named "Remove unused imports", so the address has to fit the label.
 */
export function isLabelledAsAction(label: string, address: string): boolean {
  const action = actionIn(label.trim());
  if (!action) return false;
  if (action.kind === 'sign-out') return action.objectWords <= 1;
  const { pathname, search, searchParams, hash } = new URL(address);
  const namesRecord = [...searchParams.values()].some((value) => RECORD.test(value));
  if (action.kind === 'ambiguous') return action.objectWords === 0 && namesRecord;
  if (action.objectWords > 0) return action.objectWords <= 3 && search !== '' && !/[?&](?:p|t|title|q)=/.test(search);
  return search !== '' || `${pathname}/${hash}`.split('/').some((segment) => RECORD.test(segment));
}

/** The words by which a URL can tell a server what to do: `/logout.php`, `?logout=1`, `?route=account/logout`. */
function namesIn({ segments, parameters }: Candidate): string[] {
  const names = segments.map((segment) => percentDecoded(segment).replace(SCRIPT_EXTENSION, ''));
  for (const [name, value] of parameters)
    names.push(...(DISPATCHING_PARAMETER.test(name) ? value.split(/[./]/) : [name]));
  // What still has a dot is a file, such as `delete.svg`.
  return names.filter((name) => !name.includes('.'));
}

function commandInParameter([name, value]: [string, string]): string[] {
  if (FORGERY_TOKEN.test(name) || (isBare(actionIn(name), 'ambiguous') && RECORD.test(value))) return [name];
  const order = ORDERING_PARAMETER.test(name) ? actionIn(value) : undefined;
  return order?.kind === 'command' || isBare(order, 'ambiguous') ? [value] : [];
}

/** A verb and its object. A longer name is a page's title. */
function isShortCommand(name: string): boolean {
  const [action, words] = [actionIn(name), wordsOf(name)];
  const maxWords = ['all', 'my', 'selected'].includes(words[1] ?? '') ? 2 : 1;
  return (action?.kind === 'command' && action.objectWords <= maxWords) || PHRASE.test(words.join('-'));
}

function commandByPlace({ segments }: Candidate): string | undefined {
  const names = segments.map((segment) => wordsOf(percentDecoded(segment)).join('-'));
  const [record = '', last = ''] = [segments.at(-2), names.at(-1)];
  const action = RECORD.test(record) ? actionIn(last) : undefined;
  const isTitled = TITLED_RECORD.test(`/${names.slice(0, -1).join('/')}`);
  if (isBare(action, 'ambiguous') || (action?.kind === 'command' && action.objectWords <= 2 && !isTitled)) return last;
  return ON_CONTAINER.exec(`/${names.join('/')}`)
    ?.slice(1)
    .find(Boolean);
}

function isBare(action: Action | undefined, kind: Action['kind']): boolean {
  return action?.kind === kind && action.objectWords === 0;
}
