import { setFlagsFromString } from 'node:v8';

/** On a large machine V8 lets the heap grow to four times what is live. The library leaves that choice to its host. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
