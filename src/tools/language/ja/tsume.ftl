# The mating problems that `hisshi review` collects, and their page.

tsume-title = { $plies }手詰
tsume-played = { $number }手目からの実戦の詰みより（{ $game }）
tsume-missed = { $number }手目にあった、実戦では指されなかった詰みより（{ $game }）
tsume-progress = 詰将棋を作成中 { $bar }
tsume-none = 詰将棋にできる詰みがなかったので、{ $path } には何も保存していません

page-problem = 問題
page-previous-problem = 前の問題（←）
page-next-problem = 次の問題（→）
page-undo = 戻す
page-hint = ヒント
page-answer = 正解手
page-promote = 成る
page-decline = 成らない
page-your-move = 王手の連続で詰ませてください。駒、行き先の順にタップします。
page-promotion = 成りますか？
page-hinted = 次はこの駒で王手します。
page-illegal = その手は指せません。
page-not-check = その手は王手になっていません。
page-check = 王手。
page-go-on = 正解です。次の王手を指してください。
page-escapes = こう応じられると詰みません。盤をタップするとやり直せます。
page-too-slow = その手では手数内に詰みません。盤をタップするとやり直せます。
page-solved = 詰みました！
