/** The progress bar of a build. It goes to stderr, and is drawn only if that is a terminal. */
import { SingleBar } from 'cli-progress';

export function progressBar(): { update(done: number, total: number): void; stop(): void } {
  const bar = new SingleBar({
    format: 'indexing [{bar}] {value}/{total} files',
    clearOnComplete: true,
    barsize: 30,
    linewrap: true,
  });
  let isStarted = false;
  return {
    update(done, total) {
      if (isStarted) bar.update(done);
      else if (total > 0) bar.start(total, done);
      isStarted = total > 0;
    },
    stop: () => bar.stop(),
  };
}
