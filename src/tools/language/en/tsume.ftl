# The mating problems that `hisshi review` collects, and their page.

tsume-title = Mate in { $plies }
tsume-played = From the mate that was played at move { $number } ({ $game })
tsume-missed = From the mate that was not played at move { $number } ({ $game })
tsume-progress = Composing problems { $bar }
tsume-none = No mate made a proper problem, so nothing was written to { $path }

page-problem = Problem
page-previous-problem = Previous problem (←)
page-next-problem = Next problem (→)
page-undo = Take back
page-hint = Hint
page-answer = Show a move
page-promote = Promote
page-decline = Do not promote
page-your-move = Mate with a check on every move. Tap a piece, then its square.
page-promotion = Does the piece promote?
page-hinted = This piece gives the next check.
page-illegal = That move is not legal.
page-not-check = That is not a check.
page-check = Check.
page-go-on = Right. Find the next check.
page-escapes = After this answer there is no mate. Tap the board to try again.
page-too-slow = That does not mate in time. Tap the board to try again.
page-solved = Mate!
