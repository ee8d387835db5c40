import { expect, test } from 'vitest';
import { actionGate } from '../../src/gates/action.ts';
import { toCandidate } from '../../src/gates/candidate.ts';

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
  '/docs/cart/clear',
  '/help/delete-my-account',
  '/questions/7/remove-unused-imports',
  '/2024/05/remove-unused-imports',
  '/2024/05/17/remove-unused-imports',
  '/tips/7/delete-all-files-in-a-folder',
])('%s is a page', (path) => {
  expect(refusalOf(path)).toBeUndefined();
});
