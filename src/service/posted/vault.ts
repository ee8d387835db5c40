import { childOf } from '../../job/manifest/outline.ts';
import type { Manifest } from '../../job/manifest/schema.ts';
import { newId } from '../new-id.ts';
import { invalid } from '../service-error.ts';
import { type Slot, slotsIn } from './secret-places.ts';

/** What each placeholder of a manifest stands for, and what it was given for. */
export type Vault = Record<string, { secret: unknown; use: string; recipients: string[] }>;

/** A job as it is stored. */
export interface Definition {
  /** With a placeholder for each secret, so it may be shown. */
  manifest: Manifest;
  vault: Vault;
  /** The sites that a run locks. */
  sites: string[];
}

const PLACEHOLDER = /REDACTED-[\da-f]{16}/;
const AGAIN = 'give the secret again';

/** A copy of posted content with the secrets in place, and the placeholder that stood at each path. */
export function reveal(given: unknown, vault: Vault): { content: unknown; kept: Map<string, string> } {
  const content: unknown = structuredClone(given);
  const kept = new Map<string, string>();
  for (const { place, path, use, holder, key } of slotsIn(content)) {
    const value = childOf(holder, key);
    const [placeholder] = (typeof value === 'string' && PLACEHOLDER.exec(value)) || [];
    if (placeholder === undefined) continue;
    const [part, entry] = [place.partOf(value), vault[placeholder]];
    if (part?.secret !== placeholder || entry?.use !== use) {
      throw invalid(path, `holds a placeholder that this job does not keep for that field; ${AGAIN}`);
    }
    Reflect.set(holder, key, part.around(entry.secret));
    kept.set(JSON.stringify(path), placeholder);
  }
  return { content, kept };
}

/** Takes the secrets out of a valid manifest. Throws if one that was `kept` would now reach somebody new. */
export function conceal(revealed: Manifest, kept: Map<string, string>, before: Vault): Omit<Definition, 'sites'> {
  const manifest = structuredClone(revealed);
  const vault: Vault = {};
  // All secrets are described before any is replaced: a webhook's URL is both a secret and the recipient of others.
  const secrets = slotsIn(manifest).flatMap((slot) => describe(slot, manifest));
  for (const { slot, part, recipients } of secrets) {
    const old = kept.get(JSON.stringify(slot.path));
    const known = new Set(old === undefined ? recipients : before[old]?.recipients);
    if (!recipients.every((recipient) => known.has(recipient))) {
      throw invalid(slot.path, `keeps a secret that would now go to another destination, or by another way; ${AGAIN}`);
    }
    const placeholder = old ?? newId('REDACTED');
    vault[placeholder] = { secret: part.secret, use: slot.use, recipients: [...known] };
    Reflect.set(slot.holder, slot.key, part.around(placeholder));
  }
  return { manifest, vault };
}

function describe(slot: Slot, { config }: Manifest) {
  const value = childOf(slot.holder, slot.key);
  const part = slot.place.partOf(value);
  return part ? [{ slot, part, recipients: slot.place.recipients({ value, params: slot.params, config }) }] : [];
}
