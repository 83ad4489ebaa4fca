//! Links that hold a game.

use crate::{DIAGRAM_SFEN, KIF, USI, assert_refused, convert, printed};

const KENTO: &str = "https://www.kento-shogi.com/?";
const START: &str =
    "lnsgkgsnl%2F1r5b1%2Fppppppppp%2F9%2F9%2F9%2FPPPPPPPPP%2F1B5R1%2FLNSGKGSNL%20b%20-%201";
const MOVES: &str = "7g7f.3c3d.8h2b%2B.3a2b.B%2A4e";

#[test]
fn each_sites_link_gives_its_game() {
    let spaced = MOVES.replace('.', "%20");
    for link in [
        format!("{KENTO}initpos={START}&moves={MOVES}"),
        format!("{KENTO}moves={MOVES}#3"),
        format!("{KENTO}initpos={}&moves={MOVES}&viewpoint=black", START.replace("%20", "+")),
        format!("{KENTO}branch=8h2b+.3a2b.B*4e&branchFrom=2&moves=7g7f.3c3d.2g2f.8c8d"),
        format!("{KENTO}branch={MOVES}&branchFrom=0"),
        format!("https://lishogi.org/analysis?moves={}", MOVES.replace('.', "_")),
        format!(
            "https://www.studiok-i.net/ps/?num=5&sfen=position%20sfen%20{START}%20moves%20{spaced}"
        ),
        format!("piyoshogi://?sfen=position+startpos+moves+{}", MOVES.replace('.', "+")),
    ] {
        assert_eq!(convert(&link, "usi"), USI, "{link}");
        assert_eq!(convert(format!("a title\n{link}\n{link}\n{USI}"), "usi"), USI.repeat(3));
        assert_eq!(printed("", &format!("book probe {link}")), printed(USI, "book probe game"));
    }
    for variant in ["", "standard/"] {
        let link =
            format!("https://lishogi.org/analysis/{variant}{}", DIAGRAM_SFEN.replace(' ', "_"));
        assert_eq!(convert(link, "sfen").trim(), DIAGRAM_SFEN);
    }
    let named =
        "piyoshogi://?sente_name=%E7%94%B2%201%E6%AE%B5&gote_name=b&sfen=position%20startpos";
    assert!(convert(named, "csa").contains("N+甲 1段\nN-b\n"));
}

#[test]
fn a_link_above_a_record_is_only_its_source() {
    assert_eq!(convert(format!("{KENTO}moves=2g2f\n{KIF}"), "usi"), USI);
}

#[test]
fn a_bad_link_names_its_fault() {
    for (link, cause) in [
        (format!("{KENTO}moves=7g7f.7g7f"), "line 1: move 2: 7g7f is illegal"),
        (format!("{KENTO}moves=7g7f&branch=2g2f"), "no branchFrom"),
        (format!("{KENTO}moves=7g7f&branch=2g2f&branchFrom=2"), "follows move 2, and it has 1"),
        (format!("https://lishogi.org/analysis/annanshogi/{START}"), "10 ranks"),
        ("https://lishogi.org/abcd1234".to_owned(), "starts no record"),
    ] {
        assert_refused(link, "convert game --to usi", cause);
    }
}
