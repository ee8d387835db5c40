import type { Command } from 'commander';

export function defineCheck(command: Command): void {
  command.description('load every page in full and report what is broken');
}
