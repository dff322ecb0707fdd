/** The `serve` command: checks its usage, opens or watches an index, and serves that until the client leaves. */
import { leaveHungDisksBehind } from '../freshness/disk.ts';
import { serveOverStdio } from '../mcp/stdio.ts';
import { UsageProblem } from '../problem.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { IndexAccess } from '../tools/index-access.ts';
import { callLog } from './call-log.ts';
import { openIndex } from './open-index.ts';
import { hasRuleFlags, type ServeOptions } from './options.ts';

export async function serve(folders: string[], options: ServeOptions): Promise<void> {
  checkUsage(folders, options);
  const service =
    options.http === undefined
      ? serveOverStdio
      : await (await import('./serve-http.ts')).httpService(options.http, options);
  const log = options.log === undefined ? undefined : callLog(options.log);
  const watched =
    options.watch || folders.length > 0
      ? await (await import('./serve-watching.ts')).openWatchedIndex(folders, options)
      : undefined;
  try {
    watched?.watcher.start();
    const { index, settings } = watched
      ? new IndexAccess(watched, { projects: options.project })
      : await openIndex(options);
    await service(new IndexAccess(index, { ...settings, log }));
  } finally {
    await watched?.watcher.stop();
    leaveHungDisksBehind();
  }
}

function checkUsage(folders: string[], options: ServeOptions): void {
  const { index, config, watch } = options;
  if (folders.some((folder) => isGitUrl(folder.replace(/^[^=/\\]+=/, '')))) {
    throw new UsageProblem(
      'A server fetches no repository, so it cannot serve a URL. Run "project-index build URL --index FILE", then serve that index.',
    );
  }
  const isIndexNamed = index !== undefined || config !== undefined;
  if (folders.length > 0) {
    if (!isIndexNamed) return;
    throw new UsageProblem(
      'Folders are served from an index in the cache folder, so --index and --config cannot go with them. ' +
        'To choose its place, build the index first, then use serve --watch --index FILE.',
    );
  }
  if (hasRuleFlags(options)) {
    throw new UsageProblem(
      'Rule flags need folders, as in "serve ../billing --exclude hr". An index keeps the rules that it was built with.',
    );
  }
  if (watch && !isIndexNamed) {
    throw new UsageProblem(
      '--watch needs --index FILE or --config FILE, since a server starts wherever its client is.',
    );
  }
}
