import { stringify } from 'yaml';
import { DEFAULTS } from '../../job/defaults.ts';
import type { Limits, Seeds } from './ask-crawl.ts';
import type { Destination } from './ask-output.ts';

export interface Answers {
  output: Destination;
  seeds: Seeds;
  limits: Limits;
}

/** Laid out by hand, for a person to go on editing. */
export function manifestText({ output, seeds, limits }: Answers, file: string): string {
  return `# Run this with: render-crawl run ${file}
name: ${scalar('urls' in seeds ? new URL(seeds.urls[0] ?? '').hostname : 'crawl')}

config:
  seeds:
${seedLines(seeds)}

  stopping_criteria:
    - kind: max_depth # links followed from a seed
      params: { max_depth: ${limits.depth} }
    - kind: max_urls # 0 is no limit
      params: { max_urls: ${limits.pages} }

  fetcher:
    delay: ${limits.delayMs}ms # between pages of one site
    concurrency: ${limits.workers} # pages at once

${outputLines(output)}
`;
}

function seedLines(seeds: Seeds): string {
  if ('file' in seeds) return `    - kind: file\n      params: { path: ${scalar(seeds.file)} }`;
  return `    - kind: static_list
      params:
        urls:
${seeds.urls.map((url) => `          - ${scalar(url)}`).join('\n')}`;
}

function outputLines(output: Destination): string {
  switch (output.mode) {
    case 'search': {
      if (!output.meili) return '  publishing:\n    meili: false # only the built-in index';
      const { url, key } = output.meili;
      return `  publishing:\n    meili_url: ${scalar(url)}${key ? `\n    meili_key: \${${key.name}}` : ''}`;
    }
    case 'database':
      return `  pipelines:
    - actions:
        - kind: postgres
          params:
            database_url: \${${output.url.name}}`;
    case 'pdf':
      return `  pipelines:
    - actions:
        - kind: pdf
          params: { file: ${DEFAULTS.pdfFile} }`;
    case 'markdown':
      return `  pipelines:
    - steps:
        - kind: extractor
          params: { kind: markdown }
      actions:
        - kind: to_blob
          params: { directory: ${DEFAULTS.markdownFolder} }`;
  }
}

/** In a manifest, `${` would start a variable. */
function scalar(text: string): string {
  return stringify(text.split('${').join('$${'), { lineWidth: 0 }).trimEnd();
}
