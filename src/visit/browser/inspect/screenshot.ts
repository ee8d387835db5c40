import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession } from 'playwright';

const IDLE_TIMEOUT_MS = 5000;
const FIRST_SCREEN = { x: 0, y: 0, width: 1280, height: 800, scale: 0.75 };

/** The top of the page as a JPEG in base64. A page that hangs or has crashed gives none. */
export function takeScreenshot(cdp: CDPSession): Promise<string | undefined> {
  return Promise.race([capture(cdp).catch(() => undefined), sleep(IDLE_TIMEOUT_MS, undefined, { ref: false })]);
}

async function capture(cdp: CDPSession): Promise<string> {
  await cdp.send('Runtime.evaluate', { expression: `scrollTo({ top: 0, left: 0, behavior: 'instant' })` });
  const { data } = await cdp.send('Page.captureScreenshot', { format: 'jpeg', quality: 60, clip: FIRST_SCREEN });
  return data;
}
