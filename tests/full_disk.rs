//! Every command that writes a file, with no room for it. A limit on the size of files stands in for
//! the disk, as filling one needs privileges.
#![cfg(all(feature = "cli", unix))]

mod program;

use std::fs;
use std::path::Path;
use std::process::Command;

use program::{DATA, HISSHI, run};

const RECORD: &str = "startpos moves 7g7f 3c3d\n";

/// What the command says as it fails, when no file may pass `blocks` of 512 bytes.
fn refusal(folder: &Path, blocks: u32, arguments: &str) -> String {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    let output = Command::new("sh").args(["-c", &script, HISSHI]).current_dir(folder).output();
    let output = output.unwrap();
    assert_eq!(output.status.code(), Some(1), "{arguments}: {output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_file_that_cannot_be_replaced_is_named_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("game.usi"), RECORD).unwrap();
    fs::copy(Path::new(DATA).join("games-v1.bin"), folder.join("games")).unwrap();
    for (name, command) in [
        ("old.kif", "convert game.usi --output"),
        ("old.kif", "review game.usi --nodes 1000 --output"),
        ("old.html", "review game.usi --nodes 1000 --html"),
        ("old.db", "book import game.usi --output"),
        ("old.psv", "selfplay games --export"),
        ("old.net", "train games --width 32 --output"),
    ] {
        // Only a file of the same kind would be replaced, and a network's training would go on.
        fs::write(folder.join(name), "").unwrap();
        if name != "old.net" {
            run(folder, &format!("{command} {name}")).unwrap();
        }
        let old = fs::read(folder.join(name)).unwrap();
        let said = refusal(folder, 0, &format!("{command} {name}"));
        assert!(said.contains(&format!("cannot write {name}")) && said.contains("large"), "{said}");
        assert_eq!(fs::read(folder.join(name)).unwrap(), old);
        fs::remove_file(folder.join(name)).unwrap();
        assert_eq!(fs::read_dir(folder).unwrap().count(), 2, "{command} left a file behind");
    }
}

#[test]
fn a_run_that_fills_the_disk_goes_on_once_there_is_room() {
    let selfplay = "selfplay games --games 12 --nodes 500 --threads 1";
    let engines = "-engine name=a -engine name=b -each cmd=./hisshi nodes=50 option.USI_Hash=1";
    let contest = format!("match {engines} -rounds 4 -maxmoves 40 -state state -csaout games.csa");
    let [filled, roomy] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for folder in [&filled, &roomy] {
        std::os::unix::fs::symlink(HISSHI, folder.path().join("hisshi")).unwrap();
    }
    for (command, cause) in [(selfplay, "cannot add games to games"), (&contest, "cannot write")] {
        let said = refusal(filled.path(), 4, command);
        assert!(said.contains(cause), "{said}");
        [&filled, &roomy].into_iter().for_each(|folder| _ = run(folder, command).unwrap());
    }
    let [resumed, whole] = [&filled, &roomy].map(|folder| {
        let moves = run(folder, "convert games.csa --to usi").unwrap();
        (fs::read(folder.path().join("games")).unwrap(), moves)
    });
    assert!(resumed == whole && whole.1.lines().count() == 8);
}
