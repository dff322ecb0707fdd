#!/usr/bin/env node
/** The program's entry point. */
import { run } from './cli/program.ts';

await run(process.argv);
