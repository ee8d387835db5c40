import type { Content, Evidence } from '../../model/evidence.ts';
import type { HoldCause } from '../../model/hold.ts';
import { type Change, type Comparison, readAlike } from './comparison.ts';
import type { PlanInput, Verdict } from './input.ts';
import { NoticeDetector } from './notices.ts';

type Hold = Verdict & { action: 'hold' };

const PUBLISH: Verdict = { action: 'publish' };
const BOILERPLATE_UNKNOWN: Verdict = {
  action: 'keep',
  reason: 'unchanged, and not written anew while a notice on other pages hides which text is boilerplate',
};

/**
 * One verdict for each page that there is evidence of. Additions and edits are believed at once, and a loss needs
 * proof. docs/publishing.md has the table.
 */
export function judgeSeenPages(input: PlanInput, comparison: Comparison): Map<string, Verdict> {
  const judge = new Judge(input, comparison);
  const verdicts = new Map(Array.from(input.evidence.keys(), (id) => [id, judge.verdictOn(id)]));

  // Such a page is the wall that the others redirect to, or the help that a notice links to.
  const standsIn = (id: string): boolean => {
    const verdict = verdicts.get(id);
    return verdict?.action === 'hold' && (verdict.cause === 'notice' || input.evidence.get(id)?.kind === 'redirect');
  };
  for (const [id, { action }] of verdicts) {
    if (action !== 'publish' || comparison.pages.has(id) || input.seeds.includes(id)) continue;
    const sources = input.sourcesOf(id);
    const source = verdicts.get(sources[0] ?? '');
    if (source?.action === 'hold' && sources.every(standsIn))
      verdicts.set(id, hold(source.cause, 'is new, and only pages that are held lead to it'));
  }
  return verdicts;
}

class Judge {
  readonly #input: PlanInput;
  readonly #comparison: Comparison;
  readonly #notices: NoticeDetector;

  constructor(input: PlanInput, comparison: Comparison) {
    this.#input = input;
    this.#comparison = comparison;
    const changes = input.forcePrune ? [] : [...comparison.changes.values()];
    this.#notices = new NoticeDetector(changes.filter((change) => this.#mayShowNotice(change)));
  }

  verdictOn(id: string): Verdict {
    const found = this.#input.evidence.get(id);
    if (!found) return { action: 'ignore' };
    const verdict = this.#judge(id, found);
    const isOutOfDate = (found.readAt ?? Number.POSITIVE_INFINITY) < this.#input.newerReadingAt;
    return isOutOfDate && this.#wouldChange(id, found, verdict) ? hold('newer-reading', 'read too early') : verdict;
  }

  #judge(id: string, found: Evidence): Verdict {
    switch (found.kind) {
      case 'read':
        return this.#doubtLoss(id, found) ?? this.#publish(id, found.content);
      case 'unwanted':
        return this.#doubtLoss(id, found) ?? remove(found.reason);
      case 'duplicate':
        return this.#giveWay(id, found, 'a duplicate of');
      case 'redirect':
        return this.#judgeRedirect(id, found);
      case 'gone':
        return this.#doubtSoft404(id, found) ?? this.#removeIfConfirmed(id, found.reason);
      case 'barred':
        return remove(found.reason);
      case 'unread':
        return this.#unread(found.reason);
      case 'outside':
        return { action: 'ignore' };
    }
  }

  /** The hold on what a page shows, if that would cost its document something and may not be the truth. */
  #doubtLoss(id: string, found: Evidence): Hold | undefined {
    const page = this.#comparison.pages.get(id);
    const content = 'content' in found ? found.content : undefined;
    if (this.#input.forcePrune) return undefined;
    if (!page) return content && this.#notices.include(content) ? hold('notice', shows(content)) : undefined;

    const change = this.#comparison.changes.get(id);
    // A tracker that was withheld leaves its name undefined, so an exception alone explains no small loss.
    const isGrave = change !== undefined && (change.isHalved || change.isReplaced);
    const fault = this.#comparison.newFaults(id).find(({ kind }) => kind !== 'exception' || isGrave);
    const hasFewerLinks = content !== undefined && content.links < (page.state.links ?? 0);
    if (fault && (change?.hasShrunk || hasFewerLinks)) return hold('failed-request', fault.reason);
    if (change && this.#notices.pages.has(id)) return hold('notice', shows(change.shown));

    if (!change || (found.kind === 'redirect' && found.permanent) || this.#isSecondRunToFind(change)) return undefined;
    const { isHalved, isReplaced, hasLostMostLinks, length, shown, sketches } = change;
    // Another text in its place is a rewrite, if the page is still a page of the site.
    if (!isHalved && !(isReplaced && (hasLostMostLinks || found.kind !== 'read'))) return undefined;
    const detail = isHalved ? `${length.after} of ${length.before} characters are left` : shows(shown);
    return { ...hold('text-lost', detail), pending: { textHash: shown.textHash, sketch: sketches.sketch } };
  }

  /** A notice that answers at every address also answers the 404 probe, and makes each page that shows it seem gone. */
  #doubtSoft404(id: string, found: Evidence & { kind: 'gone' }): Hold | undefined {
    if (this.#input.forcePrune || !this.#comparison.isDoubtfulSoft404(id)) return undefined;
    return found.content ? this.#doubtLoss(id, found) : hold('notice', 'redirects as any address does now');
  }

  /** The text may hold a time or a counter. So may a bot check, but that has neither the page's title nor its links. */
  #isSecondRunToFind({ page, shown, sketches, hasSameTitle, hasLostMostLinks }: Change): boolean {
    const { pending, run } = page.state;
    if (!pending || run === this.#input.run) return false;
    const isStillThePage = hasSameTitle || (shown.links > 0 && !hasLostMostLinks);
    return pending.textHash === shown.textHash || (isStillThePage && readAlike(pending.sketch, sketches.sketch));
  }

  /** Not one that the site has moved for good, or that leads to a page which is still itself, such as the home page. */
  #mayShowNotice({ page, shown, isReplaced }: Change): boolean {
    const found = this.#input.evidence.get(page.id);
    if (!isReplaced || (found?.kind === 'redirect' && found.permanent)) return false;
    return !this.#comparison.pages.has(shown.id) || this.#comparison.changes.get(shown.id)?.isReplaced === true;
  }

  #publish(id: string, content: Content): Verdict {
    const { wants, forcePrune } = this.#input;
    if (wants && !wants(content)) {
      const [fault] = forcePrune ? [] : this.#comparison.newFaults(id);
      return fault ? hold('failed-request', fault.reason) : remove("does not meet the pipeline's conditions");
    }
    const page = this.#comparison.pages.get(id);
    const differsInBoilerplate =
      page?.textHash === content.textHash && page.hash !== content.hash && page.textLength !== content.textLength;
    return differsInBoilerplate && this.#notices.pages.size > 0 ? BOILERPLATE_UNKNOWN : PUBLISH;
  }

  #judgeRedirect(id: string, found: Evidence & { kind: 'redirect' }): Verdict {
    const end = this.#input.evidence.get(found.to);
    if (end?.kind === 'gone') return this.#removeIfConfirmed(id, `redirects to a page that is gone (${end.reason})`);
    if (end?.kind === 'outside')
      return found.permanent ? remove('moved out of the scope') : this.#unread('redirects out of the scope for now');
    if (end?.kind !== 'unwanted' && end?.kind !== 'barred') return this.#giveWay(id, found, 'redirects to');

    const reason = `redirects to a page that is not indexed (${end.reason})`;
    if (found.permanent) return remove(reason);
    const doubt = this.#doubtLoss(id, found);
    return doubt && doubt.cause !== 'text-lost' ? doubt : this.#unread(reason);
  }

  /** A page leaves only when the one that stands in for it is believed. */
  #giveWay(id: string, found: Evidence, relation: string): Verdict {
    const doubt = this.#doubtLoss(id, found);
    if (doubt) return doubt;
    const to = this.#comparison.endOf(id);
    const end = this.#input.evidence.get(to);
    if (end?.kind !== 'read') return this.#unread(`${relation} a page that was not read well`);
    const verdict = this.verdictOn(to);
    if (verdict.action === 'hold') return hold(verdict.cause, `${relation} ${end.content.url}`);
    const hasMoved = !this.#comparison.changes.get(id)?.isReplaced;
    return { action: 'remove', reason: `${relation} ${end.content.url}`, hasMoved };
  }

  #removeIfConfirmed(id: string, reason: string): Verdict {
    if (this.#input.forcePrune || !this.#comparison.pages.has(id)) return remove(reason);
    // An app shows its "not found" view for data that is gone, but often for data that failed to come too.
    const fault = this.#comparison.newFaults(id).find(({ kind }) => kind !== 'no-data' && kind !== 'exception');
    if (fault) return hold('failed-request', fault.reason);
    return this.#input.confirmed.has(id) ? remove(reason) : hold('unconfirmed', reason);
  }

  #unread(reason: string): Verdict {
    return this.#input.forcePrune ? remove(reason) : hold('unread', reason);
  }

  #wouldChange(id: string, found: Evidence, verdict: Verdict): boolean {
    const page = this.#comparison.pages.get(id);
    if (verdict.action === 'publish') return found.kind === 'read' && found.content.hash !== page?.hash;
    return page !== undefined && (verdict.action === 'remove' || (verdict.action === 'hold' && !!verdict.pending));
  }
}

function hold(cause: HoldCause, detail: string): Hold {
  return { action: 'hold', cause, detail };
}

function remove(reason: string): Verdict {
  return { action: 'remove', reason };
}

function shows({ title }: Content): string {
  return `shows "${title.slice(0, 100)}"`;
}
