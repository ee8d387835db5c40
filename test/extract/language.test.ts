import { expect, test } from 'vitest';
import { COMMON_WORDS } from '../../src/extract/common-words.ts';
import { createLanguageGuesser } from '../../src/extract/language.ts';
import { alternatesInHeader } from '../../src/url/link-header.ts';
import { ownLanguage } from '../../src/url/url-language.ts';
import { recordedHeaders } from '../../src/visit/answer.ts';
import { prose } from '../support/prose.ts';

const guesser = await createLanguageGuesser();
const guess = (path: string, ...lines: string[]): string | undefined =>
  guesser(
    new URL(path, 'https://site.example').href,
    lines.map((text) => ({ text })),
  );

const TEXTS: Record<string, string> = {
  af: 'Die biblioteek is nie op Sondag oop nie, en boeke wat te laat kom, kan met die pos gestuur word. Ons sal ook vir elke lid van die klub help.',
  ar: 'تفتح المكتبة أبوابها في الصباح من يوم السبت إلى يوم الخميس، ويمكن أن تحصل على الكتب التي تريدها مع هذه البطاقة أو عن طريق البريد.',
  bg: 'Библиотеката ще бъде затворена за ремонт от понеделник, и това означава, че книгите може да се връщат по пощата или като ги оставите в кутията.',
  ca: 'La biblioteca és oberta tots els dies i els llibres es poden tornar per correu, però amb aquesta targeta també es pot demanar una còpia dels diaris.',
  cs: 'Knihovna je otevřena každý den a knihy, které jsou pro děti, se mohou vracet také poštou, pokud je čtenář nemocný nebo nemůže přijít jako obvykle.',
  da: 'Biblioteket er ikke åbent om søndagen, og hvis du vil aflevere nogle af dine bøger efter lukketid, kan du sende dem til os med posten.',
  de: 'Die Bibliothek ist am Sonntag nicht geöffnet, und Bücher können mit der Post geschickt werden. Für Kinder wird eine eigene Karte ausgestellt.',
  en: 'The library is closed on Sundays, and books that are overdue can be returned by post. You can renew your card with this form from the first of May.',
  es: 'La biblioteca cierra los domingos y los libros se pueden devolver por correo. Con una tarjeta para niños, el lector puede llevarse las revistas que quiera.',
  fa: 'کتابخانه در روزهای جمعه بسته است و برای این که کتاب را به ما برگردانید می‌توانید از پست استفاده کنید یا با یک کارت به کتابخانه بیایید.',
  fi: 'Kirjasto on suljettu sunnuntaisin, mutta kirjat voi palauttaa myös postitse, jos et pääse paikalle tai kun ovi ei ole auki ja asialla on kiire.',
  fr: 'La bibliothèque est fermée le dimanche et les livres qui sont en retard peuvent être rendus par la poste. Vous pouvez demander une carte pour les enfants.',
  gl: 'A biblioteca non abre os domingos e os libros das nenas pódense devolver por correo, que é máis doado, ou ao persoal da entrada con unha tarxeta.',
  hi: 'पुस्तकालय रविवार को बंद रहता है और किताबें डाक से लौटाई जा सकती हैं। बच्चों के लिए इस भवन में पढ़ने का एक अलग कमरा है।',
  hr: 'Knjižnica je nedjeljom zatvorena, a knjige koje su posuđene mogu se vratiti poštom ili ostaviti na ulazu, što će za djecu biti lakše od dolaska.',
  hu: 'A könyvtár vasárnap nem tart nyitva, és ha egy könyv már lejárt, akkor csak postán kell visszaküldeni, hogy az olvasó ne fizessen büntetést.',
  id: 'Perpustakaan ini tidak buka pada hari Minggu dan buku yang terlambat dapat dikembalikan dengan pos. Anda akan menerima kartu untuk anak dari petugas.',
  it: 'La biblioteca non è aperta di domenica e gli utenti che sono in ritardo possono restituire il libro per posta, con una copia della tessera.',
  mk: 'Библиотеката ќе биде затворена од понеделник, и ова значи дека книгите може да се вратат со пошта или да се остават во кутијата.',
  nb: 'Biblioteket er ikke åpent på søndag, og hvis du vil levere noen av bøkene etter stengetid, er det lov å sende dem til oss med posten.',
  nl: 'De bibliotheek is op zondag niet open en boeken die te laat zijn kunnen ook met de post worden teruggestuurd. Voor kinderen wordt een eigen pas gemaakt.',
  pl: 'Biblioteka nie jest czynna w niedzielę, a książki, które są przetrzymane, można zwrócić przez pocztę lub zostawić na portierni wraz z kartą dla dzieci.',
  pt: 'A biblioteca não abre ao domingo e os livros que estão em atraso são devolvidos pelo correio. Você pode pedir um cartão para crianças com uma fotografia.',
  ro: 'Biblioteca nu este deschisă duminica și cărțile care sunt în întârziere pot fi trimise prin poștă sau lăsate la intrare, cu o cerere pentru prelungire.',
  ru: 'Библиотека не работает по воскресеньям, и если вы не успели вернуть книгу, то это можно сделать по почте или оставить её в ящике для возврата.',
  sk: 'Knižnica je v nedeľu zatvorená a knihy, ktoré sú pre deti, sa dajú vrátiť aj poštou, ak čitateľ nemôže prísť alebo je chorý, ako sa to stáva.',
  sl: 'Knjižnica je ob nedeljah zaprta in knjige, ki so izposojene, lahko vrnete tudi po pošti ali jih pustite v nabiralniku, če bo vhod zaklenjen.',
  sv: 'Biblioteket är inte öppet på söndagar, och det går att lämna tillbaka böcker med posten. Barn som vill låna kan få ett eget kort av personalen.',
  tr: 'Kütüphane pazar günleri açık değil ve geciken kitaplar posta ile veya bir görevliye teslim edilebilir. Bu hizmet çocuklar için daha çok kullanılmaktadır.',
  uk: 'Бібліотека не працює в неділю, і якщо ви не встигли повернути книжку, то це також можна зробити поштою або залишити її у скриньці для повернення.',
  vi: 'Thư viện không mở cửa vào chủ nhật và các cuốn sách của bạn có thể được trả qua bưu điện. Đây là một dịch vụ dành cho những người ở xa.',
};
/** franc lacks them, or cannot tell them from a neighbour in so few words. */
const NEED_AN_ADDRESS = ['af', 'ca', 'da', 'fi', 'gl', 'hr', 'mk', 'nb', 'sk', 'sl'];
const ENGLISH = TEXTS.en ?? '';

test.each(Object.keys(COMMON_WORDS))('a text in %s is recognised, and never taken for another language', (language) => {
  const text = TEXTS[language] ?? '';
  expect(guess(`/${language}/page`, text)).toBe(language);
  expect(NEED_AN_ADDRESS.includes(language) ? [language, undefined] : [language]).toContain(guess('/page', text));
});

test.each([
  ['ja', '図書館は日曜日には開いていませんが、借りた本は郵便で返すこともできますのでご利用ください。'],
  ['zh', '图书馆星期日不开放，逾期的图书可以通过邮局寄回，儿童可以申请自己的借书证。'],
  ['ko', '도서관은 일요일에 문을 열지 않으며 빌린 책은 우편으로 반납할 수 있습니다.'],
  ['el', 'Η βιβλιοθήκη είναι κλειστή τις Κυριακές και τα βιβλία επιστρέφονται με το ταχυδρομείο.'],
  ['he', 'הספרייה סגורה בשבת ואפשר להחזיר את הספרים בדואר.'],
  ['th', 'ห้องสมุดปิดทำการในวันอาทิตย์และสามารถคืนหนังสือทางไปรษณีย์ได้'],
])('%s is known by its script', (language, text) => {
  expect(guess('/page', text)).toBe(language);
});

test('short text, code and made-up words have no language', () => {
  expect(guess('/page', 'Contact', 'Opening hours')).toBeUndefined();
  expect(guess('/page', ...Array(30).fill('for (const it of this.items) { to(it).with(the, and); }'))).toBeUndefined();
  expect(guess('/page', prose('words', 300))).toBeUndefined();
  expect(guess('/de/page', prose('words', 300))).toBeUndefined();
});

test.each([
  ['/de/kontakt', 'de'],
  ['/docs/pt_br/', 'pt-BR'],
  ['/it-it/', 'it-IT'],
  ['/faq.fr.html', 'fr'],
  ['/#/es/inicio', 'es'],
  ['/page?lang=it', 'it'],
  ['https://ja.site.example/', 'ja'],
  ['/it/helpdesk', undefined],
  ['/id/7', undefined],
  ['/no/', undefined],
  ['/to-do/', undefined],
  ['/js/', undefined],
  ['/init.el', undefined],
  ['https://site.de/', undefined],
])('beside a text that says nothing, %s gives %s', (path, language) => {
  expect(guess(path, 'Info')).toBe(language);
});

test('the text decides where the address names another language, and the address adds a region', () => {
  expect(['/de/a', '/it/a', '/en-gb/a'].map((path) => guess(path, ENGLISH))).toEqual(['en', 'en', 'en-GB']);
  expect(guess('/no/a', TEXTS.nb ?? '')).toBe('no');
});

test('a table of contents outweighs an English licence, and a half-translated page has no language', () => {
  const questions = [
    'Wie werden die Bücher für eine Schulklasse bestellt?',
    'Was geschieht mit der Karte, wenn sie nicht verlängert wird?',
    'Welche Zeitschriften dürfen auf das Zimmer mitgenommen werden?',
    'Wer entscheidet über die Anschaffung von Spielen und Filmen?',
    'Warum ist der Lesesaal im Sommer geschlossen?',
  ];
  const entries = questions.map((text, at) => ({ text: `10.3.${at}. ${text}`, outside: 'links' as const }));
  const blocks = [{ text: ENGLISH, outside: 'text' as const }, ...entries];
  expect(guesser('https://site.example/', blocks)).toBe('de');
  expect(guess('/page', ENGLISH, ENGLISH, TEXTS.ru ?? '')).toBeUndefined();
});

test('of a Link header only the translations are recorded and read', () => {
  const link = [
    '</a.js>; rel=preload; nonce="one-time", </de/a,b>; title="x, y; hreflang=fr"; REL="Alternate"; hreflang=de',
    '<../fr>;rel=alternate;hreflang="fr", </feed>; rel=alternate; hreflang=de; type="application/rss+xml"',
    '</other>; rel=alternate; hreflang=es; anchor="/b", <mailto:a@site.example>; rel=alternate; hreflang=it, <broken',
  ].join('\n');
  const recorded = recordedHeaders({ link }).link;
  expect(recorded).not.toContain('one-time');
  expect(alternatesInHeader(recorded, 'https://site.example/en/a')).toEqual([
    { url: 'https://site.example/de/a,b', hreflang: 'de' },
    { url: 'https://site.example/fr', hreflang: 'fr' },
  ]);
});

test.each([
  [['x-default', 'de-at'], 'de-AT'],
  [['de-AT', 'de-CH'], 'de'],
  [['de', 'fr'], undefined],
  [['x-default'], undefined],
])('a page that lists itself as %j is in %s', (tags, language) => {
  const url = 'https://site.example/a';
  const alternates = [{ url: `${url}/en`, hreflang: 'en' }, ...tags.map((hreflang) => ({ url, hreflang }))];
  expect(ownLanguage(alternates, url)).toBe(language);
});
