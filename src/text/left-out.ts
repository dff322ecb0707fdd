/** Indexes store these words, so none may be renamed. */
export type LeftOutKind =
  | 'picture'
  | 'chart'
  | 'comment'
  | 'loose arrow'
  | 'embedded object'
  | 'form control'
  | 'title block'
  | 'unreadable part';

/** Things that a document has at a line, and that its extracted text does not show. */
export interface LeftOut {
  line: number;
  /** A `LeftOutKind`, or one that a later version added. */
  kind: string;
  count: number;
}
