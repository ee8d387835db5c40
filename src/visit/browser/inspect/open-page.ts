import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Spotlight, Violation } from '../../../model/inspection.ts';
import type { Tab } from '../tab.ts';

// What a check asks of a page as it has opened, before anything is scrolled or pressed.

const AXE = new URL('../../../../dist/axe.min.js', import.meta.url);
const SCREENSHOT_TIMEOUT_MS = 5000;
const SCREEN = { width: 1280, height: 800, scale: 0.75 };

let axeSource: Promise<string> | undefined;

/** A JPEG in base64 for each spotlight. A page that hangs or has crashed gives no further ones. */
export async function takeScreenshots(tab: Tab, spotlights: Spotlight[]): Promise<string[]> {
  const capture = async (spotlight: Spotlight): Promise<string> => {
    const clip = { ...(await tab.call('spotlight', spotlight)), ...SCREEN };
    return (await tab.cdp.send('Page.captureScreenshot', { format: 'jpeg', quality: 60, clip })).data;
  };
  const pictures: string[] = [];
  for (const spotlight of spotlights) {
    const givingUp = sleep(SCREENSHOT_TIMEOUT_MS, undefined, { ref: false });
    const picture = await Promise.race([capture(spotlight).catch(() => undefined), givingUp]);
    if (picture === undefined) break;
    pictures.push(picture);
  }
  return pictures;
}

export async function findScriptedFragments({ cdp }: Tab): Promise<string[]> {
  const expression = '__renderCrawl.scriptedFragments(getEventListeners)';
  const { result } = await cdp.send('Runtime.evaluate', {
    expression,
    includeCommandLineAPI: true,
    returnByValue: true,
  });
  return Array.isArray(result.value) ? result.value.map(String) : [];
}

export async function findViolations(tab: Tab): Promise<Violation[]> {
  axeSource ??= readFile(AXE, 'utf8');
  // It would hand itself to the page's module loader, if it saw one.
  await tab.cdp.send('Runtime.evaluate', { expression: `(function (define, module) { ${await axeSource}\n})()` });
  return tab.call('findViolations');
}
