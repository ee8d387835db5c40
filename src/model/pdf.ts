const MIB = 1024 * 1024;

/** Past one of these, that file fails and the crawl goes on. See docs/limits.md. */
export const PDF_LIMITS = {
  bytes: 100 * MIB,
  pages: 10_000,
  /** Of one stream in the file, after decompression. */
  streamBytes: 256 * MIB,
  characters: 20_000_000,
  lines: 500_000,
  /** One page may take as long as the job's timeout, and the whole file this many times that. */
  timeouts: 10,
} as const;

export interface PdfText {
  /** Empty if neither the metadata nor the first page gives one. */
  title: string;
  description: string;
  lang: string;
  /** The paragraphs of each page. */
  pages: Paragraph[][];
  /** One phrase for each page that is damaged, up to a few. */
  errors: string[];
}

export interface Paragraph {
  text: string;
  /** For a heading: the size of its type. */
  headingSize?: number;
}

/** Why a file gives no text, short of a limit. */
export type PdfProblem = 'encrypted' | 'damaged' | 'no-text';

export type PdfReading =
  { kind: 'text'; text: PdfText } | { kind: 'unreadable'; problem: PdfProblem } | { kind: 'too-large'; reason: string };

/** What src/pdf-reader offers in its page, as `__pdfReader`. It reads one file at a time. */
export interface PdfReader {
  /** Takes the next part of the file. */
  append(base64: string): void;
  /** Reads on for a moment. Gives nothing while there are pages left. */
  read(): Promise<PdfReading | undefined>;
}
