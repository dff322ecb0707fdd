// Reads an EQ field, with which Word draws furigana, enclosed and combined characters, and simple equations.
import { CHECKED, operand } from '../runs.ts';

/** Plain text, or a switch such as `\f(1,2)` with what it shows. */
interface Term {
  text: string;
  /** For text that `\s` raises or lowers: that text without its mark. */
  shifted?: string;
}

/** A switch with its options, such as `\s\up 9(` or `\b\lc\{(`; an escaped character; or any other one. */
const TOKEN = /\\([a-z])((?:\s*\\(?:[lrbfv]c\s*\\.|[a-z]{2}(?:\s*-?\d+)?))*)\s*\(|\\(.)|./gis;
/** These give the font and the alignment of furigana. */
const FORMAT_SWITCH = /\\\*\s*(?:"[^"]*"|[^\s\\]+)/g;
const ENCLOSURE = /^[○◯〇□△◇]$/;
const OPENING = '([{<';
const CLOSING = ')]}>';

/** The text of the code after `EQ`, written as equations are: `1/2`, `x^2`. */
export function equationText(code: string): string {
  /** The field itself, then each switch or bracket that is open, with its arguments so far. */
  const open: { name: string; options: string; parts: Term[][] }[] = [{ name: '', options: '', parts: [[]] }];
  const add = (term: Term) => open[open.length - 1].parts.at(-1)?.push(term);
  const close = () => {
    const [{ name, options, parts }] = open.splice(-1);
    add(termOf(name, options, parts));
  };
  // The list separator is a semicolon where the decimal mark is a comma.
  const separator = /(?<!\\);/.test(code) && !/(?<![\\\d]),|(?<!\\),(?!\d)/.test(code) ? ';' : ',';
  for (const [token, name, options = '', escaped] of code.replace(FORMAT_SWITCH, '').matchAll(TOKEN)) {
    if (name || token === '(') open.push({ name: name?.toLowerCase() ?? '(', options, parts: [[]] });
    else if (token === ')' && open.length > 1) close();
    else if (token === separator && open.length > 1) open[open.length - 1].parts.push([]);
    else add({ text: escaped ?? token });
  }
  while (open.length > 1) close();
  return textOf(open[0].parts[0]);
}

/** A space keeps a fraction from running into the number before it: 1 and 1/2 is not `11/2`. */
export function apart(before: string, text: string): string {
  return /\d/.test(before.slice(-1)) && /^\w+\//.test(text) ? ` ${text}` : text;
}

function textOf(terms: Term[]): string {
  return terms
    .map(({ text }, at) => apart(terms[at - 1]?.text ?? '', text))
    .join('')
    .trim();
}

function termOf(name: string, options: string, parts: Term[][]): Term {
  const texts = parts.map(textOf);
  const [first, second = '', third = ''] = texts;
  const option = (key: string) => new RegExp(String.raw`\\${key}\s*\\?(\d+|.|$)`, 'i').exec(options)?.[1];
  const script = (mark: string, text: string) => text && mark + operand(text);
  switch (name) {
    case '(':
      return { text: `(${texts.join(',')})` };
    case 'o':
      return { text: overlaid(parts) };
    case 'f':
      return { text: `${operand(first)}/${operand(second)}` };
    case 'r':
      return { text: first && second ? `${operand(second)}^(1/${operand(first)})` : `√${operand(second || first)}` };
    case 's':
      if (second) return { text: script('^', first) + script('_', second) };
      return { text: script(option('do') === undefined ? '^' : '_', first), shifted: first };
    case 'i': {
      const usual = option('su') !== undefined ? '∑' : option('pr') !== undefined ? '∏' : '∫';
      return { text: `${option('[fv]c') ?? usual}${script('_', first)}${script('^', second)} ${third}` };
    }
    case 'b': {
      const both = option('bc') ?? (option('[lr]c') ? '' : '(');
      const closing = both && (CLOSING[OPENING.indexOf(both)] ?? both);
      return { text: (option('lc') ?? both) + texts.join(', ') + (option('rc') ?? closing) };
    }
    case 'a': {
      const columns = Number(option('co')) || 1;
      return { text: texts.map((text, at) => (at === 0 ? '' : at % columns ? ', ' : '; ') + text).join('') };
    }
    default:
      return { text: texts.join(', ') };
  }
}

/** What `\o` draws, one part over another. */
function overlaid(parts: Term[][]): string {
  const layers = parts
    .map((terms) => ({
      text: textOf(terms.map(({ text, shifted }) => ({ text: shifted ?? text }))),
      isShifted: terms.every(({ text, shifted }) => shifted !== undefined || !text.trim()),
    }))
    .filter(({ text }) => text);
  const [outer, inner] = layers.toSorted((a, b) => Number(ENCLOSURE.test(b.text)) - Number(ENCLOSURE.test(a.text)));
  if (layers.length === 2 && ENCLOSURE.test(outer.text)) return enclosed(outer.text, inner.text);
  // Furigana is shifted off its word. Combined characters are both shifted, one half up and the other down.
  const level = layers.filter(({ isShifted }) => !isShifted);
  return (level.length > 0 ? level : layers).map(({ text }) => text).join('');
}

function enclosed(shape: string, text: string): string {
  if (shape === '□' && /^[✓✔レﾚ]$/.test(text)) return CHECKED;
  const number = Number(text.normalize('NFKC'));
  const isCircled = /[○◯〇]/.test(shape) && Number.isInteger(number) && number >= 1 && number <= 20;
  return isCircled ? String.fromCharCode('①'.charCodeAt(0) + number - 1) : `${shape}(${text})`;
}
