//! Bad records, and the limits.

use crate::{DIAGRAM, KIF, assert_refused, convert};

const TO_USI: &str = "convert game --to usi";

#[test]
fn a_game_in_a_second_format_is_never_dropped() {
    let finished = "startpos moves 7g7f 3c3d resign";
    let [kif, ki2, csa, usi, jkf] =
        ["kif", "ki2", "csa", "usi", "jkf"].map(|format| convert(finished, format));
    let (listed, indented) = (format!("[{jkf}]"), jkf.replace('{', "{\n  "));
    let in_json = [&jkf, &listed, &indented].map(|json| [(&kif, json), (&ki2, json), (&csa, json)]);
    let others = [(&kif, &csa), (&ki2, &usi), (&csa, &kif), (&csa, &ki2)];
    for (first, second) in others.iter().chain(in_json.as_flattened()) {
        assert_refused(format!("{first}/\n{second}"), TO_USI, "of a game in another format");
    }
}

#[test]
fn a_fault_in_kif_or_ki2_names_its_line_and_cause() {
    for (text, cause) in [
        (
            KIF.replace("３四歩", "３五歩"),
            "line 8: move 2, 3五歩(33), is illegal: a pawn does not move",
        ),
        (
            KIF.replace("４五角", "４七角"),
            "line 12: move 5, 4七角打, is illegal: a drop needs an empty",
        ),
        (KIF.replace("３四歩", "３四金"), "line 8: move 2, 3四金(33): the piece on 3c is a pawn"),
        (KIF.replace("３四歩", "３四ふ"), "line 8: \"2 ３四ふ(33)"),
        (KIF.replace("   2 ", "   9 "), "line 8: move 9 stands where move 2 should"),
        (KIF.replace("0:10/", "x/"), "line 12: \"( x/00:01:15)\" is not a time"),
        (KIF.replace("*角交換", "角交換"), "line 10: \"角交換\" is not a move"),
        (KIF.replace("平手", "九枚落ち"), "line 3: \"九枚落ち\" is no known handicap"),
        (KIF.replace("変化：3", "変化：30"), "line 16: the variation starts past the end"),
        (KIF.replace("変化：3手", ""), "line 17: 5八金(49) comes after the end"),
        ("\n▲５八金".to_owned(), "line 2: move 1, ▲5八金: it could be 4i5h or 6i5h"),
        ("▲７六歩▲２六歩".to_owned(), "line 1: move 2, ▲2六歩: it is White's turn"),
        ("▲５五角\nまで1手で先手の勝ち".to_owned(), "line 1: move 1, ▲5五角, is illegal"),
        ("先手：甲\n▲７ろく歩".to_owned(), "line 2: \"▲7ろく歩\" is not a move"),
        (DIAGRAM.replace(" と ・", " と"), "line 6: rank 3 has 8 squares"),
        (DIAGRAM.replace(" と", " 象"), "line 6: rank 3 of the board has no piece at \"象"),
        (DIAGRAM.replace("先手の", "私の"), "line 14: a hand is 先手の持駒 or"),
        (DIAGRAM.replace("|二", "|三"), "line 5: rank 3 of the board stands where rank 2"),
        (
            DIAGRAM.replace("：金", "：金二"),
            "line 12: the position is impossible: there are 5 golds",
        ),
        (DIAGRAM.replace("：金", "：金たくさん"), "line 14: \"金たくさん\" is not a hand"),
    ] {
        assert_refused(text, TO_USI, &format!("game, {cause}"));
    }
}

#[test]
fn a_fault_in_the_other_formats_names_its_line_and_cause() {
    let csa = convert(KIF, "csa");
    let jkf = convert(KIF, "jkf").replace("},{", "},\n{");
    for (text, cause) in [
        (csa.replace("-3334", "-3335"), "line 10: move 2, -3335FU, is illegal: a pawn does not"),
        (csa.replace("-3334", "+3334"), "line 10: move 2, +3334FU: "),
        (csa.replace("PI", "PI82KA"), "line 6: \"PI82KA\" is not a valid line"),
        (csa.replace("\n+\n", "\n"), "line 7: \"+7776FU\" comes before the position"),
        (csa.replace("T62", "T-1"), "line 13: \"T-1\" is not a time"),
        (csa.replace("TORYO", "?"), "line 19: \"?\" is not an ending"),
        (format!("{csa}/\nV2.2\n"), "line 22: the game has no position"),
        (jkf.replace("\"y\":4", "\"y\":5"), "line 3: move 2, FU to 35, is illegal"),
        (
            jkf.replace("\"y\":4", "\"y\":10"),
            "line 3: move 2, FU to 310: x 3, y 10 is off the board",
        ),
        (jkf.replace("\"y\":4", "\"y\":\"4\""), "line 3: this is not JKF: invalid type"),
        (jkf.replace("]}\n", ""), "line 7: this is not JKF: EOF"),
        (jkf.replace("HIRATE", "9"), "line 1: \"9\" is no known handicap"),
        ("startpos\n\nstartpos moves 7g7f 7f7e".to_owned(), "line 3: move 2: 7f7e is illegal"),
        ("\nshopping list".to_owned(), "line 2: \"shopping list\" starts no record"),
    ] {
        assert_refused(text, TO_USI, &format!("game, {cause}"));
    }
    let games = std::fs::read(format!("{}/games-v1.bin", crate::program::DATA)).unwrap();
    assert_refused(games, "review game", "cannot read game: it holds training data");
    assert_refused("", TO_USI, "game has no position and no game");
    assert_refused(b"PI\n+\n\0", TO_USI, "line 3 is not text in UTF-8");
}

#[test]
fn input_past_a_limit_is_refused() {
    let shuffles = "▲５八玉△５二玉▲５九玉△５一玉\n".repeat(25_000);
    assert_eq!(convert(&shuffles, "sfen").split(' ').next_back(), Some("100001\n"));
    assert_refused(
        shuffles + "▲７六歩",
        TO_USI,
        "line 25001: the game has more than the limit of 100000",
    );
    assert_refused(
        format!("PI\n+\n'{}", "a".repeat(16 << 20)),
        TO_USI,
        "line 3: the game is larger",
    );

    let forks = ["[{\"forks\":[".repeat(20_000), "]}]".repeat(20_000)].concat();
    assert_refused(format!("{{\"moves\":{forks}}}"), TO_USI, "deeper than the limit of 100");

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((512 << 20) + 1).unwrap();
    let arguments = format!("convert {} --to usi", file.path().display());
    assert_refused("", &arguments, "larger than the limit of 536870912 bytes");
}
