# `hisshi mate` and `hisshi brinkmate`.

mate-status-done = { $done } of { $all } done
mate-status = ; { $seconds } s, { $nodes } nodes, depth { $depth }, table { $percent }%{ $plies ->
        [0] {""}
       *[other] , mate in { $plies }
    }

mate-problem = Line { $number }: { $sfen }
mate-tried-start = Tried the start position
mate-tried-start-despite = Tried the start position; move { $ply } of the record is not a check, so its line is no mate by checks
mate-tried-end = Tried the last position, after move { $moves }
mate-found = Mate in { $plies }{ $doubt }: { $line }
mate-found-defending = Mate in { $plies } from the defender's turn{ $doubt }: { $line }
mate-not-shortest = {" "}(not proved shortest)
mate-already = The defender is already mated
mate-none = No mate
mate-no-solution = No solution
mate-unknown = Unknown: the search reached a limit
mate-cost = Time: { $time } ms, nodes: { $nodes }
mate-totals = Problems: { $all }, mate: { $mates }, no mate: { $failures }, unknown: { $unknown }

## --check

mate-composers-line = Checking the record's line of { $plies }: { $line }
mate-other-first-moves = Other first moves that mate: { $moves }
mate-alternative = Move { $ply }, { $kind }: { $moves }
mate-kind-cook = cook
mate-kind-promotion = only another choice of promotion
mate-kind-distance = only another distance
mate-kind-order = only another order or a detour
mate-kind-last-move = another last move
mate-kind-unclassified = mates, but a limit hid whether it is a cook
mate-kind-undecided = undecided at a limit
mate-kind-longer = longer defence
mate-kind-escapes = escapes
mate-cooks = Cooks found: { $count ->
        [0] none
       *[other] { $count }
    }
mate-left-in-hand = Left in hand: { $pieces }
mate-pieces = { $count } { $piece }{ $count ->
        [1] {""}
       *[other] s
    }
mate-comma = ,{" "}
mate-nothing = none

## Brinkmate

brinkmate-word = Brinkmate
brinkmate-found = Brinkmate in { $plies }{ $doubt }: { $line }
brinkmate-none = No brinkmate within { $plies } { $plies ->
        [1] ply
       *[other] plies
    }
brinkmate-threat = Threat: { $line }
brinkmate-mated = mated by { $line }
brinkmate-delayed = only a delay; the brinkmate stands after { $line }
brinkmate-other-moves = the other { $count } moves
brinkmate-totals = Problems: { $all }, brinkmate: { $brinkmates }, mate: { $mates }, none: { $failures }, unknown: { $unknown }

## Errors

mate-same-file = --output would replace the problems
mate-format = only KIF, KI2 and JKF hold variations
