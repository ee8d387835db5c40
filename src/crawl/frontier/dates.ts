const YEAR = String.raw`(?<!\d)(?:19|2\d)\d\d(?!\d)`;
const DAY_OR_MONTH = String.raw`(?<!\d)\d{1,2}(?!\d)`;
/** Between two parts of a date, as in `5.6.2025`, `June 5, 2025` or `5 de junio de 2025`. */
const GAP = String.raw`(?:[./,\s-]{1,2}|\s\p{L}{1,3}\s)`;
const DATE = new RegExp(
  String.raw`(?:${DAY_OR_MONTH}${GAP}){1,3}${YEAR}|${YEAR}(?:[./\p{Lo}-]\s?${DAY_OR_MONTH}){1,2}`,
  'gu',
);
const HAS_YEAR = new RegExp(YEAR);
const WEEK_ROW = /^\d{1,2}(?:\W{1,3}\d{1,2}){2,6}$/;
const MAX_LANGUAGES = 200;
const namesByLanguage = new Map<string, Set<string>>();

export function holdsYear(text: string): boolean {
  return HAS_YEAR.test(text);
}

/** Writes `0` for the name of each month and weekday of a language. */
export function maskCalendarNames(text: string, lang: string): string {
  const names = calendarNames(lang);
  return text.replace(/[\p{L}\p{M}]+/gu, (word) => (names.has(word.toLowerCase()) ? '0' : word));
}

/** Writes `0` for each date that has a year, and for the days of a week in a row. Other numbers stay. */
export function maskDates(text: string, lang: string): string {
  return WEEK_ROW.test(text) ? '0' : maskCalendarNames(text, lang).replace(DATE, '0');
}

function calendarNames(lang: string): Set<string> {
  const known = namesByLanguage.get(lang);
  if (known) return known;
  const language = /^[a-z]{2,3}(?![a-z])/i.exec(lang)?.[0] ?? 'en';
  const names = new Set<string>();
  for (const width of ['long', 'short'] as const) {
    // Many languages inflect a month's name beside a day.
    for (const parts of [{ month: width }, { month: width, day: 'numeric' as const, weekday: width }]) {
      const format = new Intl.DateTimeFormat(language, parts);
      for (let month = 0; month < 12; month++) {
        for (const { type, value } of format.formatToParts(new Date(2001, month, 15)))
          if (type === 'month' || type === 'weekday') names.add(value.toLowerCase().replace(/\.$/, ''));
      }
    }
  }
  if (namesByLanguage.size >= MAX_LANGUAGES) namesByLanguage.clear();
  namesByLanguage.set(lang, names);
  return names;
}
