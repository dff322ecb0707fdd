#!/usr/bin/env node
import { loadProgram } from './launcher.ts';

await loadProgram(new URL('./', import.meta.url)).run(process.argv);
