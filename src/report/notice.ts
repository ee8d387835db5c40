import { inert } from './inert.ts';
import type { Palette } from './palette.ts';

/** A message may quote a site or a server. Its own line breaks stay. */
export function formatNotice(level: 'info' | 'warning' | 'error', message: string, palette: Palette): string {
  const labels = { info: '', warning: `${palette.yellow('Warning:')} `, error: `${palette.red('Error:')} ` };
  return labels[level] + message.trim().split('\n').map(inert).join('\n  ');
}
