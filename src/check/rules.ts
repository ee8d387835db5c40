import type { PageRule, TargetRule } from './rule.ts';
import { blankPage } from './rules/blank-page.ts';
import { brokenLink } from './rules/broken-link.ts';
import { consoleError } from './rules/console-error.ts';
import { failedRequest } from './rules/failed-request.ts';
import { loginRequired } from './rules/login-required.ts';
import { missingTitle } from './rules/missing-title.ts';
import { mixedContent } from './rules/mixed-content.ts';
import { pageCrash, pageError } from './rules/page-error.ts';
import { redirectLoop } from './rules/redirect-loop.ts';
import { slowPage } from './rules/slow-page.ts';
import { soft404 } from './rules/soft-404.ts';
import { thirdPartyLink, thirdPartyRequest } from './rules/third-party-failure.ts';
import { timeout } from './rules/timeout.ts';

/** Asked of every address that is linked to. */
export const TARGET_RULES: TargetRule[] = [
  brokenLink,
  soft404,
  blankPage,
  timeout,
  redirectLoop,
  loginRequired,
  pageCrash,
  thirdPartyLink,
];

/** Asked of every page that was shown. */
export const PAGE_RULES: PageRule[] = [
  pageError,
  failedRequest,
  consoleError,
  mixedContent,
  missingTitle,
  slowPage,
  thirdPartyRequest,
];
