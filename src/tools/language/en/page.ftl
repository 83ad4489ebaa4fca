# The review's page. It is given every message that starts with page-, in both languages.

page-game = Game
page-other-language = 日本語
page-switch-language = Show the page in Japanese
page-switch-pieces = Kanji or Latin letters for the pieces and moves (P)
page-board = The position
page-first = Start (Home)
page-previous-mark = Previous mistake (↑)
page-previous = Back one move (←)
page-next = Forward one move (→)
page-next-mark = Next mistake (↓)
page-last = End (End)
page-flip = Flip the board (F)
page-back = Back to the game
page-graph = The winning chance, move by move
page-moves = Moves
page-start = Start
page-better = Better
page-declare = declare a win
page-candidates-before = Other candidates
page-candidates = Candidates for the next move
page-before = The board is before the move. Green is the better move, and red the one played.
page-engine-notes = Engine output in the record
page-worst = Worst moves
page-none = None
page-summary = Summary
page-keys = ← → moves · ↑ ↓ mistakes · F flips · P changes the pieces · click a move of a line to see it, and Esc to return

header-start = Started
header-end = Ended
header-event = Event
header-site = Place
header-time = Time control
header-opening = Opening
header-title = Title
