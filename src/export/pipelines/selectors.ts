import type { Job } from '../../model/job.ts';
import type { Step } from '../../model/pipeline.ts';

/** Only a page's content is stored, so what the steps ask of the whole page is matched while it is read. */
export function withStepSelectors(job: Job): Job {
  const selectors = job.pipelines?.flatMap(({ steps }) => steps.flatMap(selectorsOf)) ?? [];
  return selectors.length === 0 ? job : { ...job, select: [...new Set([...(job.select ?? []), ...selectors])].sort() };
}

function selectorsOf(step: Step): string[] {
  if (step.kind === 'fields') return Object.values(step.fields).map(({ selector }) => selector);
  return step.kind === 'condition' && step.selector !== undefined ? [step.selector] : [];
}
