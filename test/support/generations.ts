import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { put, run, type Sandbox } from './processes.ts';

/** Numbers from 0 up to 1, the same for the same seed. */
export function seeded(seed: number): () => number {
  let state = seed * 7919;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

const FILLER = Array.from({ length: 64 }, (_, line) => `Line ${line} says how an invoice is issued.`.padEnd(127)).join(
  '\n',
);
export const NOTES = 4;
/** Enough to fill two shards. */
export const TWO_SHARDS_KIB = 14 * 1024;

/** The project `p`. Each of its files names the generation, so that a reply shows which builds it came from. */
export function writeGeneration<Box extends Sandbox>(box: Box, generation: number, kib = 32): Box {
  const body = `${FILLER}\n`.repeat(Math.ceil(kib / 8 / (2 * NOTES)));
  for (let note = 0; note < 2 * NOTES; note++) {
    put(box, `p/note-${note}.txt`, note % 2 ? body : `generation ${generation}\nnote ${note}\n${body}`);
  }
  return box;
}

/** The generation that a reply to an exact search for "generation" shows. Throws if it lacks a file or mixes two. */
export function generationIn(reply: string): number {
  const found = [...reply.matchAll(/^1: generation (\d+)$/gm)].map(([, generation]) => Number(generation));
  if (found.length !== NOTES || new Set(found).size !== 1) throw new Error(`Not one whole generation:\n${reply}`);
  return found[0];
}

export function servedGeneration(box: Sandbox): number {
  const { stdout, stderr } = run(box, 'search', 'generation', '--mode', 'exact');
  return generationIn(stdout + stderr);
}

export function shardNames(box: Sandbox): string[] {
  return JSON.parse(readFileSync(join(box.dir, 'index.json'), 'utf8')).shards.map(({ name }: { name: string }) => name);
}

/** What the shards' folder holds beside the index itself. */
export function leftovers(box: Sandbox): string[] {
  const needed = ['.gitignore', ...shardNames(box)];
  return readdirSync(join(box.dir, 'index.shards')).filter((name) => !needed.includes(name));
}

/** The id of the build that holds the lock, or died with it. */
export function lockOwner(box: Sandbox): string | undefined {
  try {
    return readFileSync(join(box.dir, 'index.shards', 'project-index.lock-owner'), 'utf8');
  } catch {
    return undefined;
  }
}

export function isLocked(box: Sandbox): boolean {
  return Boolean(lockOwner(box));
}
