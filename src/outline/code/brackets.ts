/** Follows one pair of brackets through one line after another, ignoring what is quoted or in parentheses. */
export class BracketMatcher {
  private readonly opener: string;
  private readonly closer: string;
  private depth = 1;
  private parentheses = 0;

  constructor(opener: string) {
    this.opener = opener;
    this.closer = ')]>'['([<'.indexOf(opener)];
  }

  /** The position after the closing bracket, or -1 if it is not in this line. */
  end(code: string, from: number): number {
    let quote = '';
    for (let position = from; position < code.length; position++) {
      const character = code[position];
      if (quote !== '') {
        if (character === '\\') position++;
        else if (character === quote) quote = '';
      } else if (character === '"' || character === "'") quote = character;
      else if (this.parentheses === 0 && character === this.opener) this.depth++;
      else if (this.parentheses === 0 && character === this.closer) {
        if (--this.depth === 0) return position + 1;
      } else if (character === '(') this.parentheses++;
      else if (character === ')') this.parentheses--;
    }
    return -1;
  }
}
