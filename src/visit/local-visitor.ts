import type { Visitor, VisitSettings } from '../model/visit.ts';
import { BrowserVisitor } from './browser/browser-visitor.ts';
import { PdfVisitor } from './pdf/pdf-visitor.ts';
import { PlainVisitor } from './plain/plain-visitor.ts';
import { createSpacing, type Spacing } from './spacing.ts';

/** Visits pages from this machine. The browser starts with the first visit that needs it. */
export function createLocalVisitor(
  settings: VisitSettings,
  onNotice: (message: string) => void,
  spacing: Spacing = createSpacing(),
): Visitor {
  const plain = new PlainVisitor(settings, spacing);
  const browser = new PdfVisitor(settings, spacing, new BrowserVisitor(settings, spacing, onNotice));
  return {
    visit: (request, signal) => (request.path === 'plain' ? plain : browser).visit(request, signal),
    async close() {
      await Promise.all([plain.close(), browser.close()]);
    },
  };
}
