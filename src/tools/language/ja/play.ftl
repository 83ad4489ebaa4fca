# `hisshi play`.

play-default-name = プレイヤー
play-furigoma-player = 振り駒：{ $faces }。歩が多いので、あなたから指します。
play-furigoma-engine = 振り駒：{ $faces }。と金が多いので、Hisshi から指します。
play-level = Hisshi の棋力は{ $rank }（レベル { $level }）です。
play-greeting = あなたは{ $side }です。{ play-level }
play-instructions = 指し手は ７六歩、76歩、7g7f のように入力します。ヒント、待った、投了、保存、ヘルプ、終了 も使えます。
play-prompt = { $number }手目 あなたの番>
play-prompt-over = 待った・保存・終了>
play-player-move = { $number }手目 あなた：{ $move }（{ $usi }）
play-engine-move = { $number }手目 Hisshi：{ $move }（{ $usi }）
play-promote = 成りますか？ [Y/n]
play-no-move = 指し手を取り消しました。
play-check = 王手！
play-threat = 詰めろです。放っておくと{ $plies }手で詰みます。
play-warnings-on = 詰めろがかかったらお知らせします。
play-warnings-off = 詰めろのお知らせを止めました。
play-can-declare = 「宣言」と入力すれば入玉宣言で勝てます。
play-cannot-declare = 宣言できません
play-player-wins = { $result }あなたの勝ちです。
play-engine-wins = { $result }Hisshi の勝ちです。
play-over = 対局は終わっています。
play-hint = ヒント：{ $move }（{ $usi }）
play-hint-declare = ヒント：入玉宣言
play-no-hint = ヒントを探す時間が足りません。--movetime を増やしてください
play-taken-back = 指し手を戻しました。
play-nothing-to-undo = 戻せる指し手がありません
play-no-moves = まだ一手も指していません。
play-perpetual-check = { $move } は反則です: 連続王手の千日手になります

play-clocks = 残り時間：あなた { $player }、Hisshi { $engine }
play-main-and-byoyomi = { $main }（秒読み{ $seconds }秒）
play-byoyomi = 秒読み{ $seconds }秒
play-countdown = 残り{ $seconds }秒です。

play-saving = { $path } に保存しました。以後は一手ごとに保存します。
play-saved = 保存しました。次に使うコマンド：{ $command }
play-unsaved = 棋譜を保存していません。「保存」するか、もう一度「終了」と入力してください。
play-save-failed = 警告: { $error }。別の名前で「保存」してください
play-bad-level = 棋力は 1〜{ $levels } のレベルか、15級〜{ $top }の段級位（5級、三段、5k、3dan など）で指定します

play-second-game = ここから2局目が始まります。再開できるのは1局だけの棋譜です
play-skill-level = SkillLevel は --level で指定してください
play-no-time = --time と --byoyomi の両方を 0 にはできません
play-cannot-save = { $path } に保存できません
play-format = 保存できる形式は .kif、.kifu、.ki2、.csa、.jkf です
play-exists = この対局のものではないファイルがすでにあります
play-lost = 棋譜を保存できませんでした（position { $game }）

play-commands =
    指し手：７六歩、76歩、同歩    7g7f     P-7f
            ２二角成、２二角不成  8h2b+    Bx2b+
            ５五歩打              P*5e
    ヒント（hint）        全力で読んだ最善手を示す
    待った（undo）        自分の最後の手を戻す
    投了（resign）        投了する
    宣言（declare）       入玉宣言をする
    詰めろ（warn）        詰めろのお知らせを入／切にする
    保存（save）[FILE]    棋譜を保存し、以後は一手ごとに保存する
    棋力（level）LEVEL    Hisshi の棋力を変える（1〜23、または 5級、三段 など）
    盤面（board）         盤面を表示する
    反転（flip）          盤面を反転する
    棋譜（moves）         ここまでの指し手を表示する
    終了（quit）          終了する

help-play = 端末で対局する
help-play-level = Hisshi の棋力（1〜23、または 5級、三段、5k、3dan など） [既定: 10級]
help-play-side = あなたの手番（先手、後手、振り駒とも書けます） [既定: 振り駒。駒落ちでは下手]
help-play-handicap = 手合割（香落ち、角落ち、飛車落ち、飛香落ち、二枚落ち〜十枚落ち など）
help-play-style = Hisshi の戦法（居飛車、振り飛車、中飛車、四間飛車、三間飛車、向かい飛車 とも書けます）
help-play-time = 双方の持ち時間（分） [既定: 時計なし]
help-play-byoyomi = 持ち時間を使い切ったあとの秒読み（秒）
help-play-warn = 詰めろがかかったら知らせる
help-play-board = 盤面と指し手の表記（漢字か英字か）
help-play-save = 棋譜を一手ごとにこの新しいファイルへ保存する
help-play-resume = 保存した対局、または任意の棋譜の最終局面から再開する
help-play-name = 棋譜に記すあなたの名前 [既定: プレイヤー]
help-play-movetime = Hisshi が一手やヒントに使う時間の上限（ミリ秒） [既定: 2000。時計があれば時計に従う]
help-play-seed = 振り駒と Hisshi の指し手を再現するための乱数の種
