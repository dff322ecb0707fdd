/** Describes the parts of a document that its extracted text does not show, such as pictures. */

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

/** How many things of one kind were left out at a line. */
export interface LeftOut {
  line: number;
  /** A `LeftOutKind`, or one that a later version added. */
  kind: string;
  count: number;
}
