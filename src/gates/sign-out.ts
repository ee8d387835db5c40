import { isInArticleFolder } from './article-folder.ts';
import type { Gate } from './candidate.ts';
import { commandsOf } from './commands.ts';

const SIGN_OUT = /^(?:special(?::|%3A))?(?:(?:do|user|customer|account|sso)[-_]?)?(?:log|sign)[-_]?(?:out|off)$/i;

/** `/docs/auth/logout` is read as an article only when there is no session to lose by being wrong. */
export function signOutGate(signedIn: boolean): Gate {
  return (candidate) => {
    if (!commandsOf(candidate).some((command) => SIGN_OUT.test(command))) return undefined;
    return signedIn || !isInArticleFolder(candidate.segments) ? 'a sign-out link' : undefined;
  };
}
