import { operand } from '../runs.ts';
import { child, children, type Element, prefixed, switchedOn } from './xml.ts';

/** PowerPoint and Excel store a variable as a mathematical italic letter, which nobody types. */
const MATH_LETTERS = /[\u{1d400}-\u{1d7ff}\u210e]/gu;

/** An Office Math (OMML) element on one line, as in `(a+b)/2` or `x^2`. */
export function mathText(element: Element | undefined): string {
  if (!element || element.name.endsWith('Pr') || element.name === 'del' || element.name === 'moveFrom') return '';
  const part = (name: string) => mathText(child(element, name));
  const each = (name: string, parent = element) => children(parent, name).map(mathText);
  const property = (name: string) => prefixed(child(element, `${element.name}Pr`, name), 'val');
  const script = (mark: string, name: string) => {
    const text = part(name);
    return text && mark + operand(text);
  };
  const scripts = () => script('_', 'sub') + script('^', 'sup');
  switch (element.name) {
    case 't':
      return element.text.replace(MATH_LETTERS, (letter) => letter.normalize('NFKC'));
    case 'r':
      return children(element, 'rPr').some((style) => switchedOn(child(style, 'vanish'))) ? '' : sequence(element);
    case 'f':
      if (property('type') === 'noBar') return `${part('num')}; ${part('den')}`;
      return `${operand(part('num'))}/${operand(part('den'))}`;
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return operand(part('e')) + scripts();
    case 'sPre':
      return `${scripts()} ${part('e')}`;
    case 'limLow':
    case 'limUpp':
      return part('e') + script(element.name === 'limLow' ? '_' : '^', 'lim');
    case 'rad': {
      const degree = part('deg');
      return degree ? `${operand(part('e'))}^(1/${operand(degree)})` : `√${operand(part('e'))}`;
    }
    case 'nary':
      return `${property('chr') ?? '∫'}${scripts()} ${part('e')}`;
    case 'func': {
      const argument = part('e');
      return part('fName') + (argument.startsWith('(') ? argument : `(${argument})`);
    }
    case 'd':
      return (property('begChr') ?? '(') + each('e').join(property('sepChr') ?? '|') + (property('endChr') ?? ')');
    case 'acc':
      return operand(part('e')) + (property('chr') ?? '\u0302');
    case 'bar':
      return operand(part('e')) + (property('pos') === 'top' ? '\u0305' : '\u0332');
    case 'm':
      return children(element, 'mr')
        .map((row) => each('e', row).join(', '))
        .join('; ');
    case 'eqArr':
      return each('e').join('; ');
    case 'oMathPara':
      return each('oMath').join('\n');
    default:
      return sequence(element);
  }
}

/** A space keeps a fraction or a power from running into its neighbour: 1 and 1/2 is not `11/2`. */
function sequence({ children }: Element): string {
  let text = '';
  let wasStructure = false;
  for (const element of children) {
    const next = mathText(element);
    if (!next) continue;
    const isStructure = element.name !== 'r' && element.name !== 't';
    const touches = /[\p{L}\p{N}]$/u.test(text.slice(-2)) && /^[\p{L}\p{N}]/u.test(next);
    text += ((isStructure || wasStructure) && touches ? ' ' : '') + next;
    wasStructure = isStructure;
  }
  return text;
}
