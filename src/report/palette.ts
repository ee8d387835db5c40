type Paint = (text: string) => string;

/** Formatters are handed their colours, so they need not know where their text goes. */
export type Palette = Record<'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan', Paint>;
