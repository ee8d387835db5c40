import { createExtractor, type Extractor } from '../../extract/extractor.ts';
import { writtenHrefs } from '../../extract/links.ts';
import type { Visitor } from '../../model/visit.ts';

/** Extracts the pages that one crawl's visitor renders, which spares that crawl's thread the work. */
export function extractingVisitor(visitor: Visitor): Visitor {
  let extractor: Promise<Extractor> | undefined;
  return {
    async visit(request, signal) {
      const visit = await visitor.visit(request, signal);
      // A PDF file is extracted with other options.
      if (!request.extract || visit.kind !== 'loaded' || !visit.snapshot || visit.pdf) return visit;
      const { snapshot } = visit;
      const extract = await (extractor ??= createExtractor(request.extract));
      const extracted = { extraction: extract(snapshot), hrefs: writtenHrefs(snapshot.root) };
      return { ...visit, extracted, snapshot: request.captureSource ? snapshot : undefined };
    },
    close: () => visitor.close(),
  };
}
