/**
 * Words a reply's remarks for a person, in English and Japanese. The English is the tools' own, except where that tells
 * an agent which argument to change. A remark with no case here is shown in the tools' words in both languages.
 */
import type { SearchMode } from '../../tools/arguments.ts';
import { pinText } from '../../tools/render/dependency-words.ts';
import { wordRemark } from '../../tools/render/remark-words.ts';
import type { Remark, SourceRemark } from '../../tools/reply/remark.ts';
import type { Note, NoteLink } from '../views.ts';

const LIST_BYTES = 1000;
const MOST_LINKS = 30;

/** The page has a link or a control for each of these. */
const NOT_SHOWN =
  /^(how to read .*|extracted text|more|sections in range|query lost in pipe|(text|markup) of a page|also defined|same-named sections)$/;

const NO_MATCH_ADVICE: Record<SearchMode, [en: string, ja: string]> = {
  ranked: [
    'Try other words, or Exact for punctuation and parts of words.',
    '別の言葉にするか、記号や語の一部なら「完全一致」をお試しください。',
  ],
  exact: ['Try a shorter string, or Words.', '文字列を短くするか、「キーワード」をお試しください。'],
  regex: ['Try a looser pattern. It is matched within single lines.', 'パターンを緩めてください。照合は1行ごとです。'],
  usages: ['Try Exact for a part of a longer name.', '長い名前の一部なら「完全一致」をお試しください。'],
};

const LEFT_OUT: Record<string, string | undefined> = {
  picture: '画像',
  chart: 'グラフ',
  comment: 'コメント',
  'loose arrow': '接続されていない矢印',
  'embedded object': '埋め込みオブジェクト',
  'form control': 'フォーム部品',
  'title block': '前のシートと同じ表題欄のセル',
  'unreadable part': '読み取れない部分',
};

export function remarkNotes(remarks: readonly Remark[]): Note[] {
  return remarks.flatMap((remark) => {
    if (NOT_SHOWN.test(remark.kind)) return [];
    const words = wordRemark(remark, LIST_BYTES).line.slice(1, -1);
    const tone = /^(incomplete|stale|behind):/.test(words)
      ? 'warning'
      : words.startsWith('No match')
        ? 'empty'
        : 'info';
    const en = words.replace(/^[a-z](?=[a-z]+:)/, (letter) => letter.toUpperCase());
    const own = reword(remark, en);
    return { tone, en, ja: en, ...own, links: own.links?.slice(0, MOST_LINKS) };
  });
}

const asQueries = (queries: readonly string[]): NoteLink[] => queries.map((query) => ({ label: query, query }));
const asPaths = (paths: readonly string[]): NoteLink[] => paths.map((path) => ({ label: path, path }));

function reword(remark: Remark, en: string): Partial<Note> {
  switch (remark.kind) {
    case 'stale':
      return { ja: staleInJapanese(remark) };
    case 'behind': {
      const lags = remark.projects.map(
        ({ name, behind }) => `${name} は ${behind?.of} より ${behind?.commits} コミット`,
      );
      return { ja: `${lags.join('、')}遅れています。` };
    }
    case 'unchecked': {
      const names = remark.projects.map(({ name }) => name).join(', ');
      return { en: `Not checked for uncommitted edits: ${names}.`, ja: `未コミットの変更は確認していません: ${names}` };
    }
    case 'timed out':
      return { ja: '制限時間に達したため、結果は一部だけです。パスを絞ってください。' };
    case 'not all mounted':
      return { ja: `${remark.filesLeft} 件のファイルをまだ読んでいません。再読み込みすると続きを読みます。` };
    case 'routes cut':
    case 'routes timed out':
    case 'line counts incomplete':
    case 'outline incomplete':
    case 'candidates capped':
    case 'not all resolved':
      return { ja: '上限に達したため、すべては調べていません。' };
    case 'lines abandoned':
      return { ja: `${remark.count} 行は照合に時間がかかりすぎました。パターンを簡単にしてください。` };
    case 'objects missing':
      return { ja: `${remark.count} 件のファイルは、リポジトリに内容がありません。` };
    case 'only stored versions':
    case 'tags unread':
      return { ja: '索引に保存されたバージョンだけが対象です。' };
    case 'manifests unread':
      return { ja: '制限時間内にすべてのマニフェストを読めませんでした。再読み込みすると続きを読みます。' };

    case 'no match': {
      const [advice, japanese] = NO_MATCH_ADVICE[remark.mode];
      const count = remark.filesSearched?.toLocaleString('en');
      return {
        en: `No match${count ? ` in ${count} files` : ''}. ${advice}`,
        ja: `${count ? `${count} 件のファイルを探しましたが、` : ''}見つかりませんでした。${japanese}`,
      };
    }
    case 'nothing to search':
      return { en: 'No match: the filters leave no file to search.', ja: '絞り込みの条件に合うファイルがありません。' };
    case 'spelled otherwise':
      return {
        en: 'No match. The files spell it:',
        ja: '見つかりませんでした。ファイルでの表記:',
        links: asQueries(remark.spellings),
      };
    case 'also spelled':
      return {
        en: 'The files also spell it:',
        ja: 'ファイルにはほかの表記もあります:',
        links: asQueries(remark.spellings),
      };
    case 'glob fits projects':
      if (remark.isSearched)
        return { ja: `その名前のファイルに一致がないため、プロジェクト（${remark.glob}/）を検索しました。` };
      return { ja: `「/」のないパターンはファイル名に一致します。プロジェクトを指すには ${remark.glob}/ と書きます。` };
    case 'respelling': {
      const { word, names } = remark.respelling;
      return {
        en: `No file has "${word}". Did you mean:`,
        ja: `「${word}」はどのファイルにもありません。もしかして:`,
        links: asQueries(names),
      };
    }
    case 'absent': {
      const words = remark.words.join(', ');
      const { language } = remark;
      return {
        en: `In none of the files: ${words}.${language ? ` They are in ${language}, so ask in that.` : ''}`,
        ja: `どのファイルにもない語: ${words}。${language ? `ファイルは${language === 'English' ? '英語' : '日本語'}で書かれています。` : ''}`,
      };
    }
    case 'quotes relaxed':
      return { ja: '引用符のとおりの箇所がないため、通常の語として探しました。' };
    case 'idle exclusion':
      return { ja: '除外の条件に合うファイルはありません。' };
    case 'others left off':
      return { ja: `同名の別のものやコメントの ${remark.count} 行は、最後に表示します。` };
    case 'namesakes':
      return {
        en: 'Several definitions have this name:',
        ja: 'この名前の定義は複数あります:',
        links: remark.namesakes.map(({ query, uses }) => ({ label: `${query} (${uses})`, query })),
      };
    case 'depends':
      return {
        en: 'Projects that depend on it:',
        ja: 'これに依存するプロジェクト:',
        links: remark.uses.map(({ tree, pin, stated }) => ({
          label: `${tree.name} ${pinText(pin)}`,
          path: stated.path,
          lines: `${stated.line}`,
        })),
      };

    case 'routes of name':
      return {
        en: 'Its routes:',
        ja: '対応するルート:',
        links: asQueries(remark.routes.map(({ method, route }) => `${method} ${route}`)),
      };
    case 'no handler':
      return { ja: 'このルートのハンドラは見つかりませんでした。' };
    case 'no routes':
      return { tone: 'empty', en: 'No routes were found here.', ja: 'ルートは見つかりませんでした。' };
    case 'routes from specification':
      return { ja: 'ハンドラが見つからないため、OpenAPI の定義から一覧にしています。' };
    case 'routes partly known':
      return { ja: `${remark.count} 件のルートには、特定できない部分があります。` };
    case 'routes unresolved':
      return {
        en: 'Routes that could not be worked out:',
        ja: '特定できなかったルート:',
        links: asPaths(remark.places),
      };
    case 'operations without handler':
      return {
        ja: `OpenAPI の ${remark.operations.length} 件の操作は、ハンドラが見つかりません: ${remark.operations.slice(0, 5).join('、')}`,
      };

    case 'no dependencies':
      return { ja: '依存関係を記したマニフェストはありません。' };
    case 'samples left out':
      return {
        en: 'Left out, as examples or fixtures:',
        ja: 'サンプルやテスト用のため除いたもの:',
        links: asPaths(remark.manifests),
      };
    case 'poms missing':
      return {
        ja: `次の POM が索引にないため、一部のバージョンを特定できません: ${remark.poms.slice(0, 5).join('、')}`,
      };
    case 'broken manifests':
      return { ja: `読めなかったマニフェスト: ${remark.manifests.map(({ path }) => path).join('、')}` };

    case 'left out': {
      const counts = [...remark.counts].map(([kind, count]) => `${LEFT_OUT[kind] ?? kind} ${count}`);
      return {
        en: en.replace(' of these lines', ' of this text'),
        ja: `このテキストに含まれないもの: ${counts.join('、')}`,
      };
    }
    case 'several endings':
      return { en: 'Several files end so.', ja: '該当するファイルが複数あります。' };
    case 'several sections':
      return { en: 'Several have that name.', ja: 'その名前のものが複数あります。' };
    case 'same text':
      return { ja: 'テキストはどちらも同じです。' };
    case 'no changed file matches':
      return { tone: 'empty', ja: '該当するファイルに変更はありません。' };
    case 'only cells moved':
      return { ja: 'セルの位置が変わっただけで、テキストは同じです。' };
    case 'coarse diff':
      return { ja: '違いが大きいため、全体の置き換えとして表示しています。' };
    case 'not compared':
      return { ja: `${remark.count} 件のファイルは、片方を読めないため比較していません。` };
    case 'definitions not listed':
      return {
        ja: `${remark.files} 件のソースファイルが変わっています。フォルダーを絞ると、変わった定義も表示します。`,
      };
    case 'history cut':
    case 'commits cut':
      return { ja: 'これより古いコミットは含まれていない場合があります。' };
    case 'no commits':
      return { tone: 'empty', ja: 'これを変更したコミットはありません。' };
    case 'release': {
      const { release, isInServed, merges } = remark;
      const merged = merges.map(({ id, date, subject }) => `${id} ${date} ${subject}`).join('、');
      const first = release ? `最初のリリース: ${release}。` : 'どのリリースにも含まれていません。';
      return { ja: `${first}${isInServed ? '' : 'HEAD には含まれていません。'}${merged && `マージ: ${merged}`}` };
    }
    case 'origins': {
      const origins = remark.origins.map(({ id, author, release }) => `${id} ${author}（${release ?? '未リリース'}）`);
      return { ja: `作者と最初のリリース: ${origins.join('、')}` };
    }
    case 'patch cut':
      return { ja: `上限に達したため、残りの ${remark.count} 件のファイルの差分は省いています。` };
    case 'sides not served':
      return { ja: `${remark.count} 件のファイルは、大きすぎるかテキストでないため省いています。` };
    case 'only stored':
    case 'commit out of reach':
    case 'version out of reach':
      return { ja: 'リポジトリから読めないため、索引に保存された内容だけを表示しています。' };
    case 'former names':
      return { ja: `以前の名前: ${remark.names.map(({ path, until }) => `${path}（${until} まで）`).join('、')}` };
    case 'lines not traced':
      return { ja: 'このファイルは行単位で追えないため、ファイル全体の履歴を表示しています。' };
    case 'never committed':
      return { tone: 'empty', ja: 'このファイルを含むコミットはありません。' };
    case 'older commits':
      return { ja: 'これより古いコミットは含まれていません。' };
    case 'search stopped':
      return { ja: '制限時間に達しました。フォルダーやファイルで絞ると速くなります。' };
    case 'documents not searched':
      return { ja: `${remark.count} 件の文書の変更は検索していません。パスで指定すると検索します。` };
    case 'no change matches':
      return {
        en: 'No match in the lines that commits added or removed.',
        ja: 'コミットで追加・削除された行には見つかりませんでした。',
      };
    default:
      return {};
  }
}

function staleInJapanese(remark: SourceRemark & { kind: 'stale' }): string {
  const { cause, projects } = remark;
  const names = projects
    .flatMap(({ name, difference }) => (difference?.kind === 'files' ? difference.files.map(({ path }) => path) : name))
    .slice(0, 10)
    .join('、');
  if (cause === 'unreachable' || cause === 'unread by last build')
    return `索引が古い可能性があります。${names} を読み取れません。`;
  const command = remark.cause === 'outdated' && /project-index build[^,]*/.exec(remark.advice.toRefresh())?.[0];
  const next = {
    outdated: command ? `更新するには: ${command}` : '',
    updating: '更新中です。少し待ってから再読み込みしてください。',
    failed: '更新に失敗しました。原因はサーバーのログにあります。',
  }[cause];
  return `索引が古くなっています。${names} は作成後に変更されました。${next}`;
}
