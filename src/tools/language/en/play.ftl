# `hisshi play`.

play-default-name = Player
play-furigoma-player = Furigoma: { $faces }. More pawns, so you start.
play-furigoma-engine = Furigoma: { $faces }. More tokins, so Hisshi starts.
play-level = Hisshi plays at level { $level } ({ $rank }).
play-greeting = You are { $side }. { play-level }
play-instructions = Type a move as 7g7f, P-7f or ７六歩, or hint, undo, resign, save, help or quit.
play-prompt = { $number }. Your move>
play-prompt-over = undo, save or quit>
play-player-move = { $number }. You: { $move } ({ $usi })
play-engine-move = { $number }. Hisshi: { $move } ({ $usi })
play-promote = Promote? [Y/n]
play-no-move = No move was made.
play-check = Check!
play-threat = Careful: Hisshi threatens mate in { $plies }.
play-warnings-on = You will be warned of a threat of mate.
play-warnings-off = You will not be warned of a threat of mate.
play-can-declare = You can win by typing declare.
play-cannot-declare = You cannot declare
play-player-wins = { $result } You win.
play-engine-wins = { $result } Hisshi wins.
play-over = The game is over.
play-hint = Hint: { $move } ({ $usi })
play-hint-declare = Hint: declare
play-no-hint = there was no time to find a hint; raise --movetime
play-taken-back = Taken back.
play-nothing-to-undo = you have no move to take back
play-no-moves = No move has been played.
play-perpetual-check = { $move } is illegal: perpetual check may not bring about a position for the fourth time

play-clocks = Time left: you { $player }, Hisshi { $engine }.
play-main-and-byoyomi = { $main } + { $seconds } s
play-byoyomi = { $seconds } s a move
play-countdown = { $seconds } seconds left.

play-saving = Saving to { $path }, now and after every move.
play-saved = Saved. Next: { $command }
play-unsaved = The game is not saved. Type save, or quit again.
play-save-failed = warning: { $error }; type save with another name
play-bad-level = a level is 1 to { $levels }, or a rank from 15 kyu to { $top }: 5k, 3dan, 5級, 三段

play-second-game = a second game starts here; only one can be resumed
play-skill-level = SkillLevel is set by --level
play-no-time = a clock needs some --time or --byoyomi
play-cannot-save = cannot save to { $path }
play-format = a game is saved as .kif, .kifu, .ki2, .csa or .jkf
play-exists = it already exists, and is not this game's file
play-lost = the game, position { $game }, is not saved

play-commands =
    Moves:  7g7f    P-7f    ７六歩
            8h2b+   Bx2b+   ２二角成    promoting (Bx2b= or ２二角不成 declines)
            P*5e    P*5e    ５五歩打    dropping
    hint         the best move, at full strength
    undo         take back your last move
    resign       give up
    declare      claim a win with an entered king
    warn         turn the warning of a threat of mate on or off
    save [FILE]  write the record, now and after every move
    level LEVEL  change Hisshi's strength: 1 to 23, or a rank such as 5k or 3dan
    board, flip  draw the board again, or from the other side
    moves        list the moves so far
    quit         leave
