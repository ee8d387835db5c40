import { stripVTControlCharacters } from 'node:util';

/** Characters that move the cursor, break the line or reorder the text around them. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Text from a site as one line that neither a terminal nor a CI runner acts on. */
export function inert(text: string): string {
  return defuse(stripVTControlCharacters(text)).replace(/ +/g, ' ').trim();
}

/** Like `inert`, but offsets into the text stay valid. */
export function defuse(text: string): string {
  // Look-alikes break `::error::` (GitHub), `##[error]` (GitHub, Azure), `##vso[…]` and `##teamcity[…]`.
  return text
    .replace(CONTROLS, ' ')
    .replace(/(?<!\S)::/g, '\u2236:')
    .replace(/#(?=#\w*\[)/g, '\u266f');
}
