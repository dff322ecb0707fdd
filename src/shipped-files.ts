/** Reads the files that are shipped in `dist/`. */
import { readFileSync } from 'node:fs';

/** Scripts and tests also run the source itself. Under Node's permission model, nothing outside `dist/` can be asked. */
const DIST = new URL(import.meta.url.endsWith('.ts') ? '../dist/' : './', import.meta.url);

export function readShipped(name: string): Buffer {
  return readFileSync(new URL(name, DIST));
}
