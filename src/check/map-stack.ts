import { FlattenMap, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import type { Frame } from '../model/inspection.ts';
import { parseHttpUrl } from '../url/normalize.ts';

/** Gives nothing for a file that cannot or may not be had. */
export type FileSource = (url: string) => Promise<{ text: string; headers: Record<string, string> } | undefined>;

/** A parsed map of a large bundle takes tens of megabytes. */
const MAPS_KEPT = 4;

/** Rewrites stacks to the places in the sources, for the scripts whose source maps the site serves. */
export function createStackMapper(download: FileSource): (stack: Frame[]) => Promise<Frame[]> {
  const maps = new Map<string, TraceMap>();
  const unmapped = new Set<string>();

  async function mapFrame(frame: Frame): Promise<Frame> {
    if (unmapped.has(frame.file)) return frame;
    try {
      const map = maps.get(frame.file) ?? (await loadMap(frame.file, download));
      maps.delete(frame.file);
      maps.set(frame.file, map);
      for (const file of [...maps.keys()].slice(0, -MAPS_KEPT)) maps.delete(file);
      const { source, line, column } = originalPositionFor(map, { line: frame.line, column: frame.column - 1 });
      return source === null ? frame : { name: frame.name, file: source, line, column: column + 1 };
    } catch {
      unmapped.add(frame.file);
      return frame;
    }
  }

  return async (stack) => {
    const mapped: Frame[] = [];
    for (const frame of stack) mapped.push(await mapFrame(frame));
    return mapped;
  };
}

/** Throws if there is none, or it is damaged. */
async function loadMap(scriptUrl: string, download: FileSource): Promise<TraceMap> {
  const { text = '', headers = {} } = (await download(scriptUrl)) ?? {};
  const comment = [...text.matchAll(/\/\/[#@] sourceMappingURL=(\S+)/g)].at(-1)?.[1];
  const address = headers.sourcemap ?? headers['x-sourcemap'] ?? comment;
  if (address === undefined || headers['content-type']?.includes('html')) throw new Error('no source map');
  const [, isBase64, inline] = /^data:[^,]*?(;base64)?,(.*)$/s.exec(address) ?? [];
  if (inline !== undefined) {
    return new FlattenMap(isBase64 ? Buffer.from(inline, 'base64').toString() : decodeURIComponent(inline), scriptUrl);
  }
  const url = parseHttpUrl(address, scriptUrl)?.href;
  return new FlattenMap((url && (await download(url))?.text) ?? '', url);
}
