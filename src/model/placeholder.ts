const LOADING = /^(now |still )?(loading|please wait|one moment|just a moment|fetching)\b/i;
const LOADING_ELSEWHERE =
  /^(chargement|wird geladen|lädt|laden|cargando|carregando|caricamento|загрузка|加载中|正在加载|載入中|読み込み中|로딩 중)/i;
const TRAILS_OFF = /(…|\.\.\.)$/;

/** Whether a text only stands in for content to come, as "Loading…" does. "Loading data from CSV" is a heading. */
export function isPlaceholder(text: string): boolean {
  if (text.length > 60) return false;
  const opening = LOADING.exec(text) ?? LOADING_ELSEWHERE.exec(text);
  if (opening) return TRAILS_OFF.test(text) || !/\p{L}/u.test(text.slice(opening[0].length));
  return /^\p{L}[\p{L} ]{2,24}(…|\.\.\.)$/u.test(text);
}
