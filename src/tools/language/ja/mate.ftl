# `hisshi mate` and `hisshi brinkmate`.

mate-status-done = { $all }問中{ $done }問終了
mate-status = 、{ $seconds }秒、{ $nodes }ノード、深さ{ $depth }、ハッシュ使用率{ $percent }%{ $plies ->
        [0] {""}
       *[other] 、{ $plies }手詰
    }

mate-problem = { $number }行目: { $sfen }
mate-tried-start = 開始局面を調べました
mate-tried-start-despite = 開始局面を調べました（棋譜の{ $ply }手目は王手ではないので、詰手順ではありません）
mate-tried-end = 最終局面（{ $moves }手目まで）を調べました
mate-found = { $plies }手詰{ $doubt }: { $line }
mate-found-defending = 玉方の手番から{ $plies }手で詰み{ $doubt }: { $line }
mate-not-shortest = （最短かどうかは未確認）
mate-already = すでに詰んでいます
mate-none = 不詰
mate-no-solution = 解なし
mate-unknown = 不明: 探索の上限に達しました
mate-cost = 時間: { $time }ミリ秒、ノード数: { $nodes }
mate-totals = 全{ $all }問: 詰み{ $mates }、不詰{ $failures }、不明{ $unknown }

## --check

mate-composers-line = 作意（{ $plies }手）を検討します: { $line }
mate-other-first-moves = ほかに詰む初手: { $moves }
mate-alternative = { $ply }手目 { $kind }: { $moves }
mate-kind-cook = 余詰
mate-kind-promotion = 成・不成の非限定
mate-kind-distance = 打点・移動先の非限定
mate-kind-order = 手順前後・迂回手順
mate-kind-last-move = 最終手余詰
mate-kind-unclassified = 詰むが、余詰かどうかは上限に達して不明
mate-kind-undecided = 上限に達して不明
mate-kind-longer = 変長
mate-kind-escapes = 不詰
mate-cooks = 見つかった余詰: { $count ->
        [0] なし
       *[other] { $count }件
    }
mate-left-in-hand = 駒余り: { $pieces }
mate-pieces = { $piece }{ $count }枚
mate-comma = 、
mate-nothing = なし

## Brinkmate

brinkmate-word = 必至
brinkmate-found = { $plies }手必至{ $doubt }: { $line }
brinkmate-none = { $plies }手以内の必至はありません
brinkmate-threat = 詰めろの手順: { $line }
brinkmate-mated = { $line } まで
brinkmate-delayed = { $line } で必至は解けません（無駄な手）
brinkmate-other-moves = そのほかの{ $count }通り
brinkmate-totals = 全{ $all }問: 必至{ $brinkmates }、即詰み{ $mates }、なし{ $failures }、不明{ $unknown }

## Errors

mate-same-file = --output に問題のファイルと同じものは指定できません
mate-format = 変化を保存できる形式は KIF・KI2・JKF だけです

## Help

help-mate = 詰将棋を解く
help-mate-problems = 局面（後ろに `moves ...` も可）、または局面・局面図・棋譜のファイル
help-mate-timeout = 1問あたりの制限時間（秒）
help-mate-nodes = 1問あたりのノード数の上限
help-mate-hash = ハッシュの上限（MB、全スレッドの合計）
help-mate-threads = スレッド数。問題の間で分け合う [既定: コア数]
help-mate-any = 最初に見つけた解で打ち切る（最短とは限らない）
help-mate-notation = 指し手の表記 [既定: japanese（英語では usi）]
help-mate-output = 解を変化つきで保存する（KIF、または拡張子の形式）
help-mate-json = 文章の代わりに、1問につき1行の JSON を出力する
help-mate-check = 余詰・変長・駒余りも調べる
help-brinkmate = 王手と詰めろの連続で必至をかける手順を探す
help-brinkmate-problems = { help-mate-problems }
help-brinkmate-timeout = { help-mate-timeout }
help-brinkmate-nodes = { help-mate-nodes }
help-brinkmate-hash = { help-mate-hash }
help-brinkmate-threads = { help-mate-threads }
help-brinkmate-any = { help-mate-any }
help-brinkmate-notation = { help-mate-notation }
help-brinkmate-output = { help-mate-output }
help-brinkmate-json = { help-mate-json }
help-brinkmate-plies = 探す手順の長さの上限（手数）
help-brinkmate-defences = 詰めろの手順と、それぞれの受けに対する詰手順も表示する
