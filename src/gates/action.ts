import { isInArticleFolder } from './article-folder.ts';
import type { Candidate } from './candidate.ts';
import { commandsOf } from './commands.ts';

/** No page is named so. */
const VERBS =
  'delete|destroy|remove|purge|reset|revoke|cancel|terminate|deactivate|disable|' +
  'disconnect|unlink|unpublish|unsubscribe|unfollow|approve|reject|impersonate|toggle';
/** These also name pages, such as a blog's archive or a mailbox's trash. It takes their place to make them commands. */
const AMBIGUOUS_VERBS =
  '(?:un)?(?:archive|ban|suspend|trash)|publish|restore|refund|resend|accept|decline|' +
  'clear|empty|flush|wipe|close|reopen|activate|enable|duplicate|dismiss|retry|restart';
const EMPTYING = 'clear|empty|flush|wipe';
const CONTAINERS = 'all|(?:cart|basket|wishlist|cache|session|queue|log|notification)s?|history|inbox|trash|spam';

const VERB = new RegExp(`^(?:${VERBS}|add[-_]to[-_]cart)$`, 'i');
const VERB_AND_OBJECT = new RegExp(`^(?:${VERBS})(?:[-_][a-z]+|[A-Z][a-z]+)$`);
/** A link carries a token against forgery only if following it changes something. */
const FORGERY_TOKEN = /^(?:_wpnonce|_?csrf(?:[-_]?token)?|authenticity_token|sesskey)$/i;

// The rest are matched against `kebabCase`. A phrase has three words at most, since a longer one is a page's title.
const PHRASE = new RegExp(
  `^(?:(?:${VERBS}|${EMPTYING})-(?:all|my|selected)-[a-z]+|(?:${EMPTYING})-(?:${CONTAINERS})|` +
    'mark-?(?:all-?)?(?:[a-z]+-as-|as-?)?(?:(?:un)?(?:read|seen)|done|spam|completed?|paid))$',
);
const ON_CONTAINER = new RegExp(`/(?:(?:${CONTAINERS})/(${EMPTYING})|(?:cart|basket|wishlist)/(add)(?:/[^/]+)?)$`);
const RECORD = String.raw`/(?!20\d\d/)(?:\d+|[\da-f-]{20,})`;
const ON_RECORD = new RegExp(`${RECORD}/(${AMBIGUOUS_VERBS})$`);
/** In these collections, and after a date, what follows the number is a title: `/questions/7/remove-unused-imports`. */
const TITLED = String.raw`(?:question|post|topic|thread|discussion|product)s?|news|t/[^/]+|20\d\d(?:/\d\d)?`;
const PHRASE_ON_RECORD = new RegExp(`(?<!/(?:${TITLED}))${RECORD}/((?:${VERBS})(?:-[a-z]+){2})$`);
/** Unlike `mode` or `route`, these never just choose a view. */
const ORDERING_PARAMETER = /^(?:action|act|do|op|cmd|task)$/i;
const ORDER = new RegExp(`^(?:(?:${VERBS})(?:-[a-z]+)+|${AMBIGUOUS_VERBS}|spam)$`);

/** For signed-in crawls, where following a link can change the account. */
export function actionGate(candidate: Candidate): string | undefined {
  const commands = commandsOf(candidate);
  const command =
    commands.find((word) => VERB.test(word)) ??
    candidate.parameters.find(([name]) => FORGERY_TOKEN.test(name))?.[0] ??
    candidate.parameters.find(([name, value]) => ORDERING_PARAMETER.test(name) && ORDER.test(kebabCase(value)))?.[1] ??
    (isInArticleFolder(candidate.segments) ? undefined : (commands.find(isPhrase) ?? commandByPlace(candidate)));
  return command && `looks like an action (${command})`;
}

function isPhrase(word: string): boolean {
  return VERB_AND_OBJECT.test(word) || PHRASE.test(kebabCase(word));
}

function commandByPlace({ segments }: Candidate): string | undefined {
  const path = kebabCase(`/${segments.join('/')}`);
  return [ON_RECORD, PHRASE_ON_RECORD, ON_CONTAINER]
    .flatMap((pattern) => pattern.exec(path)?.slice(1) ?? [])
    .find(Boolean);
}

function kebabCase(word: string): string {
  return word.replace(/_|(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
}
