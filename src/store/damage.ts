import { Problem } from '../problem.ts';

/** The shards are not what the manifest says. The message names no root, since clients see it. */
export class IndexDamage extends Problem {
  constructor(
    readonly finding: string,
    nextStep = 'Run "project-index build" on it again to mend it.',
  ) {
    super(`The index is damaged: ${finding}. ${nextStep}`);
  }
}
