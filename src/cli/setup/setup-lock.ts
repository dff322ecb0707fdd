/**
 * Lets one `setup` run at a time. Each reads a config and a client's settings, and writes them back much later, and any
 * two may share either file. So one lock covers every name and every client.
 */
import { join } from 'node:path';
import { log } from '../../log.ts';
import { Problem } from '../../problem.ts';
import { acquireLock } from '../../store/lock.ts';
import { dataFolder } from '../user-folders.ts';
import { dataFolderProblem } from './saved-config.ts';

/** `work` calls `confirmLock` before it writes, since a process that was stalled for long loses the lock. */
export async function withSetupLock<Result>(work: (confirmLock: () => void) => Promise<Result>): Promise<Result> {
  let isLost = false;
  // No server's name has a dot.
  const release = await acquireLock(join(dataFolder(), 'setup.lock'), {
    onWait: () => log('Waiting for another setup to finish.'),
    onLost: () => {
      isLost = true;
    },
  }).catch((error) => {
    throw dataFolderProblem(error);
  });
  try {
    return await work(() => {
      if (isLost) throw new Problem('Another setup may have run while this one was stalled. Run this one again.');
    });
  } finally {
    if (!isLost) await release();
  }
}
