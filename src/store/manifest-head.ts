/** The keys before `projects` are the manifest's head. They hold all that a server needs for its tool list. */
import { closeSync, openSync, readSync } from 'node:fs';
import * as z from 'zod';
import type { IndexLocation } from './location.ts';
import type { Manifest } from './manifest.ts';
import { FORMAT_NAME, FORMAT_VERSION } from './manifest-signature.ts';

const END_OF_HEAD = ',\n\t"projects": [';
/** Room for the names of over 10,000 projects. */
const MAX_HEAD_BYTES = 512 * 1024;

const head = z.object({
  format: z.literal(FORMAT_NAME),
  version: z.int().max(FORMAT_VERSION),
  projectNames: z.array(z.string()),
  japaneseDocs: z.array(z.string()),
});

export interface ProjectSummary {
  name: string;
  japaneseDocs: boolean;
}

export function manifestText({ format, projects, hiddenProjects, shards, ...rest }: Manifest): string {
  const projectNames = projects.map(({ name }) => name);
  return `${JSON.stringify({ format, ...rest, projectNames, projects, hiddenProjects, shards }, null, '\t')}\n`;
}

/** Undefined if the file has no head as a build writes it. Reading all of it will then give the projects, or the cause. */
export function readSummaries({ manifest }: IndexLocation): ProjectSummary[] | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(manifest, 'r');
    const buffer = Buffer.allocUnsafe(MAX_HEAD_BYTES);
    const start = buffer.subarray(0, readSync(descriptor, buffer));
    const json = JSON.parse(`${start.toString('utf8', 0, start.indexOf(END_OF_HEAD))}}`);
    const { projectNames, japaneseDocs } = head.parse(json, { jitless: true });
    const japanese = new Set(japaneseDocs);
    return projectNames.map((name) => ({ name, japaneseDocs: japanese.has(name) }));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
