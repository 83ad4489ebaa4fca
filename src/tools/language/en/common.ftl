# Words that all the commands share.

failure = error: { $text }
warning = warning: { $text }

side-black = Black
side-white = White
side-shitate = Black
side-uwate = White

piece-pawn = pawn
piece-lance = lance
piece-knight = knight
piece-silver = silver
piece-gold = gold
piece-bishop = bishop
piece-rook = rook
piece-king = king
piece-tokin = tokin
piece-promoted-lance = promoted lance
piece-promoted-knight = promoted knight
piece-promoted-silver = promoted silver
piece-horse = horse
piece-dragon = dragon

ending-resignation = resignation
ending-checkmate = checkmate
ending-try = try
ending-declaration = declaration
ending-time-forfeit = time forfeit
ending-disconnection = disconnection
ending-illegal-move = illegal move
ending-foul = foul
ending-default = default
ending-repetition = repetition
ending-impasse = impasse
ending-move-limit = move limit
ending-agreement = agreement
ending-no-mate = no mate
ending-adjournment = adjournment
ending-interruption = interruption

move-count = { $moves ->
    [one] 1 move
    *[other] { $moves } moves
    }
result-win = { $side } wins by { $ending } after { move-count }.
result-draw = Drawn by { $ending } after { move-count }.
result-no-mate = No mate after { move-count }.
result-unfinished = Unfinished after { move-count }.
