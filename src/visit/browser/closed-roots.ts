import type { CDPSession } from 'playwright';

const DECLARES_CLOSED_ROOT = /shadowrootmode\s*=\s*["']?closed/i;

export function declaresClosedRoots(html: string): boolean {
  return DECLARES_CLOSED_ROOT.test(html);
}

/** Hands our in-page code the closed shadow roots that the parser made. No script can reach those; the inspector can. */
export async function adoptClosedRoots(cdp: CDPSession): Promise<void> {
  // Flat, because the protocol refuses a deeply nested answer.
  await cdp.send('DOM.enable');
  const { nodes } = await cdp.send('DOM.getFlattenedDocument', { depth: -1, pierce: true });
  const closed = nodes.flatMap((node) => node.shadowRoots ?? []).filter((root) => root.shadowRootType === 'closed');
  await Promise.all(
    closed.map(async ({ backendNodeId }) => {
      const { object } = await cdp.send('DOM.resolveNode', { backendNodeId });
      const functionDeclaration = 'function () { __renderCrawl.adopt(this); }';
      await cdp.send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration });
    }),
  );
  await cdp.send('DOM.disable');
}
