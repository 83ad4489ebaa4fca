//! What sites and programs export, and lines that a reader could drop without a word.

use encoding_rs::SHIFT_JIS;

use crate::{DIAGRAM, DIAGRAM_SFEN, KIF, assert_refused, convert, printed};

const TO_USI: &str = "convert game --to usi";
const HEAD: &str = "手合割：平手\n先手：甲\n後手：乙\n手数----指手--\n";
const TWO_MOVES: &str = "1 ２六歩(27)\n2 ８四歩(83)\n";

#[test]
fn moves_among_words_are_played_kept_or_refused() {
    let four = "position startpos moves 2g2f 8c8d 2f2e 8d8e\n";
    for text in [
        "初手から　▲２六歩 △８四歩\n▲２五歩 △８五歩",
        "手合割：平手\n指し手：▲２六歩△８四歩\n▲２五歩 △８五歩",
        "手順 ２六歩 ８四歩 ２五歩 ８五歩",
        "1.▲２六歩 2.△８四歩\n3▲２五歩 4 △８五歩",
        "戦型：▲２六歩△８四歩\n第12王位戦\n▲２六歩△８四歩▲２五歩△８五歩まで4手で中断",
    ] {
        assert_eq!(convert(text, "usi"), four, "{text}");
    }
    let titled =
        convert(format!("初手▲２六歩の研究\n{HEAD}{TWO_MOVES}3 投了\n以下▲２五歩も"), "kif");
    assert!(
        titled.contains("\n*初手▲２六歩の研究\n") && titled.contains("\n*以下▲２五歩も\n"),
        "{titled}"
    );
    for (text, cause) in [
        ("初手より▲２六歩△８四歩と進み\n▲７六歩", "line 1: \"と進み\" is not a move"),
        (
            "▲２六歩△８四歩\n第2譜：▲２五歩△８五歩\n▲７六歩",
            "line 2: \"第2譜：▲２五歩△８五歩\" has words",
        ),
        ("7g7f 3c3d\n▲２六歩", "line 1: these moves are of a game in another format"),
        ("手合割：平手\n1 ??(27)\n2 ??(83)", "line 2: \"1 ??(27)\" is not a move"),
        (
            &format!("{HEAD}{TWO_MOVES}3 ２五ふ(26)\n{KIF}"),
            "line 7: \"3 ２五ふ(26)\" is not a move",
        ),
    ] {
        assert_refused(text, TO_USI, cause);
    }
}

#[test]
fn the_side_to_move_is_understood_or_refused() {
    for words in
        ["後手番です。", "手番は後手", "手番：△", "△の番", "（次は後手の手番）", "White to move"]
    {
        let sfen = convert(format!("{DIAGRAM}{words}"), "sfen");
        assert_eq!(sfen.trim(), DIAGRAM_SFEN.replace(" b ", " w "), "{words}");
    }
    assert_refused(
        format!("{DIAGRAM}後手番でどう受ける"),
        TO_USI,
        "line 15: this may mean that White",
    );
    assert_refused(format!("{DIAGRAM}手番：あなた"), TO_USI, "line 15: 手番 is 先手 or 後手");
    assert_refused(format!("{DIAGRAM}手数----\n後手番"), TO_USI, "line 16: the side to move must");
    assert_eq!(convert("後手番の作戦\n▲２六歩", "usi"), "position startpos moves 2g2f\n");
}

#[test]
fn the_sites_endings_keep_their_results_through_kif_and_ki2() {
    let (kif, csa) = (format!("{HEAD}{TWO_MOVES}"), "PI\n+\n+2726FU\n-8384FU\n");
    for (text, last_lines) in [
        (format!("{kif}*時間切れにて終局"), "3 切れ負け\nまで2手で後手の勝ち"),
        (format!("{kif}*接続切れにて終局"), "3 接続切れ\nまで2手で後手の勝ち"),
        (format!("{kif}3 接続切れ"), "3 接続切れ\nまで2手で後手の勝ち"),
        (format!("{kif}3 ２四歩(26)\n*反則手にて終局"), "4 反則勝ち\nまで3手で後手の反則勝ち"),
        (format!("{kif}3 後手 反則負け"), "3 反則勝ち\nまで2手で先手の反則勝ち"),
        (format!("{kif}3 先手 反則負け"), "3 反則負け\nまで2手で先手の反則負け"),
        (format!("{kif}3 入玉勝ち"), "3 入玉勝ち\nまで2手で先手の勝ち"),
        (format!("{kif}3 不戦敗"), "3 不戦敗\nまで2手で後手の勝ち"),
        (format!("{kif}3 中断\nまで2手で後手の勝ち"), "3 投了\nまで2手で後手の勝ち"),
        (format!("{kif}後手の勝ち"), "3 投了\nまで2手で後手の勝ち"),
        (format!("{kif}3 途中棄権"), "3 途中棄権"),
        (format!("{kif}まで2手で指し掛け"), "3 指し掛け"),
        ("▲２六歩 △８四歩 △投了".to_owned(), "3 投了\nまで2手で後手の勝ち"),
        (format!("{csa}%YAMETA"), "3 YAMETA"),
        (format!("{csa}%KACHI\n'summary:illegal kachi:a lose:b win"), "まで2手で先手の反則負け"),
        (format!("{csa}%SENNICHITE\n'summary:oute_sennichite:a win:b lose"), "先手の反則勝ち"),
    ] {
        for text in [convert(&text, "kif"), convert(&text, "ki2"), text] {
            assert!(convert(&text, "kif").trim_end().ends_with(last_lines), "{text}");
        }
    }
    let titled = convert(format!("{kif}3 投了\n先手の勝ち\n{KIF}"), "kif");
    assert!(
        titled.contains("まで2手で後手の勝ち") && titled.contains("\n*先手の勝ち\n"),
        "{titled}"
    );
    assert!(convert(format!("{kif}3 途中棄権"), "csa").ends_with("%CHUDAN\n'*途中棄権\n"));
    assert!(convert(convert(format!("{csa}%YAMETA"), "jkf"), "csa").ends_with("%YAMETA\n"));
    assert_refused(format!("{kif}3 待機\n4 ８五歩(84)"), TO_USI, "comes after the end");
    assert_refused(format!("{kif}3 同ふ"), TO_USI, "is not a move");
}

#[test]
fn each_apps_layout_reads_to_the_same_moves_and_times() {
    for text in [
        // Piyo Shogi
        "# ----  ぴよ将棋 棋譜ファイル  ----\n戦型：\n終了日時：\n手数----\n\
         1 ２六歩(27)( 0:02/00:00:02)  \n2 ８四歩(83)( 0:01/00:00:01)\n3 投了",
        // lishogi
        "持ち時間：5分+10秒\n手数----\n   1   ２六歩(27)   (00:02/00:00:02)\n   \
         2   ８四歩(83)   (00:01/00:00:01)\n   3   投了",
        // Shogi Wars, by way of SHOGI-EXTEND
        "*詳細URL：x\n結末：投了\n勝者：△\n手数----\n1 ２六歩(27)   ( 00:02/00:00:02)\n\
         2 ８四歩(83)   ( 00:01/00:00:01)\n3 投了\nまで2手で後手の勝ち",
        // IS-SHOGI
        "手数----\n1 ２六歩(27) ( 0:02/00:00:02) ( 0:02/00:00:02)\n\
         2 ８四歩(83) ( 0:01/00:00:01) ( 0:01/00:00:01)\n3 投了\n#--separator--",
    ] {
        let csa = convert(text, "csa");
        assert!(csa.ends_with("+2726FU\nT2\n-8384FU\nT1\n%TORYO\n"), "{csa}");
    }
}

#[test]
fn names_survive_one_line_a_footer_and_a_missing_line_break() {
    let gekisashi = "先手: 甲 / 後手: 乙\n▲２六歩\n----------\n  ある道場 4\n";
    assert!(convert(gekisashi, "csa").contains("N+甲\nN-乙\n"));
    let next = format!("先手：丙\n手数----\n{TWO_MOVES}");
    for last in ["", "\n3 投了", "\n3 投了 ( 0:01/00:00:01)", "\nまで2手で後手の勝ち", "\n3 棄権"]
    {
        let first = format!("{HEAD}{}{last}", TWO_MOVES.trim_end());
        for next in [&next, KIF] {
            let apart = convert(format!("{first}\n{next}"), "kif");
            assert_eq!(convert(format!("{first}{next}"), "kif"), apart, "{last}");
        }
    }
    assert_refused("PI\n+\n%TORYOV2.2\nPI\n+", TO_USI, "line 3: \"TORYOV2.2\" is not an ending");
}

#[test]
fn a_pass_is_kept_or_named() {
    let kif =
        format!("{HEAD}1 ２六歩(27)\n2 パス\n*手待ち\n3 ２五歩(26)\n4 投了\n変化：3手\n3 パス");
    let clean = convert(&kif, "kif");
    assert!(clean.contains("   2 パス\n*手待ち\n   3 ２五歩(26)") && clean.contains("先手の勝ち"));
    assert_eq!(convert(convert(&kif, "ki2"), "kif"), clean);
    assert_eq!(convert(convert(&kif, "usi"), "usi"), "position startpos moves 2g2f pass 2f2e\n");
    assert!(convert(&kif, "sfen").contains("/7P1/9/PPPPPPP1P/1B5R1/LNSGKGSNL w - 4"));
    assert_refused(&kif, "convert game --to csa", "has a pass, which CSA cannot hold");
    assert_refused(&kif, "convert game --to jkf", "has a pass, which JKF cannot hold");
    assert_refused(&kif, "book probe game", "move 2 of this game is a pass");
    assert_refused(format!("{DIAGRAM}▲５二金△パス"), TO_USI, "the king is in check");
}

#[test]
fn variations_may_come_in_either_order() {
    let (main, early, late) =
        ("▲２六歩△８四歩▲２五歩\n", "変化：1手\n▲７六歩\n", "変化：2手\n△３四歩\n");
    assert_eq!(
        convert([main, early, late].concat(), "kif"),
        convert([main, late, early].concat(), "kif")
    );
}

#[test]
fn csa_rows_may_end_in_a_dot() {
    let dotted = convert(DIAGRAM_SFEN, "csa").replace(" * \n", " *.\n");
    assert_eq!(convert(dotted, "sfen").trim(), DIAGRAM_SFEN);
}

#[test]
fn the_input_encoding_can_be_named() {
    let bytes = SHIFT_JIS.encode("N+ｶﾄ\nN-ｻﾄｳｲ\nPI\n+\n").0;
    let text = printed(&bytes, "convert game --to csa --input-encoding shift_jis");
    assert!(text.contains("N+ｶﾄ\nN-ｻﾄｳｲ\n"), "{text}");
    assert_refused(&bytes, "convert game --to csa --input-encoding utf-8", "line 1 is not text");
    assert_refused(&bytes, "convert game --to csa --input-encoding morse", "expected an encoding");
}

#[test]
fn undeclared_csa_and_usi_are_shift_jis() {
    for text in ["N+ｽｽﾞｷ\nPI\n+\n", "startpos ; ｽｽﾞｷ"] {
        assert!(convert(SHIFT_JIS.encode(text).0, "kif").contains("：ｽｽﾞｷ\n"), "{text}");
    }
}

#[test]
fn a_csa_note_has_escapes() {
    let jkf = convert("$NOTE:a\\nb\\\\c\\\\n\n$SITE:d\\n\nPI\n+\n", "jkf");
    assert!(jkf.contains(r#""備考":"a\nb\\c\\n""#) && jkf.contains(r#""場所":"d\\n""#), "{jkf}");
    assert!(convert(jkf, "csa").contains("\n$NOTE:a\\nb\\\\c\\\\n\n$SITE:d\\n\n"));
}

#[test]
fn lishogis_sentences_end_a_game() {
    for (sentence, ending) in [
        ("Sente resigns.", "%TORYO"),
        ("Gote resigns.", "%-ILLEGAL_ACTION"),
        ("Gote wins on time.", "%TIME_UP"),
        ("Sente wins on time.", "%-ILLEGAL_ACTION"),
        ("Sente left the game.", "%TIME_UP"),
        ("Sente wins by impasse.", "%KACHI"),
        ("Gote wins by checkmate.", "%TSUMI"),
        ("Sente lost due to perpetual check.", "%+ILLEGAL_ACTION"),
        ("The game is a draw.", "%HIKIWAKE"),
        ("The game is a draw due to repetition.", "%SENNICHITE"),
        ("Game was aborted.", "%CHUDAN"),
        ("Gote resigns too soon.", ""),
    ] {
        let kif = format!("{HEAD}{TWO_MOVES}* {sentence}\n");
        let csa = format!("PI\n+\n+2726FU\n-8384FU\n' {sentence}\n");
        for text in [format!("{kif}変化：2手\n2 ３四歩(33)"), kif, csa] {
            let written = convert(&text, "csa");
            assert!(
                written.trim_end().ends_with(format!("{sentence}\n{ending}").trim_end()),
                "{written}"
            );
        }
    }
}

#[test]
fn a_sentence_on_a_diagram_ends_nothing() {
    assert!(!convert(format!("{DIAGRAM}*Sente wins."), "csa").contains('%'));
}

#[test]
fn a_handicap_game_may_be_numbered_from_two() {
    let kif = "手合割：角落ち\n手数----\n2 ６二銀(71)\n3 ７六歩(77)\n変化：3手\n3 ２六歩(27)\n";
    let from_one = kif.replace("2 ６", "1 ６").replace('3', "2");
    assert_eq!(convert(kif, "kif"), convert(from_one, "kif"));
    assert!(convert(kif, "usi").ends_with(" w - 1 moves 7a6b 7g7f\n"));
    assert_refused(format!("{HEAD}2 ２六歩(27)"), TO_USI, "move 2 stands where move 1 should");
}

#[test]
fn a_king_that_is_taken_shows_the_foul_before() {
    let kif =
        format!("{HEAD}1 ７六歩(77)\n2 ３四歩(33)\n3 ３三角成(88)\n4 ８四歩(83)\n5 ５一馬(33)\n");
    for text in [
        format!("{kif}6 投了\nまで5手で先手の勝ち"),
        format!("{kif}6 投了"),
        kif.clone(),
        "▲７六歩△３四歩▲３三角成△８四歩▲５一馬".to_owned(),
        "PI\n+\n+7776FU\n-3334FU\n+8833UM\n-8384FU\n+3351UM\n%TORYO".to_owned(),
    ] {
        assert_eq!(convert(&text, "usi"), "position startpos moves 7g7f 3c3d 8h3c+\n");
        let written = convert(&text, "kif");
        assert!(
            written.contains("4 ８四歩(83)\n   5 反則勝ち\n")
                && written.ends_with("先手の反則勝ち\n"),
            "{written}"
        );
    }
    let stepped = convert("▲７六歩△３四歩▲３三角成△４二玉▲同馬", "kif");
    assert!(stepped.ends_with("まで4手で先手の反則勝ち\n"), "{stepped}");
    for other in ["２六歩(27)", "５一飛(28)"] {
        assert_refused(
            kif.replace("５一馬(33)", other),
            TO_USI,
            "line 8: move 4, 8四歩(83), is illegal",
        );
    }
}

#[test]
fn a_handicaps_diagram_needs_no_side_to_move() {
    let sfen = "lnsgkgsn1/9/p1ppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
    let diagram = convert(sfen, "bod")
        .replace("後手番\n", "")
        .replace("後手", "上手")
        .replace("先手", "下手");
    let head = format!("手合割：その他\n{diagram}手数----\n");
    assert_eq!(convert(&head, "sfen").trim(), sfen);
    let played = convert(format!("{head}1 ６二銀(71)\n2 ７六歩(77)"), "usi");
    assert_eq!(played, format!("position sfen {sfen} moves 7a6b 7g7f\n"));
    assert!(convert(format!("{head}1 ７六歩(77)"), "usi").ends_with(" b - 1 moves 7g7f\n"));
    assert!(convert(format!("{DIAGRAM}手数----\n1 ４一玉(51)"), "usi").contains(" w "));
}
