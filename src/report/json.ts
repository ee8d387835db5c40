/** What `JSON.stringify` leaves as it is, although a terminal or a CI runner would act on it. */
const ACTIVE = /[\x7f-\x9f\p{Bidi_Control}\p{Zl}\p{Zp}]|#(?=#\w*\[)/gu;

/** Parses back to exactly `value`. */
export function formatJson(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(ACTIVE, escape);
}
