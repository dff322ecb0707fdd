/** Lines of text, of which only a slice need ever become strings. A million strings would take tens of megabytes. */
export interface Lines {
  readonly length: number;
  /** As an array's, for places that are not negative. */
  slice(start: number, end: number): string[];
}
