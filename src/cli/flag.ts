import { type Command, Option } from 'commander';
import type { FrontEnd } from '../job/front-end.ts';
import { Variables } from '../job/variables.ts';

/** A command-line flag that knows the option it sets, so that values and messages map both ways. */
export class Flag extends Option {
  #option: string | undefined;

  /** For a flag whose option is not its own name in camel case. */
  sets(option: string): this {
    this.#option = option;
    return this;
  }

  /** What is no number stays text, for the schema to refuse in its own words. */
  numeric(): this {
    return this.argParser((value) => (/^-?\d+$/.test(value) ? Number(value) : value));
  }

  repeatable(): this {
    return this.argParser((value, earlier: string[] | undefined) => [...(earlier ?? []), value]);
  }

  /** For a switch: the flag that undoes it. */
  opposite(): Flag {
    const name = this.attributeName().replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return new Flag(this.negate ? `--${name}` : `--no-${name}`);
  }

  /** A copy, since commands share flags and list them under headings of their own. */
  under(heading: string): Flag {
    return Object.assign(new Flag(this.flags), this).sets(this.attributeName()).helpGroup(`${heading}:`);
  }

  override attributeName(): string {
    return this.#option ?? super.attributeName();
  }
}

export function addFlags(command: Command, groups: Record<string, Flag[]>): Command {
  for (const [heading, flags] of Object.entries(groups)) {
    for (const flag of flags) command.addOption(flag.under(heading));
  }
  return command;
}

/** The environment, with `--env-file` if the command was given it, and else with the `.env` of each of `folders`. */
export function variablesOf(command: Command, folders: string[]): Variables {
  return new Variables(process.env, command.opts<{ envFile?: string }>().envFile, folders);
}

export function commandLine(command: Command, { env }: Variables = variablesOf(command, [])): FrontEnd {
  const flagOf = (option: string): string | undefined =>
    command.options.find((flag) => flag.attributeName() === option)?.long;
  return {
    nameOf: (option) => flagOf(option) ?? (option === 'seeds' ? 'A seed' : option),
    env,
    triesLocalMeili: true,
  };
}
