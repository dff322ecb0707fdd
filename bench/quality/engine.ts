/** Opens a set's index in this process, for what the server's replies do not show. */
import { Pacer } from '../../src/pacer.ts';
import type { SearchContext } from '../../src/search/context.ts';
import { FileReader } from '../../src/search/file-reader.ts';
import { filledRange, type PassageRef } from '../../src/search/passage.ts';
import { type Scope, scopeOf } from '../../src/search/scope.ts';
import { View } from '../../src/search/view.ts';
import { IndexReader } from '../../src/store/index-reader.ts';
import { locateIndex } from '../../src/store/location.ts';
import type { Located } from './sets.ts';

export interface Engine {
  context: SearchContext;
  scope: Scope;
}

export async function openEngine(index: string): Promise<Engine> {
  const snapshot = new IndexReader(locateIndex(index)).current();
  const context = snapshot && { view: new View(snapshot), files: new FileReader(snapshot), pacer: new Pacer() };
  const scope = context && (await scopeOf(context, {}));
  if (!context || !scope) throw new Error(`${index} has no files.`);
  return { context, scope };
}

export function locate({ context }: Engine, passage: PassageRef): Located {
  return { path: context.files.info(passage.file).relativePath, ...filledRange(passage) };
}
