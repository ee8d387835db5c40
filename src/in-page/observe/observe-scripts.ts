import type { ScriptReport } from '../../model/questions.ts';
import { watchDomReads } from './dom-reads.ts';
import { QuestionLog } from './question-log.ts';
import { watchStringUses } from './string-uses.ts';

/**
 * Starts to record what the page's scripts ask of it, and returns the function that reports it. This slows the page
 * for good, so it is done only on the loads that the plain path learns from.
 */
export function observeScripts(isRecording: () => boolean): () => ScriptReport {
  const log = new QuestionLog(isRecording);
  watchDomReads(log);
  watchStringUses(log);
  return () => ({ ...log.report(), styles: stylesWithoutAddress() });
}

function stylesWithoutAddress(): string[] {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets].filter(({ href }) => href === null);
  return sheets.map(({ cssRules, media: { mediaText } }) => {
    const rules = [...cssRules].map(({ cssText }) => cssText).join('\n');
    return mediaText === '' ? rules : `@media ${mediaText} { ${rules} }`;
  });
}
