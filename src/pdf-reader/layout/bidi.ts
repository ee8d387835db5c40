const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}]/u;
/** The shapes that an Arabic or Hebrew letter takes by its place in a word. Nobody types them. */
const PRESENTATION_FORMS = /[\ufb1d-\ufdff\ufe70-\ufefc]+/g;

type Direction = 'ltr' | 'rtl';

/** Whether most of the letters are of scripts that run from right to left. */
export function isRightToLeft(text: string): boolean {
  if (!RIGHT_TO_LEFT.test(text)) return false;
  const letters = text.match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length > letters.length;
}

/** Joins the pieces of a line, given from left to right, in the order of reading. pdf.js has done so within each. */
export function inReadingOrder(pieces: string[]): string {
  const drawn = pieces.join('');
  if (!RIGHT_TO_LEFT.test(drawn)) return drawn;
  const base: Direction = isRightToLeft(drawn) ? 'rtl' : 'ltr';
  const ordered: string[][] = [];
  /** Spaces and punctuation belong to a passage of the other direction only if it goes on after them. */
  let neutral: string[] = [];
  let passage: string[] = [];
  for (const piece of base === 'rtl' ? pieces.toReversed() : pieces) {
    const direction = directionOf(piece);
    if (direction === undefined && passage.length > 0) neutral.push(piece);
    else if (direction !== undefined && direction !== base) passage.push(neutral.splice(0).reverse().join(''), piece);
    else {
      ordered.push(passage.reverse(), neutral, [piece]);
      [passage, neutral] = [[], []];
    }
  }
  const text = [...ordered, passage.reverse(), neutral].flat().join('');
  return text.replace(PRESENTATION_FORMS, (forms) => forms.normalize('NFKC'));
}

function directionOf(piece: string): Direction | undefined {
  if (/\p{L}/u.test(piece)) return RIGHT_TO_LEFT.test(piece) ? 'rtl' : 'ltr';
  return /\p{Nd}/u.test(piece) ? 'ltr' : undefined;
}
