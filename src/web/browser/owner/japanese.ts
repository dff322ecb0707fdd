/** The owner's words in Japanese. The English, and that of anything not listed here, comes from the server. */

export const JAPANESE_RULES: Record<string, string | undefined> = {
  'files tracked': 'tracked（git で追跡しているファイル）',
  'files unignored': 'unignored（git の無視ルールに該当しないファイル）',
  'files all': 'all（無視ルールを適用しない）',
  'include everything': 'すべて',
  'exclude nothing': 'なし',
  'comments served': '提供する',
};

/** Why a file is skipped. */
export const JAPANESE_REASONS: Record<string, string | undefined> = {
  untracked: 'git で追跡されていません（git add するか、--untracked で作成すると提供します）',
  ignored: 'git の無視ルールに該当します（--no-ignore で作成すると提供します）',
  excluded: 'exclude で除外されています',
  'not included': 'include に含まれていません',
  'never indexed': '常に対象外です（バージョン管理のデータ、node_modules、索引、Office のロックファイルなど）',
  'sensitive name': '秘密を含みそうな名前です（設定の allow に書くと提供します）',
  link: 'リンクはたどりません',
  submodule: 'サブモジュールです（別のプロジェクトとして追加できます）',
  'LFS pointer': 'git には内容へのポインターしかありません',
  'missing object': 'リポジトリに内容がありません',
  'no longer tracked': '無視ルールに該当し、git で追跡されなくなったファイルです',
  moved: 'のちに非公開の名前に変わったファイルです',
  'not checked out': 'スパースチェックアウトの範囲外です',
  'not a regular file': '通常のファイルではありません',
  'bad name': '扱えない名前です',
  'too large': '大きすぎます（設定の maxFileBytes、maxDocumentBytes で変えられます）',
  binary: 'バイナリです（テキストなら、設定で encoding を指定します）',
  encoding: '文字コードを判別できません（設定で encoding を指定します）',
  unreadable: '読み取れません',
  encrypted: '暗号化されています',
  corrupt: '壊れています',
  scanned: 'スキャン画像だけで、テキストがありません',
  'old-format': '古い形式です',
  'too-costly': '読み取りに時間やメモリがかかりすぎます',
};
