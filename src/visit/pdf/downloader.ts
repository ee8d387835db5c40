import { PDF_LIMITS } from '../../model/pdf.ts';
import type { Visit, VisitEnd, VisitFailure, VisitRequest } from '../../model/visit.ts';
import { BodyTooLargeError, peek } from '../../net/byte-stream.ts';
import type { HttpResponse } from '../../net/http-response.ts';
import { holdsPage, recordedHeaders } from '../answer.ts';
import { PlainVisitor } from '../plain/plain-visitor.ts';
import { declaresPdf, HEAD_BYTES, PDF_TYPE, startsAsPdf } from './recognize.ts';

const TOO_LARGE: VisitFailure = {
  kind: 'failed',
  rule: 'too-large',
  reason: `a PDF file larger than ${PDF_LIMITS.bytes / 2 ** 20} MiB`,
};

/** A PDF file is `answered` with its true content type, and has `bytes` if the crawl reads such files. */
export type Download = Visit & { bytes?: Buffer };

/** Requests a file as a page is requested: under the same gates, credentials, delay and timeout. */
export class Downloader extends PlainVisitor {
  download(request: VisitRequest, signal: AbortSignal): Promise<Download> {
    return this.visit(request, signal);
  }

  protected override async readAnswer(
    response: HttpResponse,
    { rules }: VisitRequest,
  ): Promise<VisitEnd & { bytes?: Buffer }> {
    const { status } = response;
    const answer = { kind: 'answered', status, headers: recordedHeaders(response.headers) } as const;
    try {
      if (!holdsPage(status, {})) return answer;
      const { head, whole } = await peek(response.chunks(PDF_LIMITS.bytes), HEAD_BYTES);
      if (!startsAsPdf(head.toString('latin1')) && !declaresPdf(answer.headers)) return answer;

      const pdf = { ...answer, headers: { ...answer.headers, 'content-type': PDF_TYPE } };
      if (!rules.files?.includes('pdf')) return pdf;
      if (Number(response.headers['content-length']) > PDF_LIMITS.bytes) return TOO_LARGE;
      const parts: Uint8Array[] = [];
      for await (const chunk of whole) parts.push(chunk);
      return { ...pdf, bytes: Buffer.concat(parts) };
    } catch (error) {
      if (error instanceof BodyTooLargeError) return TOO_LARGE;
      throw error;
    } finally {
      response.discard();
    }
  }
}
