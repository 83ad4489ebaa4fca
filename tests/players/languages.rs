//! Choosing the language, and the help and errors in Japanese.

use super::program::Run;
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
    for (arguments, parts) in [
        ("review game", &["エラー: game の 3 行目", "2手目", "歩はそのようには動けません"][..]),
        ("review letter", &["letter の 1 行目", "どの棋譜としても読めません"]),
        ("review", &["次の引数が必要です", "使い方: hisshi review", "詳しくは --help"]),
        ("review game --nodes many", &["'many' は指定できません: 整数を"]),
        ("review game --notation x", &["指定できる値: japanese, western"]),
        ("play --sied black", &["'--sied' という引数はありません", "似た引数があります"]),
        ("play --handicap queen", &["「二枚落ち」などの手合割"]),
    ] {
        assert_says(&printed(&folder, "ja", arguments), parts);
    }
}
