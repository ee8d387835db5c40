import { isInArticleFolder } from './article.ts';
import type { Candidate } from './candidate.ts';
import { commandsOf } from './commands.ts';

const VERBS =
  'delete|destroy|remove|purge|reset|revoke|cancel|terminate|deactivate|disable|' +
  'disconnect|unlink|unpublish|unsubscribe|unfollow|approve|reject|impersonate|toggle';

const VERB = new RegExp(`^(?:${VERBS}|add[-_]to[-_]cart)$`, 'i');
const VERB_AND_OBJECT = new RegExp(`^(?:${VERBS})(?:[-_][a-z]+|[A-Z][a-z]+)$`);
/** These also name pages, such as a blog's archive. After a record's id they are commands. */
const VERB_ON_RECORD =
  /\/(?!20\d\d\/)(?:\d+|[\da-f-]{20,})\/((?:un)?(?:archive|ban|suspend)|publish|restore|refund|resend|accept|decline)\/?$/i;
/** A link carries a token against forgery only if following it changes something. */
const FORGERY_TOKEN = /^(?:_wpnonce|_?csrf(?:[-_]?token)?|authenticity_token|sesskey)$/i;

/** For signed-in crawls, where following a link can change the account. */
export function actionGate(candidate: Candidate): string | undefined {
  const mayBeArticle = isInArticleFolder(candidate.segments);
  const onRecord = mayBeArticle ? undefined : VERB_ON_RECORD.exec(`/${candidate.segments.join('/')}`)?.[1];
  const command =
    onRecord ??
    commandsOf(candidate).find(
      (word) => VERB.test(word) || FORGERY_TOKEN.test(word) || (!mayBeArticle && VERB_AND_OBJECT.test(word)),
    );
  return command && `looks like an action (${command})`;
}
