//! Game records, through `hisshi convert` and the other commands that read them.

#![cfg(feature = "cli")]

mod commands;
mod faults;
mod links;
mod outputs;
#[path = "../program/mod.rs"]
mod program;
mod reading;
mod sites;
mod writing;

use std::path::Path;

use program::Run;

/// A short game with a time, a comment, a recapture, a drop, an ending and a variation.
const KIF: &str = "\
#KIF version=2.0 encoding=UTF-8
棋戦：練習
手合割：平手
先手：甲
後手：乙
手数----指手---------消費時間--
   1 ７六歩(77)   ( 0:03/00:00:03)
   2 ３四歩(33)   ( 0:01/00:00:01)
   3 ２二角成(88) ( 1:02/00:01:05)+
*角交換
   4 同　銀(31)   ( 0:00/00:00:01)
   5 ４五角打     ( 0:10/00:01:15)
   6 投了         ( 0:05/00:00:06)
まで5手で先手の勝ち

変化：3手
   3 ５八金(49)
";
const USI: &str = "position startpos moves 7g7f 3c3d 8h2b+ 3a2b B*4e\n";

const DIAGRAM: &str = "\
後手の持駒：飛二　角二　金三　銀四　桂四　香四　歩十七
  ９ ８ ７ ６ ５ ４ ３ ２ １
+---------------------------+
| ・ ・ ・ ・v玉 ・ ・ ・ ・|一
| ・ ・ ・ ・ ・ ・ ・ ・ ・|二
| ・ ・ ・ ・ と ・ ・ ・ ・|三
| ・ ・ ・ ・ ・ ・ ・ ・ ・|四
| ・ ・ ・ ・ ・ ・ ・ ・ ・|五
| ・ ・ ・ ・ ・ ・ ・ ・ ・|六
| ・ ・ ・ ・ ・ ・ ・ ・ ・|七
| ・ ・ ・ ・ ・ ・ ・ ・ ・|八
| ・ ・ ・ ・ ・ ・ ・ ・ ・|九
+---------------------------+
先手の持駒：金
";
const DIAGRAM_SFEN: &str = "4k4/9/4+P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1";

/// Runs in `folder`, where `content` is the file `game`. `arguments` are split at spaces.
fn run_in(folder: &Path, content: impl AsRef<[u8]>, arguments: &str) -> Run {
    std::fs::write(folder.join("game"), content).unwrap();
    program::run_in(folder, arguments)
}

#[track_caller]
fn printed(content: impl AsRef<[u8]>, arguments: &str) -> String {
    let output = run_in(tempfile::tempdir().unwrap().path(), content, arguments);
    assert_eq!(output.status, 0, "{output:?}");
    output.stdout
}

#[track_caller]
fn convert(content: impl AsRef<[u8]>, format: &str) -> String {
    printed(content, &format!("convert game --to {format}"))
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, arguments: &str, cause: &str) {
    run_in(tempfile::tempdir().unwrap().path(), content, arguments).assert_refused(cause);
}
