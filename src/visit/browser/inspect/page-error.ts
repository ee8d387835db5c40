import { format } from 'node:util';
import type { Frame, PageError } from '../../../model/inspection.ts';

/** The parts of CDP's types that are read here. */
interface RemoteObject {
  type: string;
  subtype?: string;
  value?: unknown;
  description?: string;
  preview?: { properties: { name: string; value?: string }[] };
}
interface StackTrace {
  callFrames: { functionName: string; url: string; lineNumber: number; columnNumber: number }[];
}

const MAX_MESSAGE = 1000;
const MAX_FRAMES = 12;
const STACK_START = '\n    at ';
const FRAME = /^ {4}at (?:async )?(?:(.{0,200}?) \()?(https?:\/\/\S+):(\d+):(\d+)\)?$/gm;

/** From the values that were thrown or logged. An error's own stack says more than the place that reported it. */
export function pageErrorOf(values: RemoteObject[], reportedAt: StackTrace | undefined): PageError {
  const error = values.find(({ subtype }) => subtype === 'error');
  const own = framesIn(error?.description ?? '');
  const message = format(...values.map(textOf));
  return {
    message: message.trim().slice(0, MAX_MESSAGE).toWellFormed(),
    stack: (own.length > 0 ? own : framesOf(reportedAt)).slice(0, MAX_FRAMES),
    isError: error !== undefined,
  };
}

function textOf({ type, subtype, value, description = type, preview }: RemoteObject): string {
  if (subtype === 'error') return description.split(STACK_START)[0] ?? '';
  if (value !== undefined) return typeof value === 'string' ? value : JSON.stringify(value);
  if (!preview || subtype !== undefined) return description;
  return `{ ${preview.properties.map((property) => `${property.name}: ${property.value}`).join(', ')} }`;
}

function framesIn(description: string): Frame[] {
  return [...description.slice(0, 20_000).matchAll(FRAME)].map(([, name = '', file = '', line, column]) => ({
    name,
    file,
    line: Number(line),
    column: Number(column),
  }));
}

/** Frames without an address are those of our own code in the page. */
function framesOf(trace: StackTrace | undefined): Frame[] {
  return (trace?.callFrames ?? [])
    .filter(({ url }) => url.startsWith('http'))
    .map((call) => ({
      name: call.functionName,
      file: call.url,
      line: call.lineNumber + 1,
      column: call.columnNumber + 1,
    }));
}
