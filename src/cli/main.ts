#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { reportFailure } from './exit-code.ts';
import { createProgram } from './program.ts';
import { flush, ignoreClosedPipes } from './terminal.ts';

// On a large machine V8 lets the heap grow to four times what is live. The library leaves that choice to its host.
setFlagsFromString('--heap-growing-percent=30');
ignoreClosedPipes();
try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}
await flush();
// An idle connection must not hold back a command that is done.
process.exit();
