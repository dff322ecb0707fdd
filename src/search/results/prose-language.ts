/**
 * Tells the language of a scope from a sample of its passages. Wrong advice costs a call, so in doubt it names none.
 */
import type { Shard } from '../../store/shard.ts';
import { Trait } from '../../text/file-traits.ts';
import type { SearchContext } from '../context.ts';
import type { Scope } from '../scope.ts';

export type ProseLanguage = 'English' | 'Japanese';

/** Chinese has kanji too, and French has Latin letters, so a language is known by its script and its commonest words. */
const SIGNS: Record<ProseLanguage, { script: Script; words: RegExp }> = {
  English: { script: 'latin', words: /\b(the|and|with|from|that|this|when)\b/i },
  Japanese: { script: 'japanese', words: /[ぁ-んァ-ヶｦ-ﾝ]/ },
};
type Script = 'latin' | 'japanese' | 'other';

interface Sampled {
  text: string;
  isDocs: boolean;
  project: string;
}

/** A file counts for only so many passages, or one long list of data would speak for the whole scope. */
const SAMPLE = { passages: 200, passagesPerFile: 20, bytes: 2000 };
/**
 * The least share of the sample that must be prose, of that prose that must be in the language's script, and of those
 * passages that must have its commonest words.
 */
const LEAST_SHARES = { prose: 0.1, script: 0.85, words: 0.25 };
/** Japanese says much in few characters, and markup, names and code are in Latin letters in any language. */
const LATIN_LETTERS_PER_CHARACTER = 10;

/** The language of nearly all the prose in scope. Undefined if it is mixed, or neither. */
export async function detectLanguage(context: SearchContext, scope: Scope): Promise<ProseLanguage | undefined> {
  const sample = await samplePassages(context, scope);
  const prose = sample
    .map((passage) => ({ ...passage, script: detectScript(passage.text) }))
    .filter(({ text, isDocs, script }) => script && (isDocs || script !== 'latin' || SIGNS.English.words.test(text)));
  if (prose.length === 0 || prose.length < LEAST_SHARES.prose * sample.length) return undefined;
  return (['English', 'Japanese'] as const).find((language) => {
    const inScript = prose.filter(({ script }) => script === SIGNS[language].script);
    const withWords = inScript.filter(({ text }) => SIGNS[language].words.test(text));
    // A small project in another language may be the very one that is meant.
    const projects = new Set(inScript.map(({ project }) => project));
    return (
      prose.every(({ project }) => projects.has(project)) &&
      inScript.length >= LEAST_SHARES.script * prose.length &&
      withWords.length >= LEAST_SHARES.words * inScript.length
    );
  });
}

function detectScript(text: string): Script | undefined {
  const count = (letters: RegExp): number => text.match(letters)?.join('').length ?? 0;
  const latin = count(/\p{sc=Latin}+/gu);
  const japanese = count(/[\p{sc=Han}ぁ-んァ-ヶーｦ-ﾟ]+/gu);
  const other = count(/\p{L}+/gu) - latin - japanese;
  if (Math.max(japanese, other) * LATIN_LETTERS_PER_CHARACTER > latin) return japanese > other ? 'japanese' : 'other';
  return /\p{sc=Latin}{2}/u.test(text) ? 'latin' : undefined;
}

/** Passages spread evenly over the scope. Empty if the time runs out. */
async function samplePassages({ view: { snapshot }, pacer }: SearchContext, scope: Scope): Promise<Sampled[]> {
  const sample: Sampled[] = [];
  const eachFile = async (
    visit: (shard: Shard, slot: number, start: number, end: number, file: number) => void,
  ): Promise<void> => {
    for (const index of scope.shards) {
      if (pacer.due && !(await pacer.proceed())) return;
      const shard = snapshot.shard(index);
      const starts = shard.column('filePassages');
      for (let slot = 0; slot < shard.entry.files; slot++) {
        const file = snapshot.shardStarts[index] + slot;
        if (scope.files[file]) visit(shard, slot, starts[slot], starts[slot + 1], file);
      }
    }
  };
  let total = 0;
  await eachFile((_shard, _slot, start, end) => {
    total += Math.min(end - start, SAMPLE.passagesPerFile);
  });
  const step = Math.max(1, total / SAMPLE.passages);
  let toSkip = 0;
  await eachFile((shard, slot, start, end, file) => {
    const weight = Math.min(end - start, SAMPLE.passagesPerFile);
    for (; toSkip < weight; toSkip += step) {
      const passage = start + Math.floor((toSkip * (end - start)) / weight);
      const text = shard.passageText(passage, SAMPLE.bytes);
      sample.push({ text, isDocs: Boolean(shard.traits(slot) & Trait.docs), project: snapshot.projectOf(file).name });
    }
    toSkip -= weight;
  });
  return pacer.timedOut ? [] : sample;
}
