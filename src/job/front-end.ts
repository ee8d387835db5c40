export type Environment = Readonly<Record<string, string | undefined>>;

/** What differs between the ways in which options arrive. */
export interface FrontEnd {
  /** What the user calls an option: `--max-pages` on the command line, `maxPages` in code. */
  nameOf: (option: string) => string;
  env: Environment;
  /** Whether a Meilisearch on this machine is tried when none is named. */
  triesLocalMeili: boolean;
}

/** The front end, but for the options in `names`, which came from somewhere else and go by those names. */
export function renaming(frontEnd: FrontEnd, names: Readonly<Record<string, string>>): FrontEnd {
  return { ...frontEnd, nameOf: (option) => names[option] ?? frontEnd.nameOf(option) };
}

/** A call from code does what its arguments say and nothing else. */
export const LIBRARY: FrontEnd = { nameOf: (option) => option, env: {}, triesLocalMeili: false };
