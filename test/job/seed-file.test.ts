import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSeedFile } from '../../src/job/seed-file.ts';
import { tempDir } from '../support/temp.ts';

const [A, B] = ['https://a.com/café/#/start', 'b.com/x,y'];
const LIST = `# sources\r\n${A}\r\n\r\n  ${B}  # the shop\r\n`;

function read(content: string | Buffer): string[] {
  const file = join(tempDir(), 'seeds.txt');
  writeFileSync(file, content);
  return readSeedFile(file, '--seeds');
}

test.each(
  Object.entries({
    'comments and CRLF': LIST,
    'a BOM': `\uFEFF${LIST}`,
    'CR alone': LIST.replaceAll('\n', ''),
    'UTF-16': Buffer.from(`\uFEFF${LIST}`, 'utf16le'),
    'big-endian UTF-16 and no BOM': Buffer.from(LIST, 'utf16le').swap16(),
    'Windows-1252': Buffer.from(LIST, 'latin1'),
    'a heading of any name': `Landing pages\n${A}\n"${B}"\n`,
    'several columns': `Name,Start URL\n"Docs, new",${A}\n,\nShop,"${B}"\n`,
    'a title, semicolons and row numbers': `Our sites;\n\n#;Address\n1;${A}\n2;${B}\n`,
    tabs: `url\tnote\n${A}\tone\n${B}\n`,
  }),
)('a file with %s gives the same seeds', (_, content) => {
  expect(read(content)).toEqual([A, B]);
});

test.each([
  ['a stray word', `${A}\n\nshop\n`, 3],
  ['two URLs on a line', `${A},https://c.com/\n`, 1],
  ['columns without a heading', `${A}\tDocs\n`, 1],
  ['a row that is too short', `name,url\nDocs,${A}\nShop\n`, 3],
  ['another scheme', `# one\nftp://a.com/\n`, 2],
])('%s is refused by its line', (_, content, line) => {
  expect(() => read(content)).toThrow(`seeds.txt:${line}: `);
});

test('Windows-1252 is not read as Latin-1', () => {
  expect(read(Buffer.from('https://a.com/\x80\x9c', 'latin1'))).toEqual(['https://a.com/€œ']);
});

test('UTF-16 beyond Latin-1 needs its byte order mark', () => {
  const seed = 'https://a.com/да/';
  expect(read(Buffer.from(`\uFEFF${seed}`, 'utf16le'))).toEqual([seed]);
  expect(() => read(Buffer.from(seed, 'utf16le'))).toThrow('UTF-16 with no byte order mark');
});

test('an empty file and a missing one are refused', () => {
  expect(() => read('# none yet\n')).toThrow(/holds no URL/);
  expect(() => readSeedFile(join(tempDir(), 'absent.txt'), '--seeds')).toThrow(/^--seeds cannot read .*no such file/);
});
