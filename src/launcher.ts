import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

/** V8 takes compiled code only from its own version, and otherwise compiles the source as usual. */
export const CODE_CACHE = `program-${process.platform}-${process.arch}.cache`;

interface Program {
  run(argv: readonly string[]): Promise<void>;
}

/**
 * Loads the bundled program with the code that V8 compiled when it was bundled, which saves a third of a server's
 * start-up. Node's own compile cache would do the same, but it needs Node 22 and writes to disk.
 */
export function loadProgram(folder: URL): Program & { script: Script } {
  const [source, cache] = [new URL('program.js', folder), new URL(CODE_CACHE, folder)];
  const script = new Script(readFileSync(source, 'utf8'), {
    filename: fileURLToPath(source),
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  const { run }: Program = script.runInThisContext()(createRequire(source), source.href);
  return { run, script };
}
