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

/** A copy of posted content with the secrets in place, and the placeholder that stood in each slot. */
export function reveal(given: unknown, vault: Vault): { content: unknown; kept: Map<string, string> } {
  const content: unknown = structuredClone(given);
  const kept = new Map<string, string>();
  const slots = slotsIn(content);
  for (const slot of slots) {
    const part = slot.place.partOf(valueAt(slot));
    if (typeof part?.secret !== 'string') continue;
    const entry = vault[part.secret];
    if (entry?.use !== slot.use) continue;
    Reflect.set(slot.holder, slot.key, part.around(entry.secret));
    kept.set(idOf(slot), part.secret);
  }
  // One value may be two slots, as a seed with a password and a token is, so what is left over shows only now.
  for (const slot of slots) {
    const value = valueAt(slot);
    if (typeof value === 'string' && PLACEHOLDER.test(value)) {
      throw invalid(slot.path, `holds a placeholder that this job does not keep for that field; ${AGAIN}`);
    }
  }
  return { content, kept };
}

/** Takes the secrets out of a valid manifest. Throws if one that was `kept` would now reach somebody new. */
export function conceal(revealed: Manifest, kept: Map<string, string>, before: Vault): Omit<Definition, 'sites'> {
  const manifest = structuredClone(revealed);
  const vault: Vault = {};
  // All recipients are named before any secret is replaced: a webhook's URL is both a secret and the recipient of others.
  const slots = slotsIn(manifest).map((slot) => ({ slot, recipients: recipientsOf(slot, manifest) }));
  for (const { slot, recipients } of slots) {
    const part = slot.place.partOf(valueAt(slot));
    if (!part) continue;
    const old = kept.get(idOf(slot));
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

function recipientsOf(slot: Slot, { config }: Manifest): string[] {
  return slot.place.recipients({ value: valueAt(slot), params: slot.params, config });
}

function valueAt({ holder, key }: Slot): unknown {
  return childOf(holder, key);
}

function idOf({ path, use }: Slot): string {
  return JSON.stringify([path, use]);
}
