import type { Command } from 'commander';

export function defineLogin(command: Command): void {
  command.description('sign in by hand and save the session');
}
