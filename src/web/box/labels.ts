import { primaryLanguage } from '../../model/language.ts';

export interface Labels {
  /** The language that they are in. */
  lang: string;
  search: string;
  close: string;
  results: string;
  nothing: string;
  more: string;
  failed: string;
  editions: string;
}

/** Model-translated, in the order of `Labels`. */
const TRANSLATIONS: Record<string, string> = {
  ar: 'بحث|إغلاق|النتائج|لا توجد نتائج|مزيد من النتائج|البحث غير متاح|إصدارات ولغات أخرى',
  cs: 'Hledat|Zavřít|Výsledky|Nic nenalezeno|Další výsledky|Vyhledávání není dostupné|Jiné verze a jazyky',
  de: 'Suchen|Schließen|Ergebnisse|Keine Ergebnisse|Weitere Ergebnisse|Die Suche ist nicht verfügbar|Andere Versionen und Sprachen',
  en: 'Search|Close|Results|No results|More results|Search is not available|Other versions and languages',
  es: 'Buscar|Cerrar|Resultados|Sin resultados|Más resultados|La búsqueda no está disponible|Otras versiones e idiomas',
  fa: 'جستجو|بستن|نتایج|نتیجه‌ای یافت نشد|نتایج بیشتر|جستجو در دسترس نیست|نسخه‌ها و زبان‌های دیگر',
  fr: 'Rechercher|Fermer|Résultats|Aucun résultat|Plus de résultats|La recherche est indisponible|Autres versions et langues',
  he: 'חיפוש|סגירה|תוצאות|אין תוצאות|תוצאות נוספות|החיפוש אינו זמין|גרסאות ושפות אחרות',
  hi: 'खोजें|बंद करें|परिणाम|कोई परिणाम नहीं|और परिणाम|खोज उपलब्ध नहीं है|अन्य संस्करण और भाषाएँ',
  id: 'Cari|Tutup|Hasil|Tidak ada hasil|Hasil lainnya|Pencarian tidak tersedia|Versi dan bahasa lain',
  it: 'Cerca|Chiudi|Risultati|Nessun risultato|Altri risultati|La ricerca non è disponibile|Altre versioni e lingue',
  ja: '検索|閉じる|検索結果|結果がありません|さらに表示|検索を利用できません|他のバージョンと言語',
  ko: '검색|닫기|검색 결과|결과가 없습니다|결과 더 보기|검색을 사용할 수 없습니다|다른 버전 및 언어',
  nl: 'Zoeken|Sluiten|Resultaten|Geen resultaten|Meer resultaten|Zoeken is niet beschikbaar|Andere versies en talen',
  pl: 'Szukaj|Zamknij|Wyniki|Brak wyników|Więcej wyników|Wyszukiwanie jest niedostępne|Inne wersje i języki',
  pt: 'Pesquisar|Fechar|Resultados|Nenhum resultado|Mais resultados|A pesquisa não está disponível|Outras versões e idiomas',
  ru: 'Поиск|Закрыть|Результаты|Ничего не найдено|Ещё результаты|Поиск недоступен|Другие версии и языки',
  sv: 'Sök|Stäng|Resultat|Inga resultat|Fler resultat|Sökningen är inte tillgänglig|Andra versioner och språk',
  tr: 'Ara|Kapat|Sonuçlar|Sonuç yok|Daha fazla sonuç|Arama kullanılamıyor|Diğer sürümler ve diller',
  uk: 'Пошук|Закрити|Результати|Нічого не знайдено|Більше результатів|Пошук недоступний|Інші версії та мови',
  vi: 'Tìm kiếm|Đóng|Kết quả|Không có kết quả|Thêm kết quả|Không thể tìm kiếm|Phiên bản và ngôn ngữ khác',
  zh: '搜索|关闭|结果|没有结果|更多结果|搜索不可用|其他版本和语言',
  'zh-Hant': '搜尋|關閉|結果|沒有結果|更多結果|無法使用搜尋|其他版本和語言',
};

/** In the page's language, or else in English. `own` are the `data-label-*` attributes of the script tag. */
export function labelsFor(pageLang: string, own: DOMStringMap): Labels {
  const wanted = /^zh-(?:hant|tw|hk|mo)/i.test(pageLang) ? 'zh-Hant' : primaryLanguage(pageLang);
  const lang = Object.hasOwn(TRANSLATIONS, wanted) ? wanted : 'en';
  const [search = '', close = '', results = '', nothing = '', more = '', failed = '', editions = ''] =
    TRANSLATIONS[lang]?.split('|') ?? [];
  return {
    lang,
    search: own.labelSearch ?? search,
    close: own.labelClose ?? close,
    results: own.labelResults ?? results,
    nothing: own.labelNothing ?? nothing,
    more: own.labelMore ?? more,
    failed: own.labelFailed ?? failed,
    editions: own.labelEditions ?? editions,
  };
}
