/** pdf.js's character maps in base64, by file name. The build fills this in. */
declare const CMAPS: Record<string, string>;

declare module 'pdfjs-dist/legacy/build/pdf.worker.mjs' {}
