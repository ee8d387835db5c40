import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { BrowserContext, Page, Request } from 'playwright';
import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import type { LogIn } from '../../model/job.ts';
import type { Session } from '../../model/session.ts';
import { withoutFragment, withoutQuery } from '../../model/url-parts.ts';
import type { VisitSettings } from '../../model/visit.ts';
import { DeadlineError, unlessAborted, withDeadline } from '../../net/deadline.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { SignInWindow } from './sign-in-window.ts';

export interface LoginHooks {
  signal: AbortSignal;
  onNotice: (message: string) => void;
  /** Called with what is typed into a password field, which the site may repeat later. */
  onPassword: (password: string) => void;
  /** Stores the picture of a login that failed, and says where. */
  saveScreenshot: (png: Buffer) => string;
}

/** A login takes several steps, each of which may take as long as a page. */
const TIMEOUTS_PER_LOGIN = 4;
const READ_TEXT_MS = 1000;
const SCREENSHOT_MS = 5000;
const MAX_QUOTED_CHARS = 200;
const QUIET_MS = 250;
const MAX_SETTLE_MS = 5000;
const REPORT_PASSWORDS = `addEventListener('input', (event) => {
  const [field] = event.composedPath();
  if (field.type === 'password') __renderCrawlPassword(field.value);
}, true)`;

export async function importLoginModule(file: string): Promise<LogIn> {
  const loaded = (await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw new RenderCrawlError('usage', `The login module ${file} cannot be loaded: ${summaryOf(error)}`);
  })) as { default?: unknown };
  if (typeof loaded.default === 'function') return loaded.default as LogIn;
  throw new RenderCrawlError('usage', `The login module ${file} needs "export default async (page) => { … }".`);
}

/** Opens `url`, hands the page to the module and returns the session that it leaves. */
export async function runLoginModule(
  logIn: LogIn,
  url: string,
  settings: VisitSettings,
  { signal, onNotice, onPassword, saveScreenshot }: LoginHooks,
): Promise<Session> {
  const window = await SignInWindow.open(settings, url, onNotice);
  const { page, context } = window;
  const passwords = new Set<string>();
  const answers = watchAnswers(page);
  const run = async (): Promise<Session> => {
    context.setDefaultTimeout(settings.timeoutMs);
    await context.exposeFunction('__renderCrawlPassword', (typed: unknown) => {
      passwords.delete(String(typed).slice(0, -1));
      passwords.add(String(typed));
    });
    await context.addInitScript(REPORT_PASSWORDS);
    const settled = watchRequests(context);
    // The module may know a way in even if the seed refuses visitors who are not signed in.
    await page.goto(url).catch(() => {});
    await settled();
    await logIn(page, { url });
    await settled();
    return window.session();
  };

  const limitMs = settings.timeoutMs * TIMEOUTS_PER_LOGIN;
  try {
    return await withDeadline(limitMs, signal, (deadline) => unlessAborted(deadline, run));
  } catch (error) {
    signal.throwIfAborted();
    const cause = error instanceof DeadlineError ? `it did not finish within ${limitMs / 1000} s` : summaryOf(error);
    const [place, picture] = await Promise.all([
      whereItEnded(page, answers),
      page
        .screenshot({ timeout: SCREENSHOT_MS })
        .then(saveScreenshot)
        .catch(() => undefined),
    ]);
    const advice = picture === undefined ? 'Watch it' : `See ${picture}, or watch it`;
    throw new RenderCrawlError('login', `The login module failed: ${cause}.${place} ${advice} with --headed.`);
  } finally {
    for (const password of passwords) onPassword(password);
    await window.close();
  }
}

/** A module often ends with the click on the button, while the answer that signs it in is still under way. */
function watchRequests(context: BrowserContext): () => Promise<void> {
  const open = new Set<Request>();
  let activeAt = 0;
  const end = (request: Request): void => {
    if (open.delete(request)) activeAt = performance.now();
  };
  context.on('request', (request) => request.resourceType() !== 'eventsource' && open.add(request));
  context.on('requestfinished', end).on('requestfailed', end);

  return async () => {
    activeAt = performance.now();
    const endsAt = activeAt + MAX_SETTLE_MS;
    const isBusy = (): boolean => open.size > 0 || performance.now() < activeAt + QUIET_MS;
    while (isBusy() && performance.now() < endsAt) await sleep(QUIET_MS / 5);
    open.clear();
  };
}

interface Answers {
  /** The status of the page that is shown, or why there is none. */
  page?: string;
  /** The last request of that page's scripts that was turned down. */
  failed?: string;
}

function watchAnswers(page: Page): Answers {
  const answers: Answers = {};
  const isPage = (request: Request): boolean => request.isNavigationRequest() && request.frame() === page.mainFrame();
  page.on('response', (response) => {
    const [request, status] = [response.request(), `HTTP ${response.status()}`];
    if (isPage(request)) Object.assign(answers, { page: status, failed: undefined });
    else if (response.status() >= 400 && ['fetch', 'xhr'].includes(request.resourceType()))
      answers.failed = `${request.method()} ${withoutQuery(request.url())} was answered with ${status}`;
  });
  page.on('requestfailed', (request) => {
    const { errorText = '' } = request.failure() ?? {};
    // An error status with no body also fails the request, but its status is recorded already and says more.
    if (isPage(request) && !/ABORTED|RESPONSE_CODE|AUTH_CREDENTIALS/.test(errorText))
      answers.page = describeNetworkError(errorText);
  });
  return answers;
}

/** A form that turns a password down usually says so in an alert. Without one, the page's first words are quoted. */
async function whereItEnded(page: Page, answers: Answers): Promise<string> {
  const answered = answers.page === undefined ? '' : ` (${answers.page})`;
  if (!page.url().startsWith('http')) return answered && ` It ended on an error page${answered}.`;
  const asked = Promise.all([page.getByRole('alert').allInnerTexts(), page.locator('body').allInnerTexts()]);
  const texts = await Promise.race([asked.catch(() => []), sleep(READ_TEXT_MS, [], { ref: false })]);
  const said = texts
    .flat()
    .map((text) => text.replace(/\s+/g, ' ').trim())
    .find(Boolean);
  const quote = said ? `, which says "${said.slice(0, MAX_QUOTED_CHARS)}"` : '';
  const failed = answers.failed === undefined ? '' : ` ${answers.failed}.`;
  return ` It ended at ${withoutFragment(withoutQuery(page.url()))}${answered}${quote}.${failed}`;
}

/** The rest of Playwright's log quotes what was typed. */
function summaryOf(error: unknown): string {
  const [first = '', ...log] = stripVTControlCharacters(messageOf(error)).split('\n');
  const awaited = log.map((line) => /waiting for .*/.exec(line)?.[0]).find(Boolean);
  return first.replace(/\.$/, '') + (awaited ? `, ${awaited}` : '');
}
