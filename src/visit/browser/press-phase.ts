import type { BrowserContext } from 'playwright';
import { couldWrite } from '../../auth/guard/write.ts';
import type { CaptureResult, ControlsKnown } from '../../in-page/protocol.ts';
import { isSignedIn } from '../../model/job.ts';
import type { VisitRequest, VisitSettings } from '../../model/visit.ts';
import type { ControlMemory } from './control-memory.ts';
import type { Tab } from './tab.ts';
import { hasFailed } from './warm-tab.ts';

/** Node's side of the presses on one page. It keeps the requests and cookies that they cause apart from the page's own. */
export class PressPhase {
  /** The cookies from before the first press, which may have stored a choice that no other page is to see. */
  cookies: Awaited<ReturnType<BrowserContext['cookies']>> | undefined;
  #kind: string | undefined;
  #before: { resources: number; blocked: number } | undefined;
  readonly #tab: Tab;
  readonly #settings: VisitSettings;
  readonly #memory: ControlMemory;

  constructor(tab: Tab, settings: VisitSettings, memory: ControlMemory) {
    this.#tab = tab;
    this.#settings = settings;
    this.#memory = memory;
  }

  get known(): ControlsKnown {
    return { ...this.#memory.known, isSignedIn: isSignedIn(this.#settings), pressesAll: this.#settings.explore };
  }

  /** The page waits for this before it presses a control of this kind. */
  async announce(kind: string | undefined, { captureSession }: VisitRequest): Promise<void> {
    const { interceptor, traffic, page } = this.#tab;
    await interceptor.refuseWrites(kind !== undefined);
    this.#kind = kind;
    if (kind === undefined || this.#before) return;
    this.#before = { resources: traffic.resources.length, blocked: traffic.blocked.length };
    // A signed-in page may renew its token at any time, so its latest cookies count.
    if (captureSession && !isSignedIn(this.#settings)) this.cookies = await page.context().cookies();
  }

  /** The page has hung or crashed. Its next try leaves out the control that was pressed last. */
  fail(): void {
    if (this.#kind !== undefined) this.#memory.markHarmful(this.#kind);
  }

  /** Learns from the page's presses, and adds what its controls lead to. */
  finish({ lessons, presses, snapshot, routes }: CaptureResult): void {
    const { traffic } = this.#tab;
    const setOff = traffic.resources.slice(this.#before?.resources ?? traffic.resources.length);
    // A control whose request failed may well add something next time.
    const isInconclusive = setOff.some(hasFailed);
    this.#memory.learn(isInconclusive ? { ...lessons, trials: [] } : lessons);

    const found = this.#memory.linksOf(lessons);
    if (found.menu) snapshot.root.children.push(found.menu);
    for (const url of found.routes)
      if (url.startsWith('http') && !couldWrite({ method: 'GET', url }, this.#settings)) routes.push(url);

    // Presses that came to nothing leave no trace, so the page reads the same as one that was spared them.
    const cameToNothing =
      presses.every(({ effect }) => effect !== 'added') && lessons.trials.every(({ holds }) => holds !== 'nowhere');
    if (!this.#before || !cameToNothing) return;
    traffic.blocked.length = this.#before.blocked;
    traffic.resources.splice(
      this.#before.resources,
      setOff.length,
      ...setOff.filter(({ status = 0 }) => isInconclusive || status >= 400),
    );
  }
}
