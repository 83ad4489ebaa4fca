# `hisshi review`.

value-even = Even
value-lead = { $side } { $chance } (+{ $lead })
value-winning = { $side } is winning
value-mate = { $side } mates in { $plies }
value-won = { $side } wins

mark-inaccuracy = Inaccuracy
mark-mistake = Mistake
mark-blunder = Blunder
mark-missed_mate = Missed mate in { $plies }
mark-missed_brinkmate = Missed brinkmate
mark-ignored_threat = Ignored threat of mate in { $plies }

figure-opening = Opening
figure-castle = Castle
figure-accuracy = Accuracy
figure-best = Best moves
figure-share = { $best } of { $all }
figure-inaccuracy = Inaccuracies
figure-mistake = Mistakes
figure-blunder = Blunders
figure-missed_mate = Missed mates
figure-missed_brinkmate = Missed brinkmates
figure-ignored_threat = Ignored threats

review-game = Game { $game } of { $all }
review-game-of-file = { review-game }: { $path }
review-labelled = { $label }: { $text }
review-comma = {", "}
review-handicap = Handicap: { $name }. { $result }
review-illegal = (illegal)
review-chance-fell = { $fault }: { $side }'s winning chance went from { $before } to { $after }.
review-chance-stayed = { $fault }: { $side }'s winning chance stayed at { $after }.
review-better = Better: { $line }
review-others = Also: { $moves }
review-section = { $heading }:
review-empty-section = { $heading }: none
review-turning-points = Turning points
review-worst-turning-points = Turning points (the worst { $top } of { $all })
review-threats = Threats and brinkmates:
review-threat = Threat
review-brinkmate = Brinkmate
review-last = Last position: { $value }
review-best = Best: { $line }
review-other = Also: { $line } [{ $value }]
review-problems-title = Mistakes found by Hisshi

review-progress = Reviewing { $bar }, about { $time } left
review-wrote = Wrote { $path }
review-wrote-problems = Wrote { $path }, with { $count ->
    [one] 1 problem
    *[other] { $count } problems
    }
review-unread = error: { $error }; this file is left out
review-empty-folder = { $path } has no .kif, .kifu, .ki2, .ki2u, .csa, .jkf or .usi file
review-too-many-games = { $path }: the games are more than the limit of { $limit }; name fewer files, or pick one game of a file with --game
review-no-such-game = there is no game { $wanted }: the last is game { $last }
review-too-long = { $path }: game { $game } has more than the limit of { $limit } moves
review-no-such-player = --player: no game has a player named { $name }; give a name as the records have it, or black or white
review-output-format = --output must end in .kif, .kifu, .ki2, .csa or .jkf, which can hold comments
review-output-is-input = --output { $path } is one of several files to review, and would get the games of them all
review-page-is-record = --html { $path } names a record, not a page

opening-static_rook = Static Rook
opening-yagura = Yagura
opening-gangi = Gangi
opening-bishop_exchange = Bishop Exchange
opening-double_wing = Double Wing
opening-side_pawn = Side Pawn
opening-sleeve_rook = Sleeve Rook
opening-right_fourth_file_rook = Right Fourth File Rook
opening-central_rook = Central Rook
opening-fourth_file_rook = Fourth File Rook
opening-third_file_rook = Third File Rook
opening-ishida = Ishida
opening-opposing_rook = Opposing Rook

castle-static_anaguma = Static Rook Anaguma
castle-ranging_anaguma = Ranging Rook Anaguma
castle-millennium = Millennium
castle-silver_crown = Silver Crown
castle-diamond_mino = Diamond Mino
castle-high_mino = High Mino
castle-kimura_mino = Kimura Mino
castle-mino = Mino
castle-half_mino = Half Mino
castle-tower_mino = Tower Mino
castle-left_mino = Left Mino
castle-silver_yagura = Silver Yagura
castle-gold_yagura = Gold Yagura
castle-half_yagura = Half Yagura
castle-doi_yagura = Doi Yagura
castle-yagura = Yagura
castle-right_king = Right King
castle-gangi = Gangi
castle-elmo = Elmo
castle-peerless_golds = Peerless Golds
castle-boat = Boat
castle-nakahara = Nakahara
castle-crab = Crab
castle-central_house = Central House
