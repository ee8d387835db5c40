import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';
import picocolors from 'picocolors';
import type { Environment } from '../job/front-end.ts';
import { formatNotice } from '../report/notice.ts';
import type { Palette } from '../report/palette.ts';

export interface Output {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

export function isInteractive(output: Output, env: Environment = process.env): boolean {
  return output.isTTY === true && env.TERM !== 'dumb';
}

/** Whether a question on stderr can be seen and answered. */
export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

export function paletteFor(output: Output, env: Environment = process.env): Palette {
  return picocolors.createColors(isInteractive(output, env) && !env.NO_COLOR);
}

export function printResult(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printNotice(level: 'info' | 'warning' | 'error', message: string): void {
  process.stderr.write(`${formatNotice(level, message, paletteFor(process.stderr))}\n`);
}

/** A reader that has seen enough, such as `head`, is no fault, nor is a terminal that has closed. Any other lost output is. */
export function ignoreClosedPipes(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || (error.code === 'EIO' && process.stdout.isTTY)) return;
    printNotice('error', `The result could not be written: ${error.message}`);
    process.exit(3);
  });
}

/** As it exits, Node restores the terminal's settings, and crashes if that has hung up. It skips a closed descriptor. */
export function closeLostTerminalOnExit(): void {
  const terminals = [0, 1, 2].filter((fd) => isatty(fd));
  process.on('exit', () => {
    for (const fd of terminals) if (!isatty(fd)) closeSync(fd);
  });
}

/** `process.exit` drops whatever a pipe has not taken yet. */
export async function flush(): Promise<void> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
}
