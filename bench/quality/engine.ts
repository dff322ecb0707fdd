/** Opens a set's index in this process, for what the server's replies do not show. */
import { Pacer } from '../../src/pacer.ts';
import { FileReader, type SearchContext, View } from '../../src/search/context.ts';
import { filledRange, type PassageRef, readPassage } from '../../src/search/retrieve/candidate.ts';
import { resolveScope, type Scope } from '../../src/search/scope.ts';
import { IndexReader } from '../../src/store/index-reader.ts';
import { locateIndex } from '../../src/store/location.ts';
import { fileRangeOf } from '../../src/text/page.ts';
import type { Located } from './sets.ts';

export interface Engine {
  context: SearchContext;
  scope: Scope;
}

export async function openEngine(index: string): Promise<Engine> {
  const snapshot = new IndexReader(locateIndex(index)).current();
  const context = snapshot && { view: new View(snapshot), files: new FileReader(snapshot), pacer: new Pacer() };
  const scope = context && (await resolveScope(context, {}));
  if (!context || !scope) throw new Error(`${index} has no files.`);
  return { context, scope };
}

export function locate({ context }: Engine, passage: PassageRef): Located {
  const { page } = context.files.details(passage.file);
  const range = filledRange(readPassage(context.files, passage));
  return { path: context.files.info(passage.file).relativePath, ...(page ? fileRangeOf(page, range) : range) };
}
