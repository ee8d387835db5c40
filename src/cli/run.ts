import type { Command } from 'commander';

export function defineRun(command: Command): void {
  command.description('crawl as a docs-scraper config says');
}
