import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SignedOut } from '../load/rules/signed-out.ts';
import { messageOf, RenderCrawlError } from '../model/errors.ts';
import type { Job } from '../model/job.ts';
import type { Cookie, Session } from '../model/session.ts';
import { CookieJar } from '../net/cookie-jar.ts';
import type { Notices } from '../runtime/notices.ts';
import { prepareDataDir } from '../store/data-dir.ts';
import { secretsOfSession } from './find-secrets.ts';
import { mergeSession } from './merge-session.ts';
import type { Secrets } from './secrets.ts';

/** This many pages in a row must have left the server's cookies alone before any is asked for outside the browser. */
const MIN_STEADY_LOADS = 3;

/** The one session of a crawl with `--storage-state` or `--login`. It follows the tokens that pages refresh. */
export class Login {
  #session: Session = { cookies: [], origins: [] };
  #jar = new CookieJar();
  #steadyLoads = 0;
  /** The session as the last sign-in left it. */
  #first: Session = this.#session;
  #started: Promise<void> | undefined;
  #renewed: Promise<boolean> | undefined;
  /** A page that was read with no sign of being signed out. */
  #canary: string | undefined;
  readonly #job: Job;
  readonly #secrets: Secrets;
  readonly #notices: Notices;
  readonly #signal: AbortSignal;

  constructor(job: Job, secrets: Secrets, notices: Notices, signal: AbortSignal) {
    this.#job = job;
    this.#secrets = secrets;
    this.#notices = notices;
    this.#signal = signal;
    if (job.session) secrets.learn(secretsOfSession(job.session));
  }

  /** Signs in when it is first asked, and waits while that is being done again. */
  async session(): Promise<Session> {
    this.#started ??= this.#signIn(1);
    await Promise.all([this.#started, this.#renewed]);
    return this.#session;
  }

  /** The session's cookies, for a plain request. */
  headersFor(url: string): Record<string, string> {
    return this.#jar.headersFor(url);
  }

  /** Takes over what a page made of the session that it started from. */
  async update(before: Session, after: Session): Promise<void> {
    const current = this.#session;
    if (before.signIn !== current.signIn || before.revision !== current.revision) return;
    const isRotated = changedAmong(after.cookies, current).some(({ httpOnly }) => httpOnly);
    this.#steadyLoads = isRotated ? 0 : this.#steadyLoads + 1;
    await this.#adopt(mergeSession(current, before, after));
  }

  /** Takes over the cookies that a plain request was given, which the browser must have before its next page. */
  async takeCookies(given: Cookie[]): Promise<void> {
    const changed = changedAmong(given, this.#session);
    if (changed.length === 0) return;
    const { cookies, revision = 0 } = this.#session;
    const kept = cookies.filter((cookie) => !changed.some((other) => isSameCookie(cookie, other)));
    await this.#adopt({ ...this.#session, cookies: [...kept, ...changed], revision: revision + 1 });
  }

  /** Whether the site has taken all tokens out of the cookies, or out of the storage, and put none elsewhere. */
  get wasDropped(): boolean {
    const count = (session: Session): number[] =>
      [
        { ...session, origins: [] },
        { ...session, cookies: [] },
      ].map((part) => secretsOfSession(part).length);
    const [before, now] = [count(this.#first), count(this.#session)];
    const change = now.map((secrets, place) => secrets - (before[place] ?? 0));
    return now.some((secrets, place) => secrets === 0 && change[place] !== 0) && change.every((gain) => gain <= 0);
  }

  /** Whether the server leaves the cookies as they are, so that plain requests can share them with the browser. */
  get isSteady(): boolean {
    return this.#steadyLoads >= MIN_STEADY_LOADS && this.#session.revision === undefined;
  }

  /**
   * Whether a page that was read with `used` should be read again, because there is a new login by now. A mere hint
   * counts only if `look` finds that a page which used to show no such sign does so too.
   */
  async renews(
    used: Session,
    page: { url: string; sign: SignedOut | undefined; isRead: boolean },
    look: (url: string) => Promise<SignedOut | undefined>,
  ): Promise<boolean> {
    if (!page.sign && page.isRead) this.#canary ??= page.url;
    if (!page.sign || this.#job.login === undefined || used.signIn !== 1) return false;
    if (this.#renewed) return this.#renewed;
    if (page.sign === 'hint' && !(this.#canary !== undefined && (await look(this.#canary)))) {
      return this.#renewed ?? false;
    }
    return (this.#renewed ??= this.#signInAgain(page.url));
  }

  async #signInAgain(url: string): Promise<boolean> {
    this.#notices.info(`The login seems to have expired at ${url}. Signing in once more.`);
    try {
      await this.#signIn(2);
      return true;
    } catch (error) {
      this.#signal.throwIfAborted();
      this.#notices.warn(messageOf(error));
      return false;
    }
  }

  async #signIn(signIn: number): Promise<void> {
    const job = this.#job;
    if (job.login === undefined) return this.#adopt({ ...this.#session, ...job.session, signIn });

    const { importLoginModule, runLoginModule } = await import('../visit/browser/login-module.ts');
    this.#notices.emit({ type: 'phase', phase: 'signing-in' });
    if (signIn === 1) this.#notices.info('Signing in.');
    try {
      const session = await runLoginModule(
        typeof job.login === 'string' ? await importLoginModule(job.login) : job.login,
        job.seeds[0] ?? '',
        job,
        {
          signal: this.#signal,
          onNotice: (message) => this.#notices.warn(message),
          onPassword: (password) => this.#secrets.keep(password),
          saveScreenshot: (png) => saveScreenshot(job.screenshotDir ?? job.dataDir, png),
        },
      );
      await this.#adopt({ ...session, signIn, revision: this.#session.revision });
    } catch (error) {
      if (!(error instanceof RenderCrawlError)) throw error;
      throw new RenderCrawlError(error.code, this.#secrets.maskMessage(error.message));
    } finally {
      this.#notices.emit({ type: 'phase', phase: 'crawling' });
    }
  }

  async #adopt(session: Session): Promise<void> {
    if (session.signIn !== this.#session.signIn) this.#first = session;
    this.#session = session;
    this.#secrets.learn(secretsOfSession(session));
    this.#jar = await CookieJar.of(session.cookies);
  }
}

function isSameCookie(a: Cookie, b: Cookie): boolean {
  return a.name === b.name && a.domain === b.domain && a.path === b.path;
}

function changedAmong(cookies: Cookie[], known: Session): Cookie[] {
  return cookies.filter((cookie) => known.cookies.find((old) => isSameCookie(old, cookie))?.value !== cookie.value);
}

/** It may show what was typed, so it is as private as the rest of the data directory. */
function saveScreenshot(dataDir: string, png: Buffer): string {
  const file = join(dataDir, 'login-failure.png');
  prepareDataDir(dataDir);
  writeFileSync(file, png, { mode: 0o600 });
  return file;
}
