import { describe, expect, test } from 'vitest';
import { layOut } from '../../src/pdf-reader/layout/layout.ts';
import { linesOf, type TextRun } from '../../src/pdf-reader/layout/lines.ts';
import { DEFAULT_NAMES, titleOf } from '../../src/pdf-reader/layout/title.ts';

/** Each character is half as wide as the type is high. */
function run(text: string, y: number, more: Partial<TextRun> = {}): TextRun {
  const { size = 10 } = more;
  return { text, x: 50, y, angle: 0, length: (text.length * size) / 2, size, isMonospace: false, ...more };
}

function body(lines: string[], more: Partial<TextRun> = {}, step = 12): TextRun[] {
  return lines.map((line, at) => run(line, 300 + step * at, more));
}

function read(...pages: TextRun[][]): string[][] {
  const paragraphs = layOut(pages.map((runs) => ({ height: 800, lines: linesOf(runs) })));
  return paragraphs.map((page) => page.map(({ text }) => text));
}

describe('lines', () => {
  test('runs are one word unless there is a gap or a space between them', () => {
    const runs = [run('Ker', 300), run('ning', 300, { x: 65.5 }), run('is', 300, { x: 89 }), run(' ', 300)];
    expect(read([...runs, run('fine', 300, { x: 100 })])).toEqual([['Kerning is fine']]);
  });

  test('cells that run into each other are two words', () => {
    expect(read([run('helpers', 300), run('stable', 300, { x: 75 })])).toEqual([['helpers stable']]);
  });

  test('a text that is drawn twice stands once, and a double letter twice', () => {
    const letters = ['a', 'l', 'l'].map((letter, at) => run(letter, 400, { x: 50 + 5 * at }));
    expect(read([run('Bold', 300), run('Bold', 300, { x: 50.3 }), ...letters])).toEqual([['Bold', 'all']]);
  });

  test("a footnote's number is no part of a word, and an exponent is", () => {
    const raised = (x: number, y: number): TextRun => run('2', y - 4, { x, size: 7 });
    expect(read([run('budget', 300), raised(80, 300), run('9 m', 400), raised(65, 400)])).toEqual([
      ['budget 2', '9 m2'],
    ]);
  });

  test('right-to-left text is in the order of reading, from whichever side it is drawn', () => {
    const fromLeft = ['בסוף', 'reader', 'PDF', 'עם', 'מסמך'].map((word, at) => run(word, 300, { x: 50 + 40 * at }));
    const shapes = ['\ufe9a', '\ufea4', '\ufe91'].map((shape, at) => run(shape, 300, { x: 50 + 5 * at }));
    const quoted = ['He wrote this:', 'עולם', 'שלום', 'and left'].map((text, at) => run(text, 300, { x: 75 * at }));
    expect(read(fromLeft, fromLeft.toReversed(), shapes, quoted).flat()).toEqual([
      'מסמך עם reader PDF בסוף',
      'מסמך עם reader PDF בסוף',
      'بحث',
      'He wrote this: שלום עולם and left',
    ]);
  });

  test('a loose accent joins its letter, and characters without a meaning go', () => {
    expect(read([run('M¨uller, Fran¸cois, Mart´ın: it´s \u0001\ue000', 300)])).toEqual([
      ['Müller, François, Martín: it´s'],
    ]);
  });
});

describe('paragraphs', () => {
  const LINES = [
    'The first paragraph goes on for more',
    'than a line.',
    'The second one follows it at once, as',
    'in a book.',
  ];

  test.for([12, 24])('lines that wrap are joined, %i points apart', (step) => {
    expect(read(body(LINES, {}, step))).toEqual([[`${LINES[0]} ${LINES[1]}`, `${LINES[2]} ${LINES[3]}`]]);
  });

  test('items, code, rows and entries of contents keep their lines', () => {
    const [items, code] = [
      ['• the first thing that is to be done', '• and another thing to be done'],
      ['const first = compute(1, 2, 3);', 'const other = compute(4, 5, 6);'],
    ];
    const rows = [300, 312].flatMap((y) => [run('cell', y), run('value', y, { x: 300 })]);
    const contents = ['One', 'Two'].map((name) => `${name} ${'. '.repeat(20)}3`);
    expect(read(body(items), body(code, { isMonospace: true }), rows, body(contents))).toEqual([
      items,
      code,
      ['cell value', 'cell value'],
      ['One … 3', 'Two … 3'],
    ]);
  });

  test('a file that is all in typewriter type is prose', () => {
    expect(read(body(LINES.slice(0, 2), { isMonospace: true }))).toEqual([[`${LINES[0]} ${LINES[1]}`]]);
  });

  test('a list of short lines keeps them', () => {
    expect(read(body(['green apples', 'ripe pears']))).toEqual([['green apples', 'ripe pears']]);
  });

  test('a script without spaces gets none at the end of a line', () => {
    expect(read(body(['これは長い文章の前', '半と後半です。']))).toEqual([['これは長い文章の前半と後半です。']]);
  });
});

describe('a hyphen at the end of a line', () => {
  const HYPHENATES = ['A docu-', 'ment is a document.'];

  test.for([
    ['goes if the word is written whole elsewhere', ['crawler', 'crawl-', 'er'], 'crawler crawler'],
    ['stays if it is written so elsewhere', [...HYPHENATES, 'e-mail', 'e-', 'mail'], 'e-mail e-mail'],
    ['stays in a file that is not known to hyphenate', ['long-', 'term'], 'long-term'],
    ['goes in a file that hyphenates', [...HYPHENATES, 'extra-', 'ordinary'], 'extraordinary'],
    ['stays there between two words', [...HYPHENATES, 'long', 'term', 'long-', 'term'], 'long-term'],
    ['stays there before a capital', [...HYPHENATES, 'Anglo-', 'Saxon'], 'Anglo-Saxon'],
    ['goes if it is a soft one', ['Donau\u00ad', 'schiff'], 'Donauschiff'],
    ['goes if it is of a kind that stands nowhere else', ['Donau\u2010', 'schiff'], 'Donauschiff'],
    ['stays if that kind does', ['so\u2010called long\u2010', 'term'], 'long-term'],
    ['is left alone after a space', ['this -', 'that'], 'this - that'],
  ] as const)('%s', ([, lines, expected]) => {
    expect(
      read(body([...lines]))
        .flat()
        .join(' '),
    ).toContain(expected);
  });

  test('a word that goes on overleaf stands on its first page', () => {
    expect(read(body(['Index the in-']), body(['dex again.']))).toEqual([['Index the index'], ['again.']]);
  });
});

describe('running lines', () => {
  const WORDS = ['alpha', 'beta', 'gamma', 'delta'];
  const pagesWith = (margins: (number: number, word: string) => TextRun[]): string[][] =>
    read(...WORDS.map((word, at) => [...margins(at + 1, word), run(`This page is all about ${word}.`, 300)]));
  const marginsOf = (pages: string[][]): string[][] => pages.map((page) => page.slice(0, -1));

  test('a header stands once, and page numbers not at all', () => {
    const pages = pagesWith((number) => [run('Acme handbook', 40), run(`- ${number + 10} -`, 770)]);
    expect(marginsOf(pages)).toEqual([['Acme handbook'], [], [], []]);
    const roman = pagesWith((number) => [run(['ii', 'iii', 'iv', 'v'][number - 1] ?? '', 770)]);
    expect(marginsOf(roman)).toEqual([[], [], [], []]);
  });

  test('a header with the page number in it stands once for each chapter', () => {
    const pages = pagesWith((number) => [run(number < 4 ? 'Setup' : 'Usage', 40), run(`${number}`, 40, { x: 500 })]);
    expect(marginsOf(pages)).toEqual([['Setup 1'], [], [], ['Usage 4']]);
  });

  test.for<[string, (number: number, word: string) => TextRun]>([
    ['a number that does not count pages', (number) => run(`Invoice ${number * 7}`, 40)],
    ['a heading that does', (number) => run(`Step ${number}`, 40, { size: 20 })],
    ['a line that recurs in the body', () => run('Handle with care', 250)],
    ['a first line that recurs now and then', (number, word) => run(number < 3 ? 'Examples' : word, 40)],
  ])('%s stays', ([, line]) => {
    expect(marginsOf(pagesWith((number, word) => [line(number, word)]))).toEqual(
      WORDS.map((word, at) => [line(at + 1, word).text]),
    );
  });

  test('pages that say nothing else keep what they say', () => {
    expect(read([run('Ticket 1', 40)], [run('Ticket 2', 40)])).toEqual([['Ticket 1'], ['Ticket 2']]);
  });
});

describe('the title', () => {
  const FRONT = [
    [],
    [
      { text: 'Acme', headingSize: 14 },
      { text: 'Learning Node.js', headingSize: 24 },
    ],
  ];

  test.for([
    ...['', 'report.docx', 'Microsoft Word - report', 'C:\\work\\a', 'final_v2', 'about:blank', '-', 'Document1'],
    ...DEFAULT_NAMES.map((name) => `${name.toUpperCase()} 2`),
  ])('%j gives way to the largest heading', (stated) => {
    expect(titleOf([stated], FRONT)).toBe('Learning Node.js');
  });

  test.for(['Annual report 2024', 'Node.js', 'Version 2.0', '年次報告', 'TCP/IP in brief'])('%j is real', (stated) => {
    expect(titleOf(['untitled', stated], FRONT)).toBe(stated);
  });

  test('with no heading it is the first line, unless that is a sentence', () => {
    expect(titleOf([], [[{ text: 'Minutes of 3 May' }]])).toBe('Minutes of 3 May');
    expect(titleOf([], [[{ text: 'We met on 3 May.' }]])).toBe('');
  });
});
