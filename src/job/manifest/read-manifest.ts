import type { Variables } from '../variables.ts';
import { createManifestJob, type ManifestContext, type ManifestJob } from './create-job.ts';
import { ManifestError } from './manifest-error.ts';
import { resolveValues, type WrittenAs } from './resolve-values.ts';
import { YamlSource } from './yaml-source.ts';

/** The job that a manifest's text describes. The message of a mistake starts with `name` and the line. */
export async function readManifest(
  { name, text }: { name: string; text: string },
  context: ManifestContext & { variables: Variables },
): Promise<ManifestJob> {
  const source = new YamlSource(text, name);
  let writtenAs: WrittenAs | undefined;
  try {
    const resolved = resolveValues(source, (variable) => context.variables.find(variable)?.value);
    writtenAs = resolved.writtenAs;
    return await createManifestJob(resolved.content, context);
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    // Whichever check has quoted the value, a variable may hold a secret.
    const standIn = writtenAs?.(error.path);
    throw source.error(error.path, standIn ? error.message.replace(/".*"/s, standIn) : error.message);
  }
}
