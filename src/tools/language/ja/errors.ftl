# Errors, which `errors.rs` chooses by their types. Their English is where each type is defined.

## The rules

error-no-piece = { $square }に駒がありません
error-opponents-piece = { $square }の駒は相手の駒です
error-wrong-pattern = { $piece }はそのようには動けません
error-blocked = 途中にほかの駒があります
error-own-piece = { $square }には自分の駒があります
error-cannot-promote = { $piece }は成れません
error-promotion-zone = 成れるのは、敵陣に入るとき、敵陣の中で動くとき、敵陣から出るときだけです
error-must-promote = 行き所のない駒になるので、{ $piece }は成らなければなりません
error-not-in-hand = 持ち駒に{ $piece }がありません
error-drop-on-piece = { $square }には駒があるので打てません
error-dead-drop = 行き所のない場所に{ $piece }は打てません
error-two-pawns = 二歩です（{ $number }筋）
error-pawn-drop-mate = 打ち歩詰めです
error-king-in-check = 自玉に王手がかかったままです
error-no-declaration = この対局のルールには入玉宣言がありません
error-king-outside = 玉が敵陣に入っていません
error-in-check = 玉に王手がかかっています
error-few-pieces = 敵陣にある玉以外の駒は{ $number }枚で、10枚必要です
error-few-points = 点数は{ $points }点で、{ $needed }点必要です

## Positions

error-impossible = ありえない局面です
error-two-kings = { $side }の玉が2枚あります
error-too-many = { $piece }が成駒を含めて{ $count }枚あります（駒は全部で{ $limit }枚です）
error-cannot-be-held = { $piece }は持ち駒にできません
error-setup-pawns = { $side }の{ $number }筋が二歩です
error-dead-piece = { $square }の{ $piece }は行き所のない駒です
error-waiting-check = 手番でない{ $side }の玉に王手がかかっています
error-large-move-number = 手数が上限を超えています
error-sfen-field = SFEN が途中で終わっています（{ $field } がありません）
error-sfen-trailing = SFEN のあとに余分な { $text } があります
error-sfen-ranks = SFEN の盤面が9段ではなく{ $number }段です
error-sfen-squares = SFEN の{ $rank }段目が9マスではなく{ $squares }マスです
error-sfen-piece = SFEN の{ $rank }段目の { $text } は駒ではありません
error-sfen-turn = SFEN の手番が b でも w でもなく { $text } です
error-sfen-hands = SFEN の持ち駒 { $text } を読めません（- または R2Pb のように書きます）
error-sfen-move-number = SFEN の手数 { $text } は10億以下の整数ではありません
error-no-start = startpos か SFEN があるはずの位置に { $text } があります
error-no-moves-keyword = startpos のあとが moves ではなく { $text } です

## Moves

error-illegal = { $text } は反則です
error-numbered-illegal = { $number }手目の { $text } は反則です
error-unmarked-foul = { $cause }（この手で負けになった対局なら、最後に「反則勝ち」か %ILLEGAL_MOVE が必要です）
error-numbered-move = { $number }手目 { $text }
error-move-number = { $number }手目
error-not-a-move = { $text } は指し手として読めません（例：７六歩、76歩、7g7f）
error-not-usi = { $text } は USI 形式の指し手ではありません（例：7g7f、8h2b+、P*5e）
error-ambiguous = { $one } か { $other } か決められません
error-turn = { $side }の手番です
error-no-previous = 直前の指し手がないので「同」は使えません
error-promoting-drop = 駒を打つときには成れません
error-cannot-drop = { $piece }は打てません
error-other-piece = { $square }の駒は{ $named }ではなく{ $found }です
error-no-mover = { $square }に動ける{ $piece }はなく、持ち駒にもありません
error-no-such-motion = その動きで{ $square }に行ける{ $piece }はありません

## Records

error-line = { $path } の { $line } 行目
error-no-game = { $path } には局面も棋譜もありません
error-no-record = { $text } は KIF・KI2・CSA・JKF・USI・SFEN のどの棋譜としても読めません
error-other-format = 別の形式の棋譜が混ざっています
error-read-as = { $cause }（ファイルは { $encoding } として読みました）
error-not-kif-line = { $text } は指し手でも終局の表記でもコメント（*）でもありません
error-not-kif-move = { $text } は指し手でも終局の表記でもありません
error-words-first = { $text } は指し手の前に余分な文字があります（コメントは * で始めます）
error-not-time = { $text } は消費時間として読めません（例：( 0:03/00:01:15)）
error-pass = { $number }手目がパスなので、この棋譜は扱えません
error-move-order = { $expected }手目のはずの位置に{ $found }手目があります
error-after-end = 終局のあとに { $text } があります
error-board-ranks = 盤面が9段ではなく{ $number }段です
error-rank-squares = { $rank }段目が9マスではなく{ $squares }マスです
error-not-csa-move = { $text } は CSA 形式の指し手ではありません（例：+7776FU）
error-not-csa = { $text } は CSA 形式ではありません（コメントは ' で始めます）
error-not-jkf = JKF として読めません
error-handicap = 「二枚落ち」などの手合割か、{ $names } のいずれかを指定してください

## Files

error-cannot-read = { $path } を読み込めません
error-cannot-write = { $path } に書き込めません
error-too-large = 上限の { $number } バイトを超えています
error-not-regular = 通常のファイルではありません
error-not-record = { $path } は棋譜ではないので、上書きしません
error-other-kind = { $path } は別の種類のファイルなので、上書きしません
error-read-only = 読み取り専用です
error-loss = 今の内容が失われます。上書きするには --force を付けてください
error-training-data = 学習用のデータです。`hisshi convert` で棋譜に変換できます
error-busy = 実行中の別のコマンドが書き込んでいます
error-changed = ほかのプログラムが書き換えています
error-spare = { $cause }。新しい内容は { $path } に保存しました
error-long-line = 行の長さが上限の { $number } バイトを超えています
error-not-text = { $line } 行目を { $encoding } の文字として読めません
error-encoding = utf-8、shift_jis、euc-jp、utf-16le などの文字コードを指定してください
error-not-utf8 = 行の { $number } バイト目が UTF-8 ではありません
error-in-utf8 = { $path } は UTF-8 で保存しました（{ $cause }）
error-shift-jis = Shift_JIS では { $text } を表せません

## The engine

error-network = 評価関数を読み込めません
error-resources = メモリーかスレッドを確保できません
error-solver-memory = 詰み探索用のメモリ { $number } MB を確保できません
error-no-king = 手番の{ $attacker }が攻方になりますが、{ $defender }に玉がありません
error-unknown-option = { $name } というオプションはありません

## The system, on Unix. Windows speaks the user's language.

error-os-not-found = ファイルまたはフォルダーが見つかりません（OS エラー { $number }）
error-os-denied = アクセス権がありません（OS エラー { $number }）
error-os-folder = ファイルではなくフォルダーです（OS エラー { $number }）
error-os-full = ディスクに空きがありません（OS エラー { $number }）
