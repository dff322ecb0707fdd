/** A call that asks for several things has a reply for each. */

/** The arguments that tell a part from the others. */
export interface PartName {
  path?: string;
  section?: string;
  query?: string;
}

export type BatchRemark =
  | { kind: 'query'; query: string }
  | { kind: 'part failed'; name: PartName; message: string }
  | { kind: 'parts left'; count: number; cause: 'time' | 'size' };
