/** A regex that cannot be run. */
export class PatternError extends Error {
  constructor(
    /** The parser's own words and the piece that it stopped at. Absent if the pattern is valid, but too large. */
    readonly syntax?: { description: string; piece: string },
  ) {
    super(syntax?.description);
  }
}
