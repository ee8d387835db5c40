import type { Command } from 'commander';

export function defineServe(command: Command): void {
  command.description('serve a search page and a map of the crawl');
}
