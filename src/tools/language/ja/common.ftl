# Words that all the commands share.

failure = エラー: { $text }
warning = 警告: { $text }

side-black = 先手
side-white = 後手
side-shitate = 下手
side-uwate = 上手

piece-pawn = 歩
piece-lance = 香
piece-knight = 桂
piece-silver = 銀
piece-gold = 金
piece-bishop = 角
piece-rook = 飛車
piece-king = 玉
piece-tokin = と金
piece-promoted-lance = 成香
piece-promoted-knight = 成桂
piece-promoted-silver = 成銀
piece-horse = 馬
piece-dragon = 龍

ending-resignation = 投了
ending-checkmate = 詰み
ending-try = トライ
ending-declaration = 入玉宣言
ending-time-forfeit = 時間切れ
ending-disconnection = 接続切れ
ending-illegal-move = 反則手
ending-foul = 反則
ending-default = 不戦勝
ending-repetition = 千日手
ending-impasse = 持将棋
ending-move-limit = 最大手数
ending-agreement = 合意
ending-no-mate = 不詰
ending-adjournment = 封じ手
ending-interruption = 中断

move-count = { $moves }手
result-win = まで{ move-count }で{ $side }の勝ち（{ $ending }）。
result-draw = まで{ move-count }で引き分け（{ $ending }）。
result-no-mate = まで{ move-count }で不詰。
result-unfinished = { move-count }まで（終局していません）。

## The program's help. The English is in the doc comments of `cli`.

help-heading-usage = 使い方
help-heading-commands = コマンド
help-heading-arguments = 引数
help-heading-options = オプション
help-values = [値: { $values }]
help-default = [既定: { $value }]
help-any-help = ヘルプを表示する
help-any-lang = review・play・mate・brinkmate の言語 [既定: システムの言語]
help-any-pairs = エンジンの USI オプション（複数指定できます）
help-any-input_encoding = 読み込むファイルの文字コード [既定: 自動判別]
help-any-force = 出力先にある棋譜が失われる場合でも上書きする
help-hisshi = 将棋エンジン。コマンドを省略すると、標準入出力で USI エンジンとして動きます。
help-hisshi-version = バージョン、使用する命令セット、内蔵の評価関数を表示する
help-bench = 決まった局面を探索し、ノード数と速度を表示する
help-genfens = 互角に近い多様な序盤の局面を出力する
help-perft = 指定した手数の手順を数える
help-convert = 棋譜を KIF・KI2・CSA・JKF・USI・SFEN の間で変換する
help-book = 定跡を作成・取り込み・結合・検索する
help-match = USI エンジン同士を対局させ、レーティング差を求める
help-selfplay = 自己対局で学習データを作る
help-train = 評価関数を学習する
help-learn = 自己対局・学習・対局を繰り返して評価関数を強くする
help-judge = 短い探索が優勢な側を当てる割合を測る
help-csa = floodgate などの CSA サーバーで対局する
help-completions = シェルの補完スクリプトを出力する
help-examples =
    例:
      hisshi play --level 5級                     端末で対局する
      hisshi review game.kif --html game.html     勝負の分かれ目を調べる
      hisshi mate problem.kif                     詰将棋を解く
      hisshi convert game.kif --to csa            棋譜の形式を変換する
