# Errors of other modules. Each English text must be what that module writes; see `errors.rs`.
# A variable named number, piece, side, square or cause is checked and translated as one.

## The rules

error-no-piece = there is no piece on { $square }
error-opponents-piece = the piece on { $square } is the opponent's
error-wrong-pattern = a { $piece } does not move that way
error-blocked = another piece is in the way
error-own-piece = { $square } holds the mover's own piece
error-cannot-promote = a { $piece } cannot promote
error-promotion-zone = a promotion must start or end in the last three ranks
error-must-promote = a { $piece } must promote where it could never move again
error-not-in-hand = there is no { $piece } in hand
error-drop-on-piece = a drop needs an empty square, and { $square } is occupied
error-dead-drop = a { $piece } may not be dropped where it could never move
error-two-pawns = two pawns on file { $number }
error-pawn-drop-mate = a pawn drop may not give mate
error-king-in-check = the king is left in check
error-no-declaration = the rules of this game have no declaration
error-king-outside = the king is not in the enemy camp
error-in-check = the king is in check
error-few-pieces = { $number } other pieces are in the enemy camp, and 10 are needed
error-few-points = the pieces count { $number1 } points, and { $number2 } are needed

## Positions

error-impossible = the position is impossible
error-two-kings = { $side } has two kings
error-too-many = there are { $number1 } { $piece }s, promoted ones included, and a set has { $number2 }
error-cannot-be-held = a { $piece } cannot be held in hand
error-setup-pawns = { $side } has two pawns on file { $number }
error-dead-piece = the { $piece } on { $square } could never move
error-waiting-check = { $side } is in check but is not the side to move
error-sfen-field = the SFEN ends before its { $field }
error-sfen-trailing = the SFEN is followed by { $text }
error-sfen-ranks = the SFEN's board has { $number } ranks, not 9
error-sfen-squares = rank { $number1 } of the SFEN has { $number2 } squares, not 9
error-sfen-piece = rank { $number } of the SFEN has { $text }, which is not a piece
error-sfen-turn = the SFEN's side to move is { $text }, not b or w
error-sfen-hands = the SFEN's hands are { $text }, not - or pieces with counts, as in R2Pb

## Moves

error-illegal = { $move } is illegal
error-numbered-illegal = move { $number }, { $move }, is illegal
error-numbered-move = move { $number }, { $move }
error-move-number = move { $number }
error-not-a-move = { $text } is not a move, such as 7g7f, P-7f or ７六歩
error-not-usi = { $text } is not a move in USI notation, such as 7g7f, 8h2b+ or P*5e
error-ambiguous = it could be { $one } or { $other }
error-turn = it is { $side }'s turn
error-no-previous = no move comes before it, to give its square
error-promoting-drop = a piece cannot promote as it is dropped
error-cannot-drop = a { $piece } cannot be dropped
error-other-piece = the piece on { $square } is a { $piece1 }, not a { $piece2 }
error-no-mover = no { $piece } can move to { $square }, and there is none in hand
error-no-such-motion = no { $piece } can move to { $square } that way

## Records

error-line = { $path }, line { $number }
error-no-game = { $path } has no position and no game
error-no-record = { $text } starts no record in KIF, KI2, CSA, JKF, USI or SFEN
error-other-format = these moves are of a game in another format
error-not-kif-line = { $text } is not a move, an ending or a * comment
error-not-kif-move = { $text } is not a move or an ending
error-words-first = { $text } has words before its moves, and a comment would start with *
error-not-time = { $text } is not a time, such as ( 0:03/00:01:15)
error-pass = move { $number } of this game is a pass, which is not a move of shogi
error-move-order = move { $number1 } stands where move { $number2 } should
error-after-end = { $text } comes after the end of the game
error-board-ranks = the board has { $number } ranks, not 9
error-rank-squares = rank { $number1 } has { $number2 } squares, not 9
error-not-csa-move = { $text } is not a CSA move, such as +7776FU
error-not-csa = { $text } is not CSA, and a comment would start with '
error-not-jkf = this is not JKF
error-handicap = expected one of { $names }, or a Japanese name such as 二枚落ち

## Files

error-cannot-read = cannot read { $path }
error-cannot-write = cannot write { $path }
error-too-large = it is larger than the limit of { $number } bytes
error-not-regular = it is not a regular file
error-not-record = { $path } would be replaced, and is not a game record
error-read-only = it is read-only
error-loss = what it holds would be lost, and only --force replaces it
error-self-play = it holds self-play games for training, which only `hisshi train` and `hisshi selfplay` read
error-busy = another running command is writing it
error-changed = something else has changed it
error-spare = { $cause }, so the new version is in { $path }
error-long-line = the line is longer than the limit of { $number } bytes
error-not-text = line { $number } is not text in { $encoding }
error-encoding = expected an encoding, such as utf-8, shift_jis, euc-jp or utf-16le
error-not-utf8 = the line is not UTF-8 at byte { $number }
error-in-utf8 = { $path } is in UTF-8, as { $cause }
error-shift-jis = Shift_JIS cannot hold { $text }

## Values of options

error-seconds = expected a number of seconds above 0 and up to { $number }
error-pair = expected NAME=VALUE

## The system, on Unix. Windows speaks the user's language.

error-os-not-found = No such file or directory (os error { $number })
error-os-denied = Permission denied (os error { $number })
error-os-folder = Is a directory (os error { $number })
error-os-full = No space left on device (os error { $number })

## The argument parser

error-clap-error = error
error-clap-warning = warning
error-clap-tip = tip
error-clap-usage = Usage
error-clap-more = For more information, try '--help'.
error-clap-invalid = invalid value { $value } for { $option }
error-clap-unexpected = unexpected argument { $text } found
error-clap-missing = the following required arguments were not provided:
error-clap-no-value = a value is required for { $option } but none was supplied
error-clap-conflict = the argument { $one } cannot be used with { $other }
error-clap-repeated = the argument { $option } cannot be used multiple times
error-clap-values = {"["}possible values
error-clap-similar = a similar argument exists
error-clap-similar-value = a similar value exists
error-clap-as-value = to pass { $text } as a value, use { $form }
error-clap-range = { $value } is not in { $range }
error-clap-digit = invalid digit found in string
