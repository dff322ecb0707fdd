/** Words a refusal for a person, in English and Japanese. One with no case here is shown in the tools' words in both. */
import type { Problem } from '../../problem.ts';
import { errorText, refusalOf } from '../../tools/render/refusal-words.ts';
import type { CallRefusal } from '../../tools/reply/refusal.ts';
import type { Note } from '../views.ts';

export function refusalNotes(problem: Problem): Note[] {
  const refusal = refusalOf(problem);
  const [en, ...remarks] = errorText(problem, 'protocol error').split('\n');
  return [
    { tone: 'error', en, ja: en, ...(refusal && reword(refusal, en)) },
    ...remarks.map((line): Note => ({ tone: 'warning', en: line.slice(1, -1), ja: line.slice(1, -1) })),
  ];
}

const NOT_FOUND = { en: 'Nothing is served at that path.', ja: 'そのパスは提供されていません。' };

function reword(refusal: CallRefusal, en: string): Partial<Note> {
  switch (refusal.kind) {
    case 'no such path':
    case 'glob matches nothing':
      return NOT_FOUND;
    case 'misspelled path':
      return {
        en: `${NOT_FOUND.en} Did you mean:`,
        ja: `${NOT_FOUND.ja}もしかして:`,
        links: refusal.suggestions.map((path) => ({ label: path, path })),
      };
    case 'invalid regex':
      return { ja: `正規表現（RE2）に誤りがあります: ${refusal.syntax.description} ${refusal.syntax.piece}` };
    case 'regex too large':
      return { ja: '正規表現が大きすぎます。繰り返しを減らしてください。' };
    case 'unread file':
    case 'unread files':
      return { ja: `形式や大きさのため、索引に含まれていません。（${en}）` };
    case 'no index':
      return { ja: `索引がまだありません。（${en}）` };
    case 'being built':
    case 'being repaired':
      return { ja: '索引を作成中です。少し待ってから再読み込みしてください。' };
    case 'empty index':
    case 'no project for user':
    case 'no visible project':
      return { ja: '閲覧できるプロジェクトがありません。' };
    case 'history not indexed':
      return { ja: `このプロジェクトの履歴は提供されていません。（${en}）` };
    case 'no such commit':
      return { ja: 'そのコミットは提供されていません。' };
    case 'no such version':
      return { ja: `そのバージョンは提供されていません。（${en}）` };
    case 'in neither version':
      return { ja: 'そのパスは、どちらのバージョンにもありません。' };
    case 'past':
      if (refusal.refusal.kind === 'changes need a pattern')
        return {
          en: 'Changes are searched by Exact or Regex.',
          ja: '変更内容は「完全一致」か「正規表現」で検索します。',
        };
      return { ja: `リポジトリから読み取れませんでした。（${en}）` };
    default:
      return {};
  }
}
