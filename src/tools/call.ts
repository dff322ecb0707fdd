import type { Pacer } from '../pacer.ts';
import type { Searcher } from '../search/searcher.ts';
import type { ProjectStates } from './project-states.ts';

/** All that one tool call runs against. */
export interface Call {
  searcher: Searcher;
  maxReplyBytes: number;
  pacer: Pacer;
  states: ProjectStates;
}
