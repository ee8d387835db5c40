import { childOf } from '../../job/manifest/outline.ts';
import type { Manifest } from '../../job/manifest/schema.ts';
import { newId } from '../new-id.ts';
import { invalid } from '../service-error.ts';
import { type SecretLocation, secretLocationsIn } from './secret-places.ts';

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
  for (const { place, path, use, holder, key } of secretLocationsIn(content)) {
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
  const secrets = secretLocationsIn(manifest).flatMap((location) => describe(location, manifest));
  for (const { location, part, recipients } of secrets) {
    const old = kept.get(JSON.stringify(location.path));
    const known = new Set(old === undefined ? recipients : before[old]?.recipients);
    if (!recipients.every((recipient) => known.has(recipient))) {
      throw invalid(
        location.path,
        `keeps a secret that would now go to another destination, or by another way; ${AGAIN}`,
      );
    }
    const placeholder = old ?? newId('REDACTED');
    vault[placeholder] = { secret: part.secret, use: location.use, recipients: [...known] };
    Reflect.set(location.holder, location.key, part.around(placeholder));
  }
  return { manifest, vault };
}

function describe(location: SecretLocation, { config }: Manifest) {
  const value = childOf(location.holder, location.key);
  const part = location.place.partOf(value);
  return part
    ? [{ location, part, recipients: location.place.recipients({ value, params: location.params, config }) }]
    : [];
}
