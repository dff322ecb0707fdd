import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { parseXml } from '../../src/gate/documents/office/xml-parser.ts';

function bySaxes(xml) {
  const open = [{ children: [], text: '' }];
  const parser = new SaxesParser();
  const addText = (text) => {
    if (open.at(-1).children.length === 0) open.at(-1).text += text;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name: name.replace(/.*:/, ''), attributes: { ...attributes }, text: '', children: [] };
    open.at(-1).children.push(element);
    open.push(element);
  });
  parser.on('closetag', () => open.pop());
  parser.write(xml).close();
  return open[0].children[0];
}

function whole(element) {
  const { name, attributes, text, children } = element;
  for (const key of ['r', 'ref', 'w:val']) expect(element.attribute(key)).toBe(attributes[key]);
  return { name, attributes, text, children: children.map(whole) };
}

const joined = (piece, maxLength) => fc.array(piece, { maxLength }).map((pieces) => pieces.join(''));
const space = fc.constantFrom('', '', ' ', '\r\n\t');
const characters = joined(
  fc.constantFrom(
    ...`a 設 𠮷 é \ufeff > / = - ? " ' \t \n \r \r\n &lt; &amp;amp; &quot; &#10; &#013; &#x20BB7;`.split(' '),
    ' ',
  ),
  5,
);
const aside = fc.constantFrom('<!-- <a> & - -->', '<!---->', '<!-->-->', '<?go <a> & ? ?>');
const value = fc
  .tuple(fc.constantFrom('"', "'"), characters)
  .map(([quote, text]) => quote + text.replaceAll(quote, '') + quote);
const attributes = fc
  .uniqueArray(fc.tuple(fc.constantFrom('r', 'ref', 'w:val', 'constructor', '名前'), space, value), {
    selector: ([name]) => name,
  })
  .map((list) => list.map(([name, gap, quoted]) => ` ${gap}${name}${gap}=${gap}${quoted}`).join(''));
const { element } = fc.letrec((tie) => ({
  element: fc
    .tuple(fc.constantFrom('c', 'col', 'w:c', 'x14ac:a-b.c', '表'), attributes, space, fc.option(tie('content')))
    .map(
      ([name, list, gap, content]) => `<${name}${list}${gap}${content === null ? '/>' : `>${content}</${name}${gap}>`}`,
    ),
  content: joined(
    fc.oneof(
      { maxDepth: 3 },
      characters,
      aside,
      fc.constant('<![CDATA[<設 &amp;\r\n]]]>'),
      tie('element'),
      tie('element'),
    ),
    4,
  ),
}));
const prolog = fc.constantFrom('', '<?xml version="1.0"?>\r\n', '<!-- a --><!DOCTYPE c [<!ENTITY e "]>"><!-- \' -->]>');

test('well-formed XML gives the tree that saxes gives, in every encoding', () => {
  const encode = fc.constantFrom(
    (xml) => Buffer.from(xml),
    (xml) => Buffer.from(`\ufeff${xml}`),
    (xml) => Buffer.from(`\ufeff${xml}`, 'utf16le'),
    (xml) => Buffer.from(`\ufeff${xml}`, 'utf16le').swap16(),
  );
  const property = fc.property(
    prolog,
    element,
    joined(fc.oneof(space, aside), 2),
    encode,
    (before, root, after, bytesOf) => {
      const xml = before + root + after;
      expect(whole(parseXml(bytesOf(xml)))).toEqual(bySaxes(xml));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('damaged XML is refused as saxes refuses it', () => {
  // These leave no doubt about where an element lies, so they are not looked for.
  const harmless = /duplicate attribute|processing instruction|"]]>" is disallowed/;
  const inserted = fc.constantFrom('', '', ...'<>/&;#="\'!?- 0a\0\x1b', '<c>', '</c>', '&e;', '&#0;', '&#x110000;');
  const property = fc.property(
    element,
    fc.nat(),
    fc.constantFrom(0, 1, 2, 9999),
    inserted,
    (root, place, removed, text) => {
      const damaged = [...root];
      damaged.splice(place % damaged.length, removed, text);
      const xml = damaged.join('');
      const ours = () => whole(parseXml(Buffer.from(xml)));
      let expected;
      try {
        expected = bySaxes(xml);
      } catch (error) {
        // The text after a child is never read, and so neither is a character's number in it.
        if (!harmless.test(error.message) && !/malformed character entity/.test(error.message)) expect(ours).toThrow();
        return;
      }
      expect(ours()).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each(['', ' ', '</a>', '<a/><a/>', '<a/>b', '<![CDATA[a]]>', '<a>&#0;</a>', '<a b="&#xD800;"/>', '<a>&#;</a>'])(
  '%j is refused',
  (xml) => expect(() => whole(parseXml(Buffer.from(xml)))).toThrow(),
);

test('a very large document is read as a small one is', () => {
  const xml = '<w:c r="A1" ref="設&amp;">a<c>b\r\n</c></w:c>';
  expect(whole(parseXml(Buffer.from(xml + ' '.repeat(2 ** 24))))).toEqual(bySaxes(xml));
});

test('streaming hands over the children of one element, and one branch of alternative content', () => {
  const alternatives =
    '<mc:AlternateContent><Choice><p><t>new</t></p></Choice><Fallback><p><t>old</t></p></Fallback></mc:AlternateContent>';
  const texts = [];
  const each = ({ children }) => texts.push(children[0].text);
  parseXml(Buffer.from(`<d><head><p/></head><body><p><t>first</t></p>${alternatives}</body></d>`), {
    parent: 'body',
    each,
  });
  expect(texts).toEqual(['first', 'new']);
});
