import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type Database, openDatabase, transaction } from '../../src/store/database.ts';
import { peek } from '../../src/store/peek.ts';
import { tempDir } from '../support/temp.ts';

const CREATE = 'CREATE TABLE notes (text TEXT)';
const INSERT = "INSERT INTO notes VALUES ('note')";

function open(file: string, migrations: string[]): Database {
  const db = openDatabase(file, migrations);
  onTestFinished(() => db.close());
  return db;
}

const newFile = (): string => join(tempDir(), 'test.db');
const notesIn = (db: Database): unknown[] => db.prepare('SELECT text FROM notes').all();

test('a new database is private to its user', () => {
  const file = newFile();
  open(file, [CREATE]);
  expect([file, `${file}-wal`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
});

test('each migration runs once', () => {
  const file = newFile();
  open(file, [CREATE]);
  open(file, [CREATE, INSERT]);
  expect(notesIn(open(file, [CREATE, INSERT]))).toHaveLength(1);
});

test('a migration that fails leaves the database as it was', () => {
  const file = newFile();
  open(file, [CREATE]);
  expect(() => openDatabase(file, [CREATE, INSERT, 'nonsense'])).toThrow(/syntax/);
  expect(notesIn(open(file, [CREATE]))).toEqual([]);
});

test('a reader migrates a database from an earlier version', () => {
  const file = newFile();
  open(file, [CREATE]);
  expect(peek(file, [CREATE, INSERT], (select) => select('text', 'FROM notes'))).toEqual([['note']]);
});

describe.for([
  ['a writer', (file: string) => openDatabase(file, [CREATE])],
  ['a reader', (file: string) => peek(file, [CREATE], () => 0)],
] as const)('%s', ([, use]) => {
  test('refuses a database from a newer version', () => {
    const file = newFile();
    open(file, [CREATE, INSERT]);
    expect(() => use(file)).toThrow(/newer version/);
  });

  test.for([0, 1, 7])("refuses another program's database of version %i, and leaves it as it is", (version) => {
    const file = newFile();
    const theirs = new DatabaseSync(file);
    theirs.exec(`CREATE TABLE accounts (name); PRAGMA user_version = ${version}`);
    theirs.close();
    const before = readFileSync(file);
    expect(() => use(file)).toThrow(/another program/);
    expect(readFileSync(file).equals(before)).toBe(true);
  });
});

test('a transaction that throws is undone, with those inside it', () => {
  const db = open(newFile(), [CREATE]);
  const work = (): never => {
    transaction(db, () => db.exec(INSERT));
    throw new Error('no');
  };
  expect(() => transaction(db, work)).toThrow('no');
  expect(notesIn(db)).toEqual([]);
});
