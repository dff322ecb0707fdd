import type { Pacer } from '../pacer.ts';
import type { FileReader } from './file-reader.ts';
import type { View } from './view.ts';

/** What the parts of the engine share during one call. */
export interface SearchContext {
  view: View;
  files: FileReader;
  pacer: Pacer;
}

/** Which stretch of the results is wanted. */
export interface PageRequest {
  offset: number;
  limit: number;
}
