//! The forms that people and programs really save.

use encoding_rs::{EUC_JP, SHIFT_JIS};

use crate::{DIAGRAM, DIAGRAM_SFEN, KIF, USI, assert_refused, convert};

#[test]
fn how_a_file_was_saved_changes_nothing() {
    for format in ["kif", "ki2", "csa", "jkf", "usi"] {
        let clean = convert(KIF, format);
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms: [Vec<u8>; 9] = [
            format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
            clean.replace('\n', "\r").into(),
            format!("\n\n{}", clean.replace('\n', " 　\n\n")).into(),
            format!("2025 春の大会\n▲三浦 対 △乙\n\n{clean}").into(),
            clean.trim_end().into(),
            format!("{clean}\u{1a}").into(),
            SHIFT_JIS.encode(&clean).0.into(),
            // CSA has a rule for its encoding, which is not guessed.
            if format == "csa" { SHIFT_JIS } else { EUC_JP }.encode(&clean).0.into(),
            utf16,
        ];
        let expected = convert(&clean, "kif");
        for (index, form) in forms.iter().enumerate() {
            assert_eq!(convert(form, "kif"), expected, "{format}, form {index}");
        }
    }
}

#[test]
fn wide_and_narrow_characters_read_the_same() {
    let wide = |symbol: char| match symbol {
        ' ' => '　',
        '0'..='9' | '(' | ')' | ':' => char::from_u32(symbol as u32 + 0xfee0).unwrap(),
        other => other,
    };
    let widened = |text: &str| String::from_iter(text.chars().map(wide));
    assert_eq!(convert(widened(KIF), "kif"), KIF);
    assert_eq!(convert(KIF.replace("７六", "76").replace('：', ":").replace('　', ""), "kif"), KIF);
    for format in ["ki2", "csa", "usi"] {
        assert_eq!(convert(widened(&convert(KIF, format)), "usi"), USI, "{format}");
    }
    assert_eq!(convert(widened(DIAGRAM), "sfen").trim(), DIAGRAM_SFEN);
}

#[test]
fn other_spellings_of_the_game_are_read() {
    for text in [
        "1 ▲７六歩(77) (00:03 / 00:00:03)\n2 ３四歩(33) (0:1/)\n封じ手\n3 ２二角成(88)\n4 同銀(31)\n5 ４五角打(00)",
        "*前置き\n先手：甲\n*続き\n☗７六歩☖３四歩 ☗２二角成 ☖同　銀\n☗４五角\nまで、5手で先手の勝ち\n終了日時：2025/01/02",
        "76歩 34歩 22角成 同銀 45角打",
        "V2.2,N+甲,N-乙,PI,+\n+7776FU  ,T3 ,'a,b\n-3334FU,+8822UM\n-3122GI\n+0045KA\n%KACHI\n%KACHI\n$END_TIME:2025/01/02\n/\n",
        "startpos moves P-7f ３四歩 Bx2b+ 同銀 B*4e resign",
        r#"[{"moves":[{},{"move":{"from":{"x":7,"y":7},"to":{"x":7,"y":6},"piece":"FU"}},
          {"move":{"from":{"x":3,"y":3},"to":{"x":3,"y":4},"piece":"FU","promote":null}},
          {"move":{"from":{"x":8,"y":8},"to":{"x":2,"y":2},"piece":"KA","promote":true}},
          {"move":{"same":true,"piece":"GI","relative":"U"}},{"move":{"to":{"x":4,"y":5},"piece":"KA"}}]}]"#,
    ] {
        assert_eq!(convert(text, "usi"), USI, "{text}");
    }
}

#[test]
fn a_piece_may_have_either_name() {
    let start = DIAGRAM.replace("飛二", "飛").replace(" と ・", " と 龍") + "▲４四龍△６一玉";
    let expected = convert(&start, "usi");
    assert!(expected.ends_with(" moves 4c4d 5a6a\n"), "{expected}");
    assert_eq!(convert(start.replace('龍', "竜").replace('玉', "王"), "usi"), expected);
}

#[test]
fn a_diagram_has_many_forms() {
    let hand = "飛二　角二　金三　銀四　桂四　香四　歩十七";
    for text in [
        format!("手合割：詰将棋\n{DIAGRAM}"),
        DIAGRAM.replace(hand, "残り全部"),
        DIAGRAM.replace("先手の", "攻方").replace("後手の", "玉方") + "手番：先手",
        DIAGRAM.replace(hand, "飛2角2金3銀4桂4香4歩17"),
        DIAGRAM.replace("先手の持駒：", "持ち駒　"),
        DIAGRAM.replace("後手", "上手").replace("先手", "下手") + "下手番",
    ] {
        assert_eq!(convert(&text, "sfen").trim(), DIAGRAM_SFEN, "{text}");
    }
    let later = format!("{DIAGRAM}手数＝41  ▲５三と  まで\n後手番\n42 ４一玉(51)\n");
    let sfen = DIAGRAM_SFEN.replace(" b ", " w ").replace("p 1", "p 42");
    for text in [&later, &later.replace("後手番\n42", "1"), &convert(&later, "kif")] {
        assert_eq!(convert(text, "usi"), format!("position sfen {sfen} moves 5a4a\n"), "{text}");
    }
}

#[test]
fn white_moves_first_in_a_handicap_game() {
    let expected =
        "position sfen lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1 moves 7a6b\n";
    for text in
        ["手合割：二枚落ち\n1 ６二銀(71)", "手合割：２枚落\n△６二銀", "PI82HI22KA\n-\n-7162GI"]
    {
        assert_eq!(convert(text, "usi"), expected, "{text}");
    }
}

#[test]
fn files_that_were_joined_hold_several_games() {
    for format in ["kif", "ki2", "csa", "jkf", "usi"] {
        let one = convert(KIF, format);
        let unmarked: String =
            one.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
        for text in [format!("{one}\u{feff}{one}{one}"), unmarked.repeat(3)] {
            assert_eq!(convert(&text, "kif"), [&*convert(&one, "kif"); 3].join("\n"), "{text}");
        }
    }
    assert_eq!(convert(DIAGRAM.repeat(2), "sfen"), format!("{DIAGRAM_SFEN}\n").repeat(2));
}

#[test]
fn a_game_may_end_on_an_illegal_move() {
    let kif = "1 ７六歩(77)\n2 ３四歩(33)\n3 １一角成(88)\n4 反則勝ち\n";
    let csa = "PI\n+\n+7776FU\n-3334FU\n+8811UM\n";
    for text in [
        kif.to_owned(),
        kif.replace("4 反則勝ち", "まで3手で先手の反則負け"),
        "▲７六歩△３四歩▲１一角成\nまで3手で後手の勝ち".to_owned(),
        format!("{csa}%ILLEGAL_MOVE"),
        csa.replace("+8811UM", "'ILLEGAL_MOVE(+8811UM)\n%ILLEGAL_MOVE"),
        format!("{csa}%+ILLEGAL_ACTION"),
        format!("{csa}'summary:illegal move:a lose:b win"),
    ] {
        assert_eq!(convert(&text, "usi"), "position startpos moves 7g7f 3c3d\n");
        let expected = "   3 １一角成(88)\n   4 反則勝ち\nまで3手で後手の反則勝ち\n";
        assert!(convert(&text, "kif").ends_with(expected), "{text}");
    }
}

#[test]
fn an_ending_keeps_its_winner() {
    for (text, ending) in [
        ("▲７六歩\nまで1手で先手の勝ち", "%TORYO"),
        ("▲７六歩\nまで1手で後手の勝ち", "%+ILLEGAL_ACTION"),
        ("▲７六歩\nまで1手で時間切れにより先手の勝ち", "%TIME_UP"),
        ("▲７六歩\nまで1手で後手の入玉勝ち", "%KACHI"),
        ("▲７六歩\nまで1手詰", "%TSUMI"),
        ("1 ７六歩(77)\n2 反則勝ち", "%+ILLEGAL_ACTION"),
        ("1 ７六歩(77)\n2 反則負け", "%ILLEGAL_MOVE"),
        ("1 ７六歩(77)\n2 封じ手", "%CHUDAN"),
        ("1 不戦勝", "%-ILLEGAL_ACTION"),
        ("PI\n+\n'summary:max_moves:a draw:b draw", "%MAX_MOVES"),
        ("PI\n+\n'summary:oute_sennichite:a win:b lose", "%-ILLEGAL_ACTION"),
    ] {
        assert_eq!(convert(text, "csa").lines().last(), Some(ending), "{text}");
    }
}

#[test]
fn a_header_that_starts_as_csa_does_leaves_the_format_to_the_lines_below() {
    assert_eq!(
        convert("N+1：甲\n手合割：平手\n1 ２六歩(27)\n", "usi"),
        "position startpos moves 2g2f\n"
    );
    assert!(
        convert("N+先手：甲\nPI\n+\n+2726FU\n", "csa").contains("N+先手：甲\nPI\n+\n+2726FU\n")
    );
}

#[test]
fn a_header_that_quotes_moves_starts_no_usi() {
    let kif = "表題：the moves 7g7f and 3c3d\n手合割：平手\n1 ２六歩(27)\n";
    assert_eq!(convert(kif, "usi"), "position startpos moves 2g2f\n");
    assert!(convert(kif, "kif").contains("表題：the moves 7g7f and 3c3d\n"));
    assert_refused(format!("甲：{USI}{USI}"), "convert game --to usi", "line 1");
}
