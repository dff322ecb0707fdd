/** Serves the calls on stdin as `project-index` would, then saves the code that V8 compiled for them. */
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { CODE_CACHE, loadProgram } from '../src/launcher.ts';

const folder = pathToFileURL('dist/');
const { run, script } = loadProgram(folder);
await run(process.argv);
writeFileSync(new URL(CODE_CACHE, folder), script.createCachedData());
