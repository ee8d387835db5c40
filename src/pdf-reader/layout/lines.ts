import { inReadingOrder, isRightToLeft } from './bidi.ts';

/** A piece of text as the file draws it. Lengths are in points, from the top left corner of the page. */
export interface TextRun {
  text: string;
  /** Where its baseline starts. */
  x: number;
  y: number;
  /** The direction of its baseline, in radians. */
  angle: number;
  length: number;
  size: number;
  isMonospace: boolean;
}

/** Positions are taken along the line and across it, so that text of any direction is measured alike. */
export interface Line {
  text: string;
  start: number;
  end: number;
  /** It grows from one line to the next. */
  baseline: number;
  /** In whole degrees. */
  angle: number;
  /** That of its longest run. */
  size: number;
  isMonospace: boolean;
  /** It has a gap as between the cells of a table. */
  hasGap: boolean;
  /** It is a header or a footer. */
  isRunning?: boolean;
  /** Its last word went on in the next line, and is whole now. */
  isMended?: boolean;
}

export interface Page {
  height: number;
  lines: Line[];
}

/** In font sizes: a gap that parts two words, one that parts two cells, and how far a superscript may be raised. */
const WORD_GAP = 0.2;
const CELL_GAP = 2;
const MAX_RISE = 0.6;
/** What a font that does not name its characters gives. */
const UNREADABLE = /[\p{Cc}\p{Co}\ufffd]/gu;
/** TeX draws an accent first, and then its letter. An acute before a consonant is more often an apostrophe. */
const LOOSE_ACCENT = /(?:[¨ˆ˜ˇ˘˚˝¸]|´(?= ?[aeiouyı])) ?[a-zı]/giu;
const COMBINING: Record<string, string> = { ˆ: '\u0302', ˇ: '\u030c' };
/** Scripts that set no spaces between words, and their punctuation. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\u3000-\u303f\uff00-\uff60]/u;

/** One run, placed as a line is. */
type Piece = Line & { followsSpace: boolean };

/** Gathers runs into lines. They stay in the file's order, which is nearly always the order of reading. */
export function linesOf(runs: TextRun[]): Line[] {
  const groups: { pieces: Piece[]; longest: Piece }[] = [];
  let followsSpace = false;
  for (const run of runs) {
    followsSpace ||= /^\s/.test(run.text);
    const piece: Piece = { ...place(run), followsSpace };
    if (piece.text === '') continue;
    followsSpace = /\s$/.test(run.text);
    const group = groups.at(-1);
    if (!group || !isSameLine(group.longest, piece)) groups.push({ pieces: [piece], longest: piece });
    else if (!isOverprint(group.pieces.at(-1), piece)) {
      group.pieces.push(piece);
      if (piece.text.length > group.longest.text.length) group.longest = piece;
    }
  }
  return groups.map(({ pieces, longest }) => lineOf(pieces, longest));
}

function lineOf(pieces: Piece[], { baseline, angle, size }: Line): Line {
  const parts = pieces.flatMap((piece, at) => (isNewWord(pieces[at - 1], piece) ? [' ', piece.text] : piece.text));
  // Some programs draw right-to-left text from its start, and others from the left.
  const isFromRight = (pieces.at(-1)?.start ?? 0) < (pieces[0]?.start ?? 0) && isRightToLeft(parts.join(''));
  const text = withAccents(inReadingOrder(isFromRight ? parts.reverse() : parts));
  const left = pieces.reduce((least, { start }) => Math.min(least, start), Number.POSITIVE_INFINITY);
  const right = pieces.reduce((most, { end }) => Math.max(most, end), Number.NEGATIVE_INFINITY);
  return {
    text,
    ...(isRightToLeft(text) ? { start: -right, end: -left } : { start: left, end: right }),
    baseline,
    angle,
    size,
    isMonospace: pieces.every(({ isMonospace }) => isMonospace),
    hasGap: pieces.some((piece, at) => gapBetween(pieces[at - 1] ?? piece, piece) > CELL_GAP),
  };
}

function isNewWord(last: Piece | undefined, next: Piece): boolean {
  if (!last) return false;
  const gap = gapBetween(last, next);
  if (gap < 1 && isUnspaced(last.text.slice(-1)) && isUnspaced(next.text.charAt(0))) return false;
  // The text of a table's cell may run into the next.
  const collides = gap < -WORD_GAP && /\p{L}{2}$/u.test(last.text.slice(-2)) && /^[\p{L}\d]./u.test(next.text);
  return next.followsSpace || gap > WORD_GAP || collides || isNoteMark(last, next);
}

/** In font sizes, on whichever side `next` stands. */
function gapBetween(last: Line, next: Line): number {
  return Math.max(next.start - last.end, last.start - next.end) / Math.max(last.size, next.size);
}

export function isUnspaced(text: string): boolean {
  return UNSPACED.test(text);
}

export function isSameSize(a: Line, b: Line): boolean {
  return Math.abs(a.size - b.size) <= 0.12 * Math.max(a.size, b.size);
}

function place({ text, x, y, angle, length, size, isMonospace }: TextRun): Line {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const start = x * cos + y * sin;
  return {
    text: text.replace(UNREADABLE, ' ').replace(/\s+/g, ' ').trim(),
    start,
    end: start + length,
    baseline: y * cos - x * sin,
    angle: Math.round((angle * 180) / Math.PI + 360) % 360,
    size,
    // The characters of these scripts are all of one width, in prose too.
    isMonospace: isMonospace && !isUnspaced(text) && !/\p{sc=Hangul}/u.test(text),
    hasGap: false,
  };
}

function isSameLine(line: Line, next: Line): boolean {
  const rise = Math.abs(next.baseline - line.baseline);
  return next.angle === line.angle && rise <= MAX_RISE * Math.max(line.size, next.size);
}

/** The number of a footnote would make another word of the one before it. The exponent of `m²` or `x²` stays. */
function isNoteMark(last: Line, next: Line): boolean {
  const isRaised = last.baseline - next.baseline > 0.2 * last.size && next.size < last.size;
  return isRaised && /^\d/.test(next.text) && /\p{L}{3}$/u.test(last.text.slice(-3));
}

function withAccents(text: string): string {
  return text.replace(LOOSE_ACCENT, (pair) => {
    const [accent, letter] = [pair.charAt(0), pair.slice(-1).replace('ı', 'i')];
    const composed = (letter + (COMBINING[accent] ?? accent.normalize('NFKD').trim())).normalize();
    return composed.length === 1 ? composed : pair;
  });
}

/** Bold type and shadows may be made by drawing a text twice. */
function isOverprint(last: Line | undefined, next: Line): boolean {
  return next.text === last?.text && Math.abs(next.start - last.start) < Math.min(1, (last.end - last.start) / 2);
}
