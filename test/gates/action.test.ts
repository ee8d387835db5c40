import { expect, test } from 'vitest';
import { actionGate, isLabelledAsAction, signOutGate } from '../../src/gates/action.ts';
import { toCandidate } from '../../src/gates/candidate.ts';
import { ACTION_WORDS } from '../../src/model/action-words.ts';
import { actionIn } from '../../src/model/actions.ts';

const refusalOf = (path: string): string | undefined => actionGate(toCandidate(new URL(path, 'https://example.com')));

test.for([
  ['/cart/clear', 'clear'],
  ['/#/trash/empty/', 'empty'],
  ['/cart/add/7', 'add'],
  ['/admin/clear_cache.php', 'clear_cache'],
  ['/shop?emptyCart=1', 'emptyCart'],
  ['/mail/markAllRead', 'markAllRead'],
  ['/mail/mark-all-as-read', 'mark-all-as-read'],
  ['/forum?do=markread', 'markread'],
  ['/orders/7/delete-all-items', 'delete-all-items'],
  ['/orders/7/cancelPendingItems', 'cancel-pending-items'],
  ['/settings/delete_my_account', 'delete_my_account'],
  ['/tickets/3F2504E0-4F89-11D3-9A0C-0305E82C3301/close', 'close'],
  ['/post.php?post=7&action=trash', 'trash'],
  ['/blog/admin?op=remove_old_log_files', 'remove_old_log_files'],
  ['/orders?del=7', 'del'],
  ['/bestellungen/7/loeschen', 'loeschen'],
  ['/konto-loschen', 'konto-loschen'],
  ['/index.php?accion=eliminar&id=7', 'eliminar'],
  ['/zamowienia/7/usun', 'usun'],
  ['/注文/7/削除', '削除'],
] as const)('%s is the action %s', ([path, command]) => {
  expect(refusalOf(path)).toBe(`looks like an action (${command})`);
});

test.for([
  '/mail/trash',
  '/mail?folder=trash',
  '/index.php?title=Trash',
  '/post.php?post=7&action=edit',
  '/orders?clear_filters=1',
  '/css/clear',
  '/components/empty',
  '/products/clear-case',
  '/products/add',
  '/people/mark-reader',
  '/users/7/resume',
  '/users/huy',
  '/blog?archive=2024',
  '/icons/delete.svg',
  '/password-reset',
  '/docs/cart/clear',
  '/help/delete-my-account',
  '/questions/7/remove-unused-imports',
  '/2024/05/remove-unused-imports',
  '/2024/05/17/remove-unused-imports',
  '/tips/7/delete-all-files-in-a-folder',
])('%s is a page', (path) => {
  expect(refusalOf(path)).toBeUndefined();
});

test('the table has at least fifteen languages', () => {
  expect(Object.keys(ACTION_WORDS).length).toBeGreaterThanOrEqual(15);
});

test.for(Object.entries(ACTION_WORDS))('every word of %s counts in an address and in a label', ([, words]) => {
  const each = (list: string): [word: string, slug: string][] =>
    list.split(', ').map((word) => [word, word.replaceAll(' ', '-')]);
  for (const [word, slug] of each(words.signOut)) {
    expect(signOutGate(toCandidate(new URL(`https://example.com/${slug}`))), word).toBeDefined();
    expect(isLabelledAsAction(word.toUpperCase(), 'https://example.com/x'), word).toBe(true);
  }
  for (const [word, slug] of each(words.commands)) {
    expect(refusalOf(`/orders/${slug}`), word).toBeDefined();
    expect(isLabelledAsAction(word, 'https://example.com/x?y=z'), word).toBe(true);
  }
  for (const [word, slug] of each(words.ambiguous)) {
    expect([refusalOf(`/orders/7/${slug}`) !== undefined, refusalOf(`/orders/${slug}`)], word).toEqual([
      true,
      undefined,
    ]);
    expect(actionIn(word)?.kind, word).toBe('ambiguous');
  }
});

test.for([
  ['Dismiss', '/?welcome=0', true],
  ['Dismiss the welcome panel', '/?welcome=0', true],
  ['Delete', '/orders/7/x', true],
  ['Konto löschen', '/konto?x=1', true],
  ['アカウントを削除', '/account?x=1', true],
  ['Archive', '/mail?a=7', true],
  ['Log out Ann', '/bye', true],
  ['delete', '/api/map-delete', false],
  ['Remove unused imports', '/issues/7', false],
  ['Remove unused imports', '/viewtopic.php?t=7', false],
  ['Trash', '/mail?folder=trash', false],
  ['Cancellation policy', '/page?id=7', false],
  ['Sign out of all your devices at once', '/help/devices', false],
] as const)('a link named "%s" to %s is an action: %s', ([label, path, isAction]) => {
  expect(isLabelledAsAction(label, `https://example.com${path}`)).toBe(isAction);
});
