import { LIMITS } from '../model/limits.ts';
import type { Candidate } from './candidate.ts';

export function urlLengthGate({ url }: Candidate): string | undefined {
  return url.length > LIMITS.urlLength ? `longer than ${LIMITS.urlLength} characters` : undefined;
}
