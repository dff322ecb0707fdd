/**
 * Near-synonyms in software and in business systems, one group on each line. A model wrote them, without seeing any
 * benchmark.
 */
export const THESAURUS = `delete remove erase deletion 削除 消去 消す 消し
create make generate creation 作成 生成 作る 作り
add append insert addition 追加 挿入 加え 足す
change modify edit alter 変更 編集 変え 書き換え
update refresh renew 更新 アップデート リフレッシュ
get fetch retrieve obtain got 取得 取り出 フェッチ
find search lookup found 検索 探す 探し サーチ
show display shown 表示 見せ
hide hidden conceal invisible 非表示 隠す 隠し
start begin launch began 開始 起動 始め 立ち上げ
stop halt terminate kill 停止 止め 止ま
exit quit shutdown 終了 シャットダウン
run execute exec ran invoke 実行 動かす 動かし 走らせ
restart reboot relaunch 再起動 リスタート
pause suspend 一時停止 中断 サスペンド
resume continue 再開 続行 続け
cancel abort interrupt 中止 キャンセル 取り消 取消
enable activate 有効 オンに
disable deactivate off 無効 オフに
allow permit 許可 許す 許容
deny reject refuse forbid forbidden 拒否 禁止 弾く 弾か
prevent avoid 防止 回避 防ぐ 避け
skip ignore omit exclude 無視 除外 スキップ 飛ばす
include contain 含む 含め 含ま
save store persist 保存 格納 永続化 セーブ
keep retain preserve kept retention 保持 維持 残す 残し
load read 読み込 読込 ロード 読み取
write wrote written 書き込 書込 書く
copy duplicate clone 複製 コピー 複写
move relocate 移動 移す 移し
replace substitute swap 置換 置き換え 差し替え
override overwrite overridden overwritten 上書き オーバーライド
merge combine join concatenate concat 結合 統合 マージ まとめ
split divide separate 分割 分け 分離
convert transform conversion cast 変換 コンバート
choose select pick chosen choice 選択 選ぶ 選び 選べ
sort order ordering ソート 並び替え 並べ替え 順番
filter narrow 絞り込 絞込 フィルタ 抽出
compare comparison diff difference 比較 差分 違い 比べ
check verify validate verification 検証 確認 チェック バリデーション
calculate compute calc 計算 算出 求め
clear reset wipe クリア リセット 初期化
clean cleanup purge prune 掃除 クリーンアップ 片付け
undo revert rollback 元に戻 ロールバック 戻す 戻し
restore recover recovery 復元 復旧 リストア リカバリ
wait await sleep 待機 待つ 待ち
repeat loop iterate iter 繰り返 反復 ループ
retry reattempt retries 再試行 リトライ やり直
try attempt 試行 試す 試し
use usage utilize 使用 利用 使う 使い
specify designate 指定 指示
define definition declare declaration def 定義 宣言
register registration enroll signup 登録 サインアップ
assign allocate alloc 割り当て 割当 アサイン
detect discover discovery 検出 検知 見つけ
notify notification alert 通知 アラート 知らせ
increase raise grow increment 増加 増や 増え 上げる
decrease reduce shrink decrement 削減 減少 減ら 下げる
extend expand 拡張 広げ
customize customise custom カスタマイズ カスタム 独自 自作
switch toggle 切り替 切替 トグル
finish complete done completion 完了 終わ 済み
share shared common 共有 共通 シェア
list enumerate listing 一覧 リスト 列挙
open reopen 開く 開け 開き オープン
close dismiss 閉じ クローズ
need require mandatory necessary 必須 必要
support compatible compatibility compat 対応 互換 サポート

error err exception エラー 例外 異常
fail failure unsuccessful 失敗 こけ 通らな
crash panic segfault die クラッシュ 落ちる 落ちた 異常終了
hang freeze stuck stall frozen 固ま フリーズ ハング 応答しな
slow sluggish lag 遅い 遅く 重い 低速
fast quick speed rapid 高速 速い 速く 速度
performance perf throughput 性能 パフォーマンス スループット
bug defect glitch 不具合 バグ 欠陥
problem issue trouble 問題 トラブル 課題
fix repair patch 修正 直す 直し 改修
broken corrupt damaged broke 破損 壊れ
wrong incorrect invalid bad 不正 誤り 間違 おかしい
correct valid proper 正しい 正しく 正常 妥当
missing absent lack 欠落 不足 見つからな 存在しな
lose lost loss vanish disappear 消失 消え 失わ 紛失
warning warn caution 警告 注意 ワーニング
cause reason 原因 理由
workaround mitigation mitigate 回避策 対処 対策
flaky intermittent unstable sporadic 不安定 たまに 時々
duplicate dup dupe redundant twice 重複 二重 ダブり
conflict collision clash collide 競合 衝突 コンフリクト
mismatch inconsistent discrepancy 不一致 不整合 ずれ 合わな
stale outdated old 古い 古く
deprecated obsolete legacy 非推奨 廃止 レガシー
garbled mojibake 文字化け 化け
succeed success ok 成功 うまくい
exceed overflow 超過 超え あふれ オーバーフロー
debug troubleshoot diagnose diagnostic デバッグ 調査 診断
traceback stacktrace backtrace スタックトレース トレースバック
throw raise thrown threw 送出 投げ スロー
catch rescue caught trap 捕捉 キャッチ 捕まえ

big large huge 大きい 大きな 巨大 大量
small tiny little 小さい 小さな 小さく
maximum max largest 最大 上限
minimum min smallest 最小 下限 最低
limit cap restrict restriction quota 制限 制約 限度
size length len サイズ 長さ 大きさ 容量
count number num cnt 件数 個数 回数 カウント
empty blank 空白 空欄 空の 未入力
null nil none undefined ヌル 未定義
same identical equal equivalent eq 同じ 同一 等しい
multiple several many multi 複数 多数
all every entire whole 全て すべて 全部 全体
partial part portion 一部 部分
first initial 最初 初回 先頭
last final 最後 最終 末尾
latest newest recent 最新 直近
previous prev prior earlier 以前 前回 直前
current cur curr 現在 今の カレント
automatic auto automate 自動 勝手に
manual manually 手動 手作業
temporary temp tmp transient ephemeral 一時 暫定
permanent persistent durable 永続 恒久
default fallback 既定 デフォルト 初期値 フォールバック
optional omittable 任意 省略
unique distinct uniq 一意 ユニーク 固有
random rand shuffle 乱数 ランダム 無作為
simple easy basic 簡単 単純 シンプル
priority precedence 優先 プライオリティ
range span 範囲 レンジ 区間
threshold cutoff 閾値 しきい値
ratio rate percentage percent 割合 比率 パーセント
average mean avg 平均 アベレージ

time timestamp datetime 時刻 日時 タイムスタンプ
date day 日付 年月日
timezone tz タイムゾーン 時差
timeout deadline タイムアウト 時間切れ
expire expiry expiration ttl lifetime 有効期限 期限切れ 失効
delay latency defer postpone 遅延 遅れ 遅らせ レイテンシ
interval period frequency 間隔 周期 頻度
duration elapsed 期間 経過 所要時間
schedule cron periodic recurring 定期 スケジュール 定時
second sec secs 秒数 秒間
millisecond ms millis msec ミリ秒

configuration config settings conf cfg 設定 コンフィグ 構成
option flag opt オプション フラグ
parameter param argument arg 引数 パラメータ
environment env environ 環境
variable var 変数
initialize init initialise setup bootstrap 初期化 初期設定 セットアップ
command cmd subcommand コマンド 命令
terminal console shell tty cli 端末 ターミナル コンソール シェル
output print stdout 出力 アウトプット
input stdin enter 入力 インプット
verbose detail verbosity 詳細 詳しく 詳しい
quiet silent suppress silence mute 抑制 抑止 黙らせ
prompt interactive 対話 プロンプト
autocomplete completion suggest suggestion 補完 候補 サジェスト
alias shorthand nickname 別名 エイリアス
shortcut hotkey keybinding keymap ショートカット キーバインド
dryrun preview simulate プレビュー ドライラン
documentation docs doc manual guide ドキュメント 文書 説明書 マニュアル
example sample demo サンプル 使用例 見本
tutorial quickstart walkthrough チュートリアル 入門
step procedure instruction 手順 ステップ やり方
description desc explanation explain 説明 解説
overview summary outline 概要 要約 サマリ
specification spec requirement 仕様 要件
information info metadata meta 情報 メタデータ
feature functionality capability 機能 フィーチャー
behavior behaviour 挙動 動作 振る舞
architecture design 設計 アーキテクチャ
rule policy convention 規則 ルール 規約 ポリシー

directory folder dir ディレクトリ フォルダ
path filepath pathname パス
file filename ファイル
location place position pos 場所 位置
suffix extension ext 拡張子 接尾辞 サフィックス
prefix leading 接頭辞 プレフィックス
symlink softlink symbolic シンボリックリンク
glob wildcard ワイルドカード グロブ
disk storage drive volume ディスク ストレージ ボリューム
filesystem fs ファイルシステム
compress zip gzip deflate 圧縮
decompress unzip extract unpack 解凍 展開
archive tarball tar アーカイブ 書庫
backup snapshot dump バックアップ スナップショット 退避
source src origin ソース
destination dest dst target 宛先 出力先 対象 ターゲット

request req リクエスト 要求
response res resp reply respond レスポンス 応答 返答
send sent transmit submit 送信 送る 送り 送ら
receive recv incoming 受信 受け取 届く 届か
server backend srv サーバ バックエンド
client frontend クライアント フロントエンド
route endpoint router ルーティング エンドポイント 経路
url uri link href リンク
handler controller ハンドラ コントローラ
middleware interceptor ミドルウェア インターセプタ
header hdr ヘッダ
body payload content 本文 ボディ ペイロード 内容
redirect forward redirection リダイレクト 転送
session cookie セッション クッキー
upload attach attachment アップロード 添付
download dl ダウンロード
static asset 静的 アセット
template tmpl tpl boilerplate scaffold テンプレート 雛形 ひな形
cache memoize memoization キャッシュ
invalidate evict eviction 破棄 追い出
pagination paginate paging pager ページング ページネーション ページ送り
throttle ratelimit debounce スロットリング レート制限 流量
cors crossorigin preflight クロスオリジン プリフライト
mime mimetype mediatype メディアタイプ
querystring qs クエリ文字列 クエリパラメータ
websocket ws ウェブソケット
stream streaming ストリーム 逐次
chunk fragment segment piece チャンク 断片
context ctx コンテキスト 文脈
status state 状態 ステータス 状況
message msg メッセージ 文言
email mail smtp メール

connect connection conn 接続 コネクション つなが 繋が
disconnect disconnection hangup 切断 切れる 切れた
network net ネットワーク 通信
address addr ip アドレス
host hostname domain ホスト ドメイン
socket sock ソケット
listen bind bound 待ち受け リッスン バインド
proxy gateway relay プロキシ ゲートウェイ 中継
resolve resolution resolver 解決 名前解決
protocol proto プロトコル
keepalive heartbeat ping キープアライブ ハートビート
offline unreachable unavailable オフライン 不通
balancer lb balancing 負荷分散 ロードバランサ
buffer buf バッファ
remote upstream リモート 上流
local localhost loopback ローカル 手元

database db datastore データベース
table tbl テーブル
row record entry レコード エントリ
column col field カラム フィールド 項目
query sql クエリ 問い合わせ 照会
index idx indices インデックス 索引 添字
schema ddl スキーマ テーブル定義
migration migrate マイグレーション 移行
transaction tx txn トランザクション
identifier id uuid 識別子 番号
primary pk 主キー プライマリ
foreign fk 外部キー
relation relationship association 関連 リレーション 紐づ 紐付
model entity モデル エンティティ
aggregate aggregation tally 集計 集約
replica replication standby follower レプリカ レプリケーション
shard partition シャード パーティション
bulk batch 一括 バッチ まとめて
consistency integrity 整合性 一貫性
seed fixture 初期データ シード フィクスチャ
import ingest インポート 取り込 取込
export dump エクスポート 書き出
history audit trail 履歴 監査 証跡

build built compile compilation ビルド コンパイル 構築
install installation インストール 導入
uninstall uninstallation アンインストール
package pkg library lib パッケージ ライブラリ
dependency dep deps depend 依存
module mod モジュール
plugin addon extension プラグイン アドオン 拡張機能
version ver revision rev バージョン リビジョン 版数
upgrade bump アップグレード バージョンアップ
release publish ship リリース 公開 配布
bundle pack bundler バンドル 同梱
minify minimize minimise uglify 最小化 軽量化
optimize optimise tune optimization 最適化 チューニング 高速化
binary executable bin exe バイナリ 実行ファイル
artifact artefact dist 成果物 アーティファクト
pin lockfile freeze 固定 ロックファイル
workspace monorepo ワークスペース モノレポ
platform os プラットフォーム
lint linter リント 静的解析
format formatter fmt pretty 整形 フォーマット 書式
reload hotreload hmr リロード 再読み込み 再読込
license licence ライセンス 使用許諾
prerequisite precondition 前提 事前条件

test spec unittest テスト 試験
mock stub fake spy モック スタブ
assert assertion expect アサーション 期待
coverage cov カバレッジ 網羅
benchmark bench profiling ベンチマーク プロファイリング
measure measurement metric 計測 測定 メトリクス 指標
integration e2e 結合テスト 統合テスト
regression degrade degradation デグレ リグレッション 劣化
reproduce repro reproducible 再現
teardown dispose finalize 後始末 後処理

repository repo リポジトリ レポジトリ
commit changeset コミット
branch fork ブランチ フォーク
main master trunk メイン マスター
tag label タグ ラベル
changelog releasenotes 変更履歴 リリースノート
contribute contribution contributor 貢献 コントリビュート
review inspect inspection レビュー 点検 査読
author owner maintainer 作者 所有者 作成者 オーナー
refactor restructure rewrite リファクタ 書き直

deploy deployment rollout デプロイ 配備
production prod live 本番 プロダクション
development dev develop 開発
staging stg preprod ステージング 検証環境
container pod コンテナ ポッド
instance node machine vm インスタンス ノード マシン
service svc daemon サービス デーモン 常駐
application app program アプリ プログラム
pipeline workflow ci パイプライン ワークフロー
log logger logging ログ 記録
monitor watch observe 監視 モニタリング ウォッチ
trace track telemetry 追跡 トレース
health healthcheck liveness readiness ヘルスチェック 死活
outage downtime incident 障害 インシデント ダウン
scale autoscale scalability スケール 増設
failover redundancy availability 冗長 フェイルオーバー 可用性
memory mem ram heap メモリ ヒープ
cpu processor core プロセッサ コア数
maintenance maintain ops 保守 メンテナンス 運用
statistics stats analytics 統計
analyze analyse analysis 分析 解析
rotate rotation rollover ローテーション ローテート

authentication auth authenticate authn 認証
authorization authz authorize authorise auth 認可
login signin logon ログイン サインイン
logout signout logoff ログアウト サインアウト
password passwd pwd passphrase パスワード 暗証番号
credential secret creds 認証情報 資格情報 シークレット 機密
token jwt bearer apikey トークン
permission privilege role acl 権限 ロール パーミッション
administrator admin superuser root 管理者 アドミン
user account usr ユーザ 利用者 アカウント
encrypt encryption cipher crypto 暗号
decrypt decipher 復号
hash digest checksum fingerprint ハッシュ チェックサム ダイジェスト
signature sign sig 署名 シグネチャ
certificate cert ca 証明書
tls ssl https 暗号化通信
secure security safe safety 安全 セキュリティ
vulnerability vuln cve exploit 脆弱性
sanitize sanitise escape サニタイズ エスケープ 無害化
mask redact obfuscate マスク 伏せ 秘匿
allowlist whitelist ホワイトリスト 許可リスト
blocklist blacklist denylist ban ブラックリスト 拒否リスト
mfa 2fa otp totp 二要素 二段階 多要素 ワンタイム
sso saml oidc シングルサインオン
csrf xsrf forgery 偽造 フォージェリ
leak leakage expose exposure 漏洩 漏えい 漏れ リーク
isolate sandbox isolation 隔離 サンドボックス
revoke revocation 剥奪 失効

concurrent parallel simultaneous concurrency 並行 並列 同時
asynchronous async nonblocking 非同期
synchronous sync synchronize synchronise 同期
sequential serial consecutive 順次 直列 順に
thread worker goroutine coroutine スレッド ワーカー コルーチン
process proc subprocess プロセス
lock mutex semaphore ロック 排他
race deadlock contention デッドロック 競合
queue backlog fifo キュー 待ち行列
job task ジョブ タスク
background detached バックグラウンド 裏で
promise future deferred プロミス
event evt signal イベント シグナル
callback cb hook listener コールバック フック リスナー
emit fire trigger dispatch 発火 トリガー 発生
subscribe subscription consumer 購読 サブスクライブ
channel chan topic チャネル チャンネル トピック

serialize serialise marshal stringify シリアライズ 直列化
parse deserialize unmarshal decode パース 解析 デシリアライズ デコード
encoding charset encode codec 文字コード エンコード 符号化
string str text txt 文字列 テキスト
character char rune 文字
integer int numeric 整数 数値
float decimal double 小数 浮動
boolean bool 真偽 ブール
array list slice vector vec 配列
map dictionary dict hashmap 辞書 連想配列 マップ
object obj struct structure オブジェクト 構造体
value val バリュー
regex regexp pattern 正規表現 パターン
delimiter separator delim sep 区切り デリミタ セパレータ
newline linebreak eol crlf 改行
whitespace space indent 空白 スペース インデント 字下げ
trim strip truncate 切り詰 トリム 除去
normalize normalise canonical 正規化
uppercase lowercase capitalize case 大文字 小文字
yaml yml ヤムル
csv tsv spreadsheet 表計算 スプレッドシート
nested recursive hierarchy 入れ子 ネスト 再帰 階層
child children descendant 子要素 子孫 配下
parent ancestor 親要素 祖先 上位

function func fn method 関数 メソッド
call invoke invocation 呼び出 呼出 呼ぶ
return result ret 戻り値 返り値 結果 返す
type kind category 種類 種別 タイプ 分類
property prop attribute attr 属性 プロパティ
interface trait contract インターフェース インタフェース
implement implementation impl 実装
inherit subclass derive inheritance 継承 派生
constant const immutable readonly 定数 不変 読み取り専用
reference ref pointer ptr 参照 ポインタ
constructor ctor instantiate コンストラクタ インスタンス化
annotation decorator 注釈 アノテーション デコレータ
condition conditional cond predicate 条件 分岐 判定
expression expr formula 数式 計算式
syntax grammar notation 構文 文法 記法 書き方
namespace ns scope 名前空間 スコープ
utility util helper ユーティリティ ヘルパー
comment note remark memo コメント 備考 注記

screen page view 画面 ページ ビュー
button btn ボタン
click tap press クリック タップ 押す 押し
dialog modal popup dialogue ダイアログ モーダル ポップアップ
menu navigation nav navbar メニュー ナビゲーション
navigate transition 遷移 移る
dropdown combobox pulldown プルダウン ドロップダウン セレクトボックス
component widget element elem 部品 コンポーネント 要素 ウィジェット
render draw paint drawn 描画 レンダリング
style css stylesheet スタイル 装飾
theme skin appearance テーマ 見た目 外観
color colour カラー 配色 色を 色の
layout arrangement align レイアウト 配置 揃え
image img picture photo 画像 イメージ 写真
chart graph plot diagram グラフ チャート 図表
title heading caption タイトル 見出し 件名
progress spinner loading 進捗 プログレス
locale i18n localization l10n internationalization 多言語 国際化 ロケール
translate translation 翻訳 訳す
language lang 言語
accessibility a11y aria アクセシビリティ
mobile smartphone phone モバイル スマホ 携帯

invoice bill billing 請求 インボイス
payment pay paid checkout 支払 決済 払う 払い
deposit remittance 入金 振込 振り込 送金
refund reimburse reimbursement 返金 払い戻 精算
order purchase buy bought 注文 受注 発注 購入
quote quotation estimate 見積
price cost fee charge 価格 料金 単価 値段
amount total sum subtotal 金額 合計 総額 小計
tax vat 消費税 税率 税込 税額
discount coupon rebate 割引 値引 クーポン
round rounding ceil floor 端数 丸め 四捨五入 切り捨て
sales revenue sell sold 売上 売り上げ 販売
stock inventory 在庫 棚卸 ストック
reserve reservation booking 予約 引当 引き当て
product item goods sku 商品 製品 品目
quantity qty 数量 個数
shipment shipping delivery deliver 出荷 配送 発送 納品
warehouse depot 倉庫 入庫 出庫
customer client buyer 顧客 得意先 取引先 お客
supplier vendor procurement 仕入 調達 業者 ベンダー
employee staff personnel 社員 従業員 職員 担当者
company organization org organisation tenant 会社 組織 企業 テナント
department dept division team 部署 部門 チーム
member membership 会員 メンバー
approve approval accept 承認 決裁 稟議
apply application submission 申請 申込 申し込 提出
reject decline remand 却下 差し戻 差戻 否認
draft unpublished 下書き ドラフト 一時保存
report form slip voucher 帳票 伝票 レポート フォーム
print printout 印刷 プリント 印字
contract agreement 契約 約款
accounting ledger journal bookkeeping 会計 経理 仕訳 元帳
closing cutoff settlement 締め 締日 決算
due deadline 期日 期限 納期 締切
reconcile reconciliation matching 消込 消し込 照合 突合
salary payroll wage 給与 給料 賃金
attendance timesheet 勤怠 出勤 打刻
postal postcode zipcode address 住所 郵便番号 所在地
inquiry enquiry contact 問い合わせ 問合せ 連絡`;
