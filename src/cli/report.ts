import type { Command } from 'commander';

export function defineReport(command: Command): void {
  command.description('list pages by how many links lead to them');
}
