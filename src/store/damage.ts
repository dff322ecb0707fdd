import { Problem } from '../problem.ts';

/** The shards are not what the manifest says. The message names no path, since clients see it. */
export class IndexDamage extends Problem {
  constructor(cause: string) {
    super(`The index is damaged: ${cause}. Run "project-index build" on it again to mend it.`);
  }
}
