# What is wrong with a command's arguments. Its English is clap's, or that of `cli/values.rs`.

usage-more = 詳しくは --help をご覧ください。
usage-invalid = '{ $option }' に '{ $value }' は指定できません
usage-unexpected = '{ $text }' という引数はありません
usage-no-command = '{ $text }' というコマンドはありません
usage-missing = 次の引数が必要です:
usage-no-value = '{ $option }' には値が必要です
usage-conflict = '{ $one }' と '{ $other }' は同時に指定できません
usage-repeated = '{ $option }' は一度しか指定できません
usage-other = 引数が正しくありません: { $cause }
usage-values = {"["}指定できる値: { $values }]
usage-similar = ヒント: 似た引数があります: '{ $text }'
usage-similar-value = ヒント: 似た値があります: '{ $text }'
usage-as-value = ヒント: '{ $text }' を値として渡すには '-- { $text }' と書きます

usage-range = { $value } は範囲 { $range } の外です
usage-integer = 整数を指定してください
usage-seconds = 0 より大きく { $limit } 以下の秒数を指定してください
usage-minutes = 0 以上 { $limit } 以下の時間（分）を指定してください
usage-pair = 「名前=値」の形で指定してください
