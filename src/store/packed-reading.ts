import type { Article } from '../model/article.ts';
import type { PageContent } from '../model/page-content.ts';
import { pack, unpack } from './packed.ts';

const LENGTH_BYTES = 4;

/** The article is most of a reading, and most who read one never look at it. So it is packed apart, at the end. */
export function packReading({ article, ...rest }: PageContent): Uint8Array {
  const first = pack(rest);
  const blob = Buffer.concat([Buffer.alloc(LENGTH_BYTES), first, pack(article)]);
  blob.writeUInt32BE(first.length);
  return blob;
}

export function unpackReading(blob: Uint8Array): PageContent {
  const end = LENGTH_BYTES + new DataView(blob.buffer, blob.byteOffset).getUint32(0);
  let article: Article | undefined;
  return {
    ...(unpack(blob.subarray(LENGTH_BYTES, end)) as Omit<PageContent, 'article'>),
    get article(): Article {
      return (article ??= unpack(blob.subarray(end)) as Article);
    },
  };
}
