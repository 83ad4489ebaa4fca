//! No command's output costs a game.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::program::{HISSHI, Run, run_in};
use crate::{DIAGRAM, KIF, convert};

const REVIEW: &str = "review --nodes 1000 --threads 1 --option EvalFile=<material>";
const WRITERS: [&str; 4] = ["convert", REVIEW, "mate", "brinkmate"];
const LOSS: &str = "cannot write mine.kifu: what it holds would be lost, and only --force";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[track_caller]
fn succeed(folder: &TempDir, arguments: &str) {
    let run = run_in(folder, arguments);
    assert_eq!(run.status, 0, "{arguments}: {run:?}");
}

#[test]
fn another_game_is_replaced_only_by_force_and_a_second_run_needs_none() {
    for command in WRITERS {
        let folder = folder(&[("mine.kifu", KIF), ("other.kif", DIAGRAM)]);
        let command = format!("{command} -o mine.kifu other.kif");
        run_in(&folder, &command).assert_refused(LOSS);
        assert_eq!(
            (&*read(&folder, "mine.kifu"), fs::read_dir(&folder).unwrap().count()),
            (KIF, 2)
        );
        succeed(&folder, &format!("{command} --force"));
        assert!(read(&folder, "mine.kifu").contains("v玉"));
        succeed(&folder, &format!("{command} --lang ja"));

        let edited = read(&folder, "mine.kifu") + "*私の考え\n";
        fs::write(folder.path().join("mine.kifu"), &edited).unwrap();
        let run = run_in(&folder, &command);
        assert!(run.status == 1 && run.stderr.contains(LOSS), "{command}: {run:?}");
        assert_eq!(read(&folder, "mine.kifu"), edited);
    }
}

#[test]
fn the_same_game_is_replaced_only_by_one_that_has_all_of_it() {
    let parts = [
        "*角交換\n",
        "先手：甲\n",
        "棋戦：練習\n",
        "( 0:10/00:01:15)",
        "\n変化：3手\n   3 ５八金(49)\n",
    ];
    for less in parts.map(|part| KIF.replace(part, "")).into_iter().chain(["▲７六歩".to_owned()])
    {
        let folder = folder(&[("mine.kifu", KIF), ("less.kifu", &less)]);
        run_in(&folder, "convert less.kifu -o mine.kifu").assert_refused(LOSS);
        succeed(&folder, "convert mine.kifu -o less.kifu");
    }
    let folder =
        folder(&[("mine.kifu", &KIF.repeat(2)), ("one", KIF), ("bad.kif", "1 ７五歩(77)")]);
    run_in(&folder, "convert one -o mine.kifu").assert_refused(LOSS);
    run_in(&folder, "convert mine.kifu --to sfen -o mine.kifu").assert_refused(LOSS);
    run_in(&folder, "convert one -o bad.kif").assert_refused("would be lost");
}

#[test]
fn a_file_that_is_rewritten_in_place_keeps_what_is_not_understood() {
    let kif = KIF
        .replace("棋戦", "春の大会\n#at the top\n棋戦")
        .replace("*角交換", "*角交換\n# among the moves\n&一\n&二")
        .replace("00:01:15)", "00:01:15) # on a move")
        .replace("変化", "ある道場\n変化");
    let csa =
        format!("a title\n{}'last\n/\na footer\n", convert(KIF, "csa").replace("PI", "'first\nPI"));
    let jkf = r#"a title
        {"app":{"id": [1,
        2.50]},"header":{},"initial":{"preset":"HIRATE","seed":7},"moves":[{"arrow":"x"},
        {"move":{"from":{"x":7,"y":7},"to":{"x":7,"y":6},"piece":"FU","nag":3},
        "time":{"now":{"m":0,"s":1},"ms":5},"eval":-4}]}"#;
    let in_kif = [
        "春の大会",
        "#at the top\n",
        "# among the moves\n",
        "&一",
        "&二",
        "# on a move\n",
        "ある道場",
    ];
    let in_jkf = [
        "a title",
        r#""app":{"id": [1,2.50]}"#,
        r#""preset":"HIRATE","seed":7}"#,
        r#""arrow":"x""#,
        r#""nag":3}"#,
        r#""ms":5}"#,
        r#""eval":-4"#,
    ];
    for (name, text, parts) in [
        ("a.kifu", &*kif, &in_kif[..]),
        ("a.csa", &csa, &["a title", "first", "last", "a footer"]),
        ("a.jkf", jkf, &in_jkf),
    ] {
        for command in ["convert", REVIEW] {
            let folder = folder(&[(name, text)]);
            let [first, second] = [(); 2].map(|()| {
                succeed(&folder, &format!("{command} {name} -o {name}"));
                read(&folder, name)
            });
            assert!(parts.iter().all(|part| first.contains(part)), "{first}");
            assert_eq!(first, second);
        }
    }
    let folder = folder(&[("a.usi", "startpos\n# a remark\n")]);
    run_in(&folder, "convert a.usi -o a.usi").assert_refused("would be lost");
}

#[test]
fn a_file_is_not_rewritten_in_a_form_that_has_no_room_for_its_times() {
    let csa = "V3.0\nPI\n+\n+7776FU\nT1.5\n";
    let folder = folder(&[("misnamed.ki2", KIF), ("a.csa", csa), ("a.ki2", "a title\n▲７六歩")]);
    for command in ["convert", REVIEW] {
        let run = run_in(&folder, &format!("{command} misnamed.ki2 -o misnamed.ki2"));
        assert!(run.status == 1 && run.stderr.contains("would be lost"), "{run:?}");
        succeed(&folder, &format!("{command} a.ki2 -o a.ki2"));
    }
    run_in(&folder, "convert a.csa --to csa2.2 -o a.csa").assert_refused("would be lost");
    assert_eq!([read(&folder, "misnamed.ki2"), read(&folder, "a.csa")], [KIF, csa]);
}

#[test]
fn a_read_only_output_is_refused_even_by_force() {
    let folder = folder(&[("mine.kifu", ""), ("other.kif", DIAGRAM)]);
    let path = folder.path().join("mine.kifu");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    for command in WRITERS {
        run_in(&folder, &format!("{command} other.kif -o mine.kifu --force"))
            .assert_refused("read-only");
    }
}

#[test]
fn the_file_is_written_when_nobody_reads_the_report() {
    for command in &WRITERS[1..] {
        let (folder, (reader, closed)) =
            (folder(&[("problem", DIAGRAM)]), std::io::pipe().unwrap());
        drop(reader);
        let arguments = command.split(' ').chain(["problem", "-o", "solution.kifu"]);
        let run = Run::of(Command::new(HISSHI).current_dir(&folder).args(arguments).stdout(closed));
        assert_eq!(run.status, 0, "{run:?}");
        assert!(read(&folder, "solution.kifu").contains("５二金"), "{command}");
    }
}
