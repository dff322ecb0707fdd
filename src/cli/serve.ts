import { serveOverStdio } from '../mcp/stdio.ts';
import { callLog } from './call-log.ts';
import { libraryOf } from './library.ts';
import type { ServeOptions } from './serve-flags.ts';

export async function serve(options: ServeOptions): Promise<void> {
  const onCall = options.log === undefined ? undefined : callLog(options.log);
  await serveOverStdio({ ...(await libraryOf(options)), onCall });
}
