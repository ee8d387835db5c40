import type { Candidate } from './candidate.ts';

const SCRIPT_EXTENSION = /\.(?:php|aspx?|jsp|cgi|do|action|html?)$/i;
const DISPATCHING_PARAMETER = /^(?:action|act|do|op|cmd|mode|task|route|r|title|_?method)$/i;

/** The words by which a URL can tell a server what to do: `/logout.php`, `?logout=1`, `?route=account/logout`. */
export function commandsOf({ segments, parameters }: Candidate): string[] {
  const commands = segments.map((segment) => segment.replace(SCRIPT_EXTENSION, ''));
  for (const [name, value] of parameters) {
    commands.push(...(DISPATCHING_PARAMETER.test(name) ? value.split(/[./]/) : [name]));
  }
  return commands;
}
