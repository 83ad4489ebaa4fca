# The review's page. It is given every message that starts with page-, in both languages.

page-game = 対局
page-other-language = English
page-switch-language = 英語で表示する
page-switch-pieces = 駒と指し手を漢字／英字に切り替える（P）
page-board = 盤面
page-first = 開始局面（Home）
page-previous-mark = 前の悪手（↑）
page-previous = 一手戻る（←）
page-next = 一手進む（→）
page-next-mark = 次の悪手（↓）
page-last = 最終局面（End）
page-flip = 盤面を反転（F）
page-back = 本譜に戻る
page-graph = 形勢グラフ
page-moves = 棋譜
page-start = 開始局面
page-better = 最善
page-declare = 入玉宣言
page-candidates-before = ほかの候補手
page-candidates = 次の一手の候補
page-before = 盤面は指す前の局面です。緑が最善手、赤が実戦の手です。
page-engine-notes = 棋譜に残っているエンジンの出力
page-worst = 形勢を損ねた手
page-none = なし
page-summary = まとめ
page-keys = ← → 指し手 ・ ↑ ↓ 悪手 ・ F 反転 ・ P 駒の表示 ・ 読み筋の手をクリックで再生、Esc で本譜へ

header-start = 開始日時
header-end = 終了日時
header-event = 棋戦
header-site = 場所
header-time = 持ち時間
header-opening = 戦型
header-title = 表題
