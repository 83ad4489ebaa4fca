//! Saving and resuming, which must lose neither the game nor any other file.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::{Folder, assert_says};

fn plies(folder: &Folder, name: &str) -> usize {
    folder.convert(name, "usi").split_whitespace().skip(3).count()
}

#[test]
fn a_game_resumes_with_its_side_level_and_name_in_every_format() {
    for name in ["a.kif", "a.ki2", "a.csa", "a.jkf"] {
        let folder = Folder::with("");
        let typed = format!("save {name};5a6b");
        let said = folder.play("--side white --level 十三級 --name 甲", &typed).unwrap();
        assert_says(&said, &["3. Hisshi", &format!("hisshi play --resume {name}")]);
        let said = folder.play(&format!("--resume {name}"), "9c9d;resign").unwrap();
        assert_says(&said, &["You are White", "level 3 (13 kyu)", "4. You: △９四歩"]);
        let record = folder.convert(name, "kif");
        assert_says(&record, &["先手：Hisshi 13 kyu\n後手：甲\n", "4 ９四歩", "6 投了"]);
        assert_says(&folder.play(&format!("--resume {name}"), "").unwrap(), &["by resignation"]);
        assert_eq!(folder.convert(name, "kif"), record);
    }
}

#[test]
fn a_record_from_elsewhere_is_only_read() {
    let folder = Folder::with("startpos moves 7g7f");
    let said = folder.play("--resume game --level 1", "3c3d;save").unwrap();
    assert_says(&said, &["You are White", "Saving to hisshi-1.kif"]);
    assert_eq!(
        (folder.read("game").as_str(), plies(&folder, "hisshi-1.kif")),
        ("startpos moves 7g7f", 3)
    );
}

#[test]
fn no_other_file_is_replaced_not_even_an_earlier_game() {
    let folder = Folder::with("precious");
    folder.play("--side black --save first", "7g7f").unwrap();
    for (name, cause) in [
        ("game", "already exists"),
        ("first.kif", "already exists"),
        ("first", "already exists"),
        (".", "not a regular file"),
        ("absent/a.kif", "cannot write"),
        ("a.sfen", "saved as .kif"),
    ] {
        assert_says(&folder.play(&format!("--save {name}"), "").unwrap_err(), &[cause]);
    }
    assert_eq!((folder.read("game").as_str(), plies(&folder, "first.kif")), ("precious", 2));
}

#[test]
fn a_game_whose_save_was_refused_is_kept_under_a_new_name() {
    let folder = Folder::with("precious");
    folder.write("hisshi-1.kif", "taken");
    let said = folder.play("--side black", "save game;7g7f").unwrap();
    assert_says(&said, &["cannot save to game", "--resume hisshi-2.kif"]);
    assert_eq!([folder.read("game"), folder.read("hisshi-1.kif")], ["precious", "taken"]);
    assert_eq!(plies(&folder, "hisshi-2.kif"), 2);
}

#[test]
fn each_move_is_on_disk_at_once_and_a_changed_file_is_left_alone() {
    let folder = Folder::with("");
    let mut command = folder.command("play --side black --level 1 --save a.kif");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut said = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    writeln!(input, "7g7f\nmoves").unwrap();
    assert!(said.any(|line| line.starts_with("3. Your move>")));
    assert_eq!(plies(&folder, "a.kif"), 2);
    folder.write("a.kif", "edited");
    writeln!(input, "2g2f").unwrap();
    drop(input);
    assert_says(
        &String::from_iter(said),
        &["something else has changed it", "a.new1.kif", "hisshi-1.kif"],
    );
    assert!(child.wait().unwrap().success());
    assert_eq!((folder.read("a.kif").as_str(), plies(&folder, "hisshi-1.kif")), ("edited", 4));
}
