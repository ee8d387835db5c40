import type { SnapshotElement } from '../model/snapshot.ts';

const NOTE_CLASS =
  /(?:^|\s)(?:(?:theme-)?admonition|admonitionblock|(?:nextra-)?callout|custom-block|(?:markdown-)?alert|notecard|starlight-aside)(?:\s|$)/;
const TITLE_CLASS = /(?:admonition|callout|custom-block|alert|aside)[-_]*(?:title|heading)/i;

/** A box that sets a note, a tip or a warning off from the text. */
export function isNote({ attrs }: SnapshotElement): boolean {
  return attrs.class !== undefined && NOTE_CLASS.test(attrs.class);
}

/** For an element inside a note. */
export function isNoteTitle({ attrs }: SnapshotElement): boolean {
  return attrs.class !== undefined && TITLE_CLASS.test(attrs.class);
}
