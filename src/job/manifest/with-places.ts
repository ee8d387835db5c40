import { RenderCrawlError } from '../../model/errors.ts';
import { fieldName, ManifestError, type Path } from './manifest-error.ts';

/** Runs code that knows fields only by name. An error that names one of `paths` comes out as a `ManifestError`. */
export function withPlaces<Result>(paths: Path[], work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RenderCrawlError) || error instanceof ManifestError) throw error;
    const words = error.message.split(/[\s,;]+|\.$/);
    const [path] = words.flatMap((word) => paths.filter((each) => fieldName(each) === word));
    throw path ? new ManifestError(path, error.message) : error;
  }
}
