/** The extractor, bundled with the parser of raw HTML. The build puts it in dist/, which this reaches from the sources too. */
export const PARSER_BUNDLE: URL = new URL('../../dist/parser-thread.js', import.meta.url);
