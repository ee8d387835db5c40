import type { Command } from 'commander';
import { Flag } from './flag.ts';

/** For a command with many flags: `-h` shows only the `usual` ones, in that order, and `--help` shows all. */
export function addShortHelp(command: Command, usual: string[]): void {
  const fullHelp = new Flag('--help', 'show every flag');
  const showUsual = (): never => {
    const flags = usual.flatMap((long) => command.options.filter((flag) => flag.long === long));
    const shown = [...flags, fullHelp].map((flag) => flag.helpGroup('Usual flags:'));
    return command.configureHelp({ visibleOptions: () => shown }).help();
  };
  command.addHelpOption(fullHelp).option('-h', 'show the usual flags').on('option:h', showUsual);
}
