/** The page's own words, in English and Japanese, and the choice between them. */

type Language = 'en' | 'ja';

const LANGUAGE_KEY = 'project-index.language';

export const number = (count: number): string => count.toLocaleString('en');
const counting = (noun: string, unit: string): Pair<(count: number) => string> => [
  (count) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`,
  (count) => `${number(count)} ${unit}`,
];

type Pair<Words> = [en: Words, ja: Words];
const withText = (en: (name: string) => string, ja: (name: string) => string): Pair<typeof en> => [en, ja];

const PAIRS = {
  // Everywhere
  projects: ['Projects', 'プロジェクト'],
  project: ['Project', 'プロジェクト'],
  dependencies: ['Dependencies', '依存関係'],
  served: ['What is served', '提供内容'],
  log: ['Agents’ calls', '呼び出し履歴'],
  otherLanguage: ['日本語', 'English'],
  switchTheme: ['Switch between light and dark', 'ライトとダークを切り替える'],
  skipToContent: ['Skip to the content', '本文へ移動'],
  loading: ['Loading…', '読み込み中…'],
  gone: ['The server does not answer.', 'サーバーが応答しません。'],
  goneBrowse: [
    'If it was stopped, run project-index browse again and open the address that it prints.',
    '停止した場合は、project-index browse をもう一度実行し、表示されたアドレスを開いてください。',
  ],
  retry: ['Try again', '再試行'],
  more: ['Show more', 'さらに表示'],
  nextPart: ['Next', '次へ'],
  firstPart: ['First', '最初へ'],
  close: ['Close', '閉じる'],
  filter: ['Filter', '絞り込み'],
  nothing: ['Nothing here.', '該当するものはありません。'],
  fileCount: counting('file', 'ファイル'),
  lineCount: counting('line', '行'),
  commitCount: counting('commit', 'コミット'),
  passageCount: counting('passage', '件'),
  projectCount: counting('project', 'プロジェクト'),
  routeCount: counting('route', 'ルート'),
  andMore: [(count: number) => `and ${number(count)} more`, (count: number) => `ほか ${number(count)} 件`],

  // Signing in
  signIn: ['Sign in', 'サインイン'],
  signOut: ['Sign out', 'サインアウト'],
  needsSecret: [
    'This page needs the secret that project-index browse printed. Open that address, or paste it here.',
    'このページには project-index browse が表示したシークレットが必要です。そのアドレスを開くか、ここに貼り付けてください。',
  ],
  needsToken: [
    'This server needs a token. Its owner can give you one.',
    'このサーバーにはトークンが必要です。管理者から受け取ってください。',
  ],
  needsSignIn: withText(
    (host) => `This server needs you to sign in at ${host}.`,
    (host) => `このサーバーを使うには ${host} でのサインインが必要です。`,
  ),
  token: ['Token', 'トークン'],
  secret: ['Address or secret', 'アドレスまたはシークレット'],
  useToken: ['Use a token instead', 'トークンを使う'],
  remember: ['Remember it in this browser', 'このブラウザーに保存する'],
  refused: ['It was not accepted, or it has expired.', '受け付けられなかったか、有効期限が切れています。'],
  signInFailed: withText(
    (cause) => `Signing in failed: ${cause}`,
    (cause) => `サインインできませんでした: ${cause}`,
  ),
  open: ['Open', '開く'],

  // Searching
  search: ['Search', '検索'],
  searchHint: ['Search, or paste path:first-last', '検索、または パス:開始行-終了行 を貼り付け'],
  mode: ['Mode', '検索方法'],
  ranked: ['Words', 'キーワード'],
  usages: ['Usages', '定義と参照'],
  exact: ['Exact', '完全一致'],
  regex: ['Regex', '正規表現'],
  rankedHint: [
    'A question or some words. The best passages come first.',
    '質問や単語で探し、関連の強い順に表示します。',
  ],
  usagesHint: [
    'Where a name, a column or a route is defined and used.',
    '名前、カラム、ルートの定義と使われている場所を探します。',
  ],
  exactHint: [
    'Every line that has this text, in this case.',
    '大文字と小文字を区別し、その文字列を含む行をすべて探します。',
  ],
  regexHint: ['Every line that an RE2 pattern matches.', 'RE2 のパターンに一致する行をすべて探します。'],
  scope: ['Where to search', '検索範囲'],
  allProjects: ['All projects', 'すべてのプロジェクト'],
  filters: ['Filters', '絞り込み'],
  path: ['Path', 'パス'],
  pathHint: ['folder, or *.java', 'フォルダー、*.java など'],
  exclude: ['Exclude', '除外'],
  kind: ['Kind', '種類'],
  anyKind: ['Everything', 'すべて'],
  docs: ['Documents', 'ドキュメント'],
  code: ['Code', 'コード'],
  source: ['Code, without tests', 'コード（テスト以外）'],
  context: ['Lines around', '前後の行'],
  filesOnly: ['Files only', 'ファイル名だけ'],
  apply: ['Apply', '適用'],
  filesByProject: ['Files by project', 'プロジェクト別のファイル数'],
  filesByFolder: ['Files by folder', 'フォルダー別のファイル数'],
  amongShown: ['Among those shown', '表示中の内訳'],
  linesInFiles: [
    (lines: string, files: string) => `${lines} in ${files}`,
    (lines: string, files: string) => `${files}に ${lines}`,
  ],
  atLeast: withText(
    (count) => `At least ${count}`,
    (count) => `${count}以上`,
  ),
  best: withText(
    (count) => `The best ${count}`,
    (count) => `上位 ${count}`,
  ),
  definition: ['Definition', '定義'],
  unsure: [
    'These have the name, but what they refer to is not known',
    '以下は同じ名前ですが、何を指すかは特定できていません',
  ],
  other: ['These mean something else, or are comments', '以下は同名の別のもの、またはコメントです'],
  alsoIn: ['The same text is in', '同じ内容の場所'],

  // Reading
  files: ['Files', 'ファイル'],
  goToFile: ['Go to file', 'ファイルを探す'],
  outline: ['Outline', 'アウトライン'],
  rendered: ['Preview', 'プレビュー'],
  text: ['Text', 'テキスト'],
  sheets: ['Sheets', 'シート'],
  history: ['History', '履歴'],
  lineHistory: ['History of these lines', 'この行の履歴'],
  copyPlace: ['Copy path', 'パスをコピー'],
  copied: ['Copied', 'コピーしました'],
  emptyFile: ['This file is empty.', 'このファイルは空です。'],
  pastTheEnd: withText(
    (lines) => `The file ends before line ${lines}.`,
    (lines) => `${lines} 行目はファイルの末尾より後です。`,
  ),
  extracted: [
    'Text extracted from a document. Line numbers count that text.',
    '文書から抽出したテキストです。行番号はこのテキストのものです。',
  ],
  picture: ['picture', '画像'],
  usesOf: withText(
    (name) => `Definition and uses of ${name}`,
    (name) => `${name} の定義と参照`,
  ),
  openAsSearch: ['Open as a search', '検索結果として開く'],
  modules: ['Modules', 'モジュール'],
  entryPoints: ['Entry points', 'エントリーポイント'],
  indexed: withText(
    (age) => `indexed ${age}`,
    (age) => `${age}に索引を作成`,
  ),
  behind: [
    (count: number, of: string) => `${count} behind ${of}`,
    (count: number, of: string) => `${of} より ${count} コミット遅れ`,
  ],
  current: ['Up to date', '最新'],
  outdated: ['Out of date', '要更新'],
  updating: ['Updating', '更新中'],
  failed: ['Update failed', '更新に失敗'],
  unreachable: ['Source unreachable', 'ソースを読めません'],
  packages: ['Packages', 'パッケージ'],

  // The past and the links
  commits: ['Commits', 'コミット'],
  versions: ['Versions', 'バージョン'],
  version: ['Version', 'バージョン'],
  routes: ['Routes', 'ルート'],
  route: ['Route', 'ルート'],
  handler: ['Handler', 'ハンドラ'],
  place: ['Place', '場所'],
  test: ['test', 'テスト'],
  searchHistory: ['Search the history', '履歴を検索'],
  inMessages: ['In messages', 'メッセージから'],
  inChanges: ['In changed lines', '変更された行から'],
  browseFiles: ['Files at this commit', 'この時点のファイル'],
  wholeCommit: ['The whole commit', 'コミット全体'],
  viewFile: ['View file', 'ファイルを表示'],
  uncommitted: ['Not committed yet', '未コミットの変更'],
  compare: ['Compare', '比較'],
  compareFrom: ['From', '比較元'],
  compareTo: ['To', '比較先'],
  asServed: ['As served now', '現在の内容'],
  sincePrevious: withText(
    (name) => `Changes since ${name}`,
    (name) => `${name} からの変更`,
  ),
  onlyIn: [
    (count: string, side: string) => `${count} only in ${side}`,
    (count: string, side: string) => `${side} だけにある ${count}`,
  ],
  changedFiles: withText(
    (count) => `${count} changed`,
    (count) => `${count}を変更`,
  ),
  noTextChange: ['No line of its text has changed.', 'テキストの変更はありません。'],
  diffCut: ['The rest of this diff is too long to show here.', '差分が長いため、以降は省いています。'],
  added: ['Added', '追加'],
  removed: ['Removed', '削除'],
  changed: ['Changed', '変更'],
  tag: ['tag', 'タグ'],
  branch: ['branch', 'ブランチ'],
  stored: ['stored', '保存済み'],
  uses: ['Uses', '依存先'],
  usedBy: ['Used by', '依存元'],
  package: ['Package', 'パッケージ'],
  unresolved: ['unresolved', '未確定'],
  statedAt: ['Stated at', '記述場所'],
  graphHint: [
    'An arrow leads from a project to one that it depends on, as their manifests say.',
    '矢印は、マニフェストに書かれた依存先のプロジェクトを指します。',
  ],
  noEdges: ['No project here depends on another.', 'プロジェクト間の依存関係はありません。'],
  unlinked: ['Linked to no other project', 'ほかのプロジェクトと依存関係がないもの'],

  // What is served
  servedHint: [
    'An agent can read what is served here, and nothing else. Only you see this page: it names what is withheld.',
    'エージェントが読めるのは、ここで提供している内容だけです。提供しないファイルの名前も載るため、このページは browse でだけ表示します。',
  ],
  freshness: ['Freshness', '鮮度'],
  servedColumn: ['Served', '提供'],
  skipped: ['Skipped', '対象外'],
  masked: ['Masked', 'マスク'],
  alsoServed: ['Also served', 'そのほかの提供'],
  rules: ['Rules', 'ルール'],
  wholePast: ['every commit', 'すべてのコミット'],
  exposesPast: [
    'Under these rules, an agent can also read the files (deleted ones too), patches and authors of every commit that leads to the served one, to a tag or to a branch of the main remote.',
    'このルールの範囲で、提供中のコミット、タグ、メインのリモートのブランチに至るすべてのコミットのファイル（削除済みを含む）、差分、作者も読めます。',
  ],
  exposesPackages: [
    'An agent can also read the installed source of each package that its manifests and lock files name.',
    'マニフェストやロックファイルにあるパッケージの、インストール済みのソースも読めます。',
  ],
  predatesMasks: [
    'It was indexed before today’s masks, so it may hold secrets that they would hide. Build it again.',
    '現在のマスクより前に作成されたため、隠すべき値が残っているかもしれません。作成し直してください。',
  ],
  notCompared: ['Not compared with its source.', 'ソースとは比較していません。'],
  toRefresh: [
    'The source has changed since. To refresh the index, run:',
    '作成後にソースが変わっています。更新するには次を実行します:',
  ],
  browseServed: ['Browse the served files', '提供中のファイルを見る'],
  maskedHint: [
    'These values look like secrets, and are replaced in all that is served.',
    '秘密の値とみなし、提供する内容では伏せ字にしています。',
  ],
  noneSkipped: ['No file is skipped.', '対象外のファイルはありません。'],
  noneMasked: ['No value is masked.', 'マスクした値はありません。'],
  logHint: [
    'What agents have asked, and what they were given. The newest is first.',
    'エージェントが求めたものと、返した内容です。新しい順に表示します。',
  ],
  noLog: [
    'To see what agents have asked and been given, start the server with --log FILE, and give browse the same flag.',
    'エージェントの呼び出しを見るには、サーバーを --log FILE 付きで起動し、browse にも同じ指定をします。',
  ],
  noCalls: ['No call has been logged yet.', '呼び出しはまだ記録されていません。'],
  time: ['Time', '日時'],
  asked: ['Asked', '要求'],
  given: ['Given', '返した内容'],
  refresh: ['Refresh', '更新'],
} satisfies Record<string, Pair<unknown>>;

type Words = { [Key in keyof typeof PAIRS]: (typeof PAIRS)[Key][0] };

export let language: Language;
export let words: Words;

function setLanguage(chosen: Language): void {
  language = chosen;
  words = Object.fromEntries(Object.entries(PAIRS).map(([key, [en, ja]]) => [key, chosen === 'ja' ? ja : en])) as Words;
  document.documentElement.lang = chosen;
}

export function switchLanguage(): void {
  setLanguage(language === 'ja' ? 'en' : 'ja');
  localStorage.setItem(LANGUAGE_KEY, language);
}

const preferred = [localStorage.getItem(LANGUAGE_KEY) ?? '', ...navigator.languages].find((tag) =>
  /^(en|ja)\b/.test(tag),
);
setLanguage(preferred?.startsWith('ja') ? 'ja' : 'en');

const AGE_UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function ageOf(iso: string): string {
  const age = Date.now() - Date.parse(iso);
  const [unit, ms] = AGE_UNITS.find(([, ms]) => age >= ms) ?? (['second', 1000] as const);
  return new Intl.RelativeTimeFormat(language).format(-Math.floor(age / ms), unit);
}
