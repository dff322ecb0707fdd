import { Tokenizer } from './tokenizer.ts';

/**
 * Every tokenizer that a release has built indexes with, by the name that their manifests give. The terms of a released
 * one never change: a tokenizer that gives other terms is added under a new name.
 */
export const TOKENIZERS = new Map<string, Tokenizer>([['words-bigrams-1', new Tokenizer()]]);

/** The one that builds use. */
export const CURRENT_TOKENIZER = 'words-bigrams-1';

export function tokenizerNamed(name: string): Tokenizer {
  const tokenizer = TOKENIZERS.get(name);
  if (!tokenizer) throw new Error(`There is no tokenizer named ${name}.`);
  return tokenizer;
}
