/** English singulars and plurals, as far as the names of resources in Rails and Laravel need them. */

export function singular(word: string): string {
  if (/(ss|us|news|series)$/.test(word)) return word;
  return word
    .replace(/people$/, 'person')
    .replace(/children$/, 'child')
    .replace(/(?<!mov|cook)ies$/, 'y')
    .replace(/(?<=ss|sh|ch|x|tatus|lias)es$|s$/, '');
}

export function plural(word: string): string {
  if (/(ss|us|sh|ch|x)$/.test(word)) return `${word}es`;
  return word.endsWith('s') ? word : `${word.replace(/(?<![aeiou])y$/, 'ie')}s`;
}
