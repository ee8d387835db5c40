import { fork } from 'node:child_process';
import { STOP_SIGNALS } from '../runtime/stop-signals.ts';
import type { CrawlExit, CrawlMessage, CrawlTask } from './crawl-protocol.ts';

/** Resolves to the same file from src/ and from dist/. */
const MAIN = new URL('../../dist/service/crawl-main.js', import.meta.url);
/** The time that a stopped crawl gets to close its browser before SIGKILL, which its store survives. */
const GRACE_MS = 8000;

/** What Node and a browser need in order to run. The server's token and keys stay behind. */
const INHERITED =
  /^(?:PATH|PATHEXT|HOME|USER|TMPDIR|TE?MP|TZ|LANG|LC_\w+|XDG_\w+|FONTCONFIG_\w+|LD_LIBRARY_PATH|SSL_CERT_\w+|NODE_(?:OPTIONS|EXTRA_CA_CERTS)|PLAYWRIGHT_\w+|SYSTEM(?:ROOT|DRIVE)|WINDIR|USERPROFILE|HOME(?:DRIVE|PATH)|(?:LOCAL)?APPDATA|PROGRAM\S+)$/i;

export interface CrawlProcess {
  /** Resolves once the process is gone, and its locks with it. */
  ended: Promise<CrawlExit>;
  stop(): void;
}

/** A process for each crawl: whatever a site or a job costs in time and memory, the server goes on answering. */
export function startCrawlProcess(task: CrawlTask, onMessage: (message: CrawlMessage) => void): CrawlProcess {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
  const child = fork(MAIN, { env, execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  // A message that cannot be sent shows in how the process ends.
  const send = (message: CrawlTask | 'stop'): unknown => child.connected && child.send(message, () => {});
  let exit: CrawlExit | undefined;
  let killer: NodeJS.Timeout | undefined;

  child.on('message', (message: CrawlMessage) => {
    exit = message.exit;
    onMessage(message);
  });
  const ended = new Promise<CrawlExit>((resolve) => {
    child.on('error', (error) => resolve(failure(`could not start (${error.message})`)));
    child.on('close', (code, signal) => {
      clearTimeout(killer);
      const wasAsked = killer !== undefined || STOP_SIGNALS.some((name) => name === signal);
      const how = signal ? `ended with ${signal}; it may have run out of memory` : `ended with exit code ${code}`;
      resolve(exit ?? (wasAsked ? { kind: 'interrupted' } : failure(how)));
    });
  });
  send(task);
  return {
    ended,
    stop() {
      send('stop');
      killer ??= setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
    },
  };
}

function failure(what: string): CrawlExit {
  return { kind: 'ended', run: { status: 'failed', reason: `The crawl's process ${what}.` } };
}
