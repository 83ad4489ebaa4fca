//! Choosing the language, and the help and errors in Japanese.

use hisshi::board::Handicap;

use super::program::Run;
use super::teaching::IGNORED_THREAT;
use super::{Folder, assert_says};

/// What is printed on either stream, with `variable` as `HISSHI_LANG` on a Japanese system.
fn printed(folder: &Folder, variable: &str, arguments: &str) -> String {
    let mut command = folder.command(arguments);
    command.env("HISSHI_LANG", variable).env("LANGUAGE", "ja_JP.UTF-8");
    let Run { stdout, stderr, .. } = Run::of(&mut command);
    stdout + &stderr
}

#[test]
fn the_flag_beats_the_variable_which_beats_the_system() {
    let folder = Folder::with("");
    let is_japanese = |variable, arguments| {
        printed(&folder, variable, arguments).starts_with("エラー: absent を")
    };
    assert!(is_japanese("ja", "review absent"));
    assert!(is_japanese("en", "review absent --lang ja"));
    assert!(is_japanese("en", "--lang=ja play --resume absent"));
    assert!(!is_japanese("ja", "--lang en review absent"));
    assert!(!is_japanese("en", "review absent"));
    assert!(!is_japanese("ja", "convert absent --to kif"));
    // Elsewhere the system's language is not in the environment.
    #[cfg(target_os = "linux")]
    assert!(is_japanese("", "review absent"));
}

#[test]
fn the_programs_help_is_translated_and_every_command_keeps_its_own() {
    let folder = Folder::with("");
    assert_says(
        &printed(&folder, "ja", "--help"),
        &["将棋エンジン", "使い方: hisshi", "コマンド:", "例:"],
    );
    for arguments in ["book probe --help", "help book probe", "help review", "review -h"] {
        assert_says(&printed(&folder, "ja", arguments), &[": hisshi", "-h, --help"]);
    }
}

#[test]
fn the_commonest_errors_come_in_japanese() {
    let folder = Folder::with("手合割：平手\n1 ７六歩(77)\n2 ３五歩(33)\n3 ２六歩(27)\n");
    folder.write("letter", "拝啓\n");
    folder.write("two", "startpos\nstartpos\n");
    folder.write("problem", "4k4/9/4P4/9/9/9/9/9/9 b G 1");
    folder.write("kingless", "9/9/9/9/9/9/9/9/4K4 b G 1");
    for (arguments, parts) in [
        ("review game", &["エラー: game の 3 行目", "2手目", "歩はそのようには動けません"][..]),
        ("review letter", &["letter の 1 行目", "どの棋譜としても読めません"]),
        ("review", &["次の引数が必要です", "使い方: hisshi review", "詳しくは --help"]),
        ("review game --nodes many", &["'many' は指定できません: 整数を"]),
        ("review game --notation x", &["指定できる値: japanese, western"]),
        ("play --sied black", &["'--sied' という引数はありません", "似た引数があります"]),
        ("review game --top 0", &["'0' は指定できません: 0 は範囲 1.. の外です"]),
        ("review game --nodes", &["'--nodes <N>' には値が必要です"]),
        ("review game --notation westen", &["似た値があります: 'western'"]),
        ("review game --json --json", &["'--json' は一度しか指定できません"]),
        ("review game -z", &["'-z' を値として渡すには '-- -z' と書きます"]),
        ("review game --option x", &["「名前=値」の形で"]),
        ("review game --input-encoding x", &["文字コードを指定してください"]),
        ("review game -o absent/a.kif", &["absent/a.kif に書き込めません"]),
        ("mate game --check --any", &["'--check' と '--any' は同時に指定できません"]),
        ("mate game --timeout 0", &["0 より大きく 1000000000 以下の秒数"]),
        ("mate problem -o problem", &["問題のファイルと同じものは指定できません"]),
        ("mate problem -o a.csa", &["変化を保存できる形式は"]),
        ("play --option SkillLevel=1", &["--level で指定してください"]),
        ("play --time 0", &["両方を 0 にはできません"]),
        ("play --save a.usi", &["a.usi に保存できません: 保存できる形式は"]),
        ("play --save game", &["game に保存できません: この対局のものではない"]),
        ("play --resume two", &["ここから2局目が始まります"]),
        ("mate kingless", &["手番の先手が攻方になりますが、後手に玉がありません"]),
        ("play --handicap queen", &["「二枚落ち」などの手合割"]),
    ] {
        assert_says(&printed(&folder, "ja", arguments), parts);
    }
}

/// Three words of Latin letters in a row are English, and not a name or a command.
#[track_caller]
fn assert_japanese(text: &str) {
    let is_word =
        |word: &&str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    for line in text.lines() {
        let words: Vec<_> = line.split(' ').collect();
        assert!(!words.windows(3).any(|three| three.iter().all(is_word)), "{line}\nin\n{text}");
        assert!(!["Black", "White", "{$"].iter().any(|word| line.contains(word)), "{line}");
    }
}

#[test]
fn all_the_help_of_the_players_commands_is_in_japanese() {
    for command in ["review", "play", "mate", "brinkmate"] {
        let help = printed(&Folder::with(""), "ja", &format!("{command} --help"));
        assert_says(&help, &["使い方: hisshi", "オプション:"]);
        assert_japanese(&help);
    }
}

#[test]
fn a_review_uses_the_players_words_and_its_json_does_not_change() {
    let handicap = format!("sfen {} moves 3c3d 7g7f 2b7g+ 8h7g resign", Handicap::Rook.position());
    let folder = Folder::with(&format!("{handicap}\n{IGNORED_THREAT}\n"));
    let report = folder.review("game --lang ja -o out.kif").unwrap();
    let first =
        ["第1局", "飛車落ち。まで4手で下手の勝ち（投了）", "疑問手", "悪手。上手の勝率", "最善：△"];
    assert_says(&report, &[&first[..], &["先手の勝ち（詰み）", "詰めろ：▲５二金"]].concat());
    assert_japanese(&report);
    assert_says(
        &folder.convert("out.kif", "kif"),
        &["Hisshi review: 下手：", "詰めろの受け損ない"],
    );
    assert_eq!(folder.review("game --json --lang ja"), folder.review("game --json --lang en"));
}

#[test]
fn a_game_is_played_in_japanese() {
    let typed = "ヘルプ;５五歩打;7g7e;宣言;棋力 九段;７六歩;棋譜;ヒント;待った;保存;投了";
    let arguments = "--lang ja --handicap 角落ち --level 初段 --time 10 --byoyomi 30";
    let said = Folder::with("").play(arguments, typed).unwrap();
    let start = ["あなたは下手です", "初段（レベル 16）", "あなた 10:00（秒読み30秒）"];
    let errors = [
        "反則です: 持ち駒に歩がありません",
        "歩はそのようには動けません",
        "宣言できません: 玉が",
        "15級〜八段",
    ];
    let end = ["2手目 あなた：▲７六歩", "ヒント：▲", "上手の勝ち（投了）。Hisshi の勝ち"];
    assert_says(&said, &[&start[..], &errors, &end].concat());
    assert_japanese(&said.replace("hisshi review", ""));
}
