//! Finding and loading `nn.bin`.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Gui, HISSHI};

/// Writes a K-P network that is all zeros, but for the bias that is its output.
fn write_network(path: &Path, output: i32) {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let parts: [Vec<u8>; 6] = [
        words(&[0x7af3_2f16, 0x5c64_64a9, 0, 0x3f57_15ff]),
        vec![0; 1711 * 512],
        words(&[0x6333_7156]),
        vec![0; 32 * (4 + 512) + 32 * (4 + 32)],
        output.to_le_bytes().into(),
        vec![0; 32],
    ];
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, parts.concat()).unwrap();
}

fn eval(gui: &mut Gui) -> String {
    gui.answer("eval").into_iter().find(|line| line.starts_with("eval")).unwrap()
}

#[test]
fn a_path_may_have_spaces_and_japanese_in_either_encoding() {
    let folder = tempfile::tempdir().unwrap();
    write_network(&folder.path().join("評価 関数/nn.bin"), -1000);
    for name in
        ["評価 関数".as_bytes(), "\"評価 関数\"".as_bytes(), b"\x95\x5d\x89\xbf \x8a\xd6\x90\x94"]
    {
        let mut gui = Gui::running(Command::new(HISSHI).current_dir(&folder));
        let loaded = gui.answer([b"setoption name EvalDir value ", name].concat());
        assert!(loaded[0].contains("K-P 256x2-32-32"), "{loaded:?}");
        assert_eq!(eval(&mut gui), "eval = -62");
        assert_eq!(gui.answer("setoption name FV_SCALE value 24\neval"), ["eval = -41"]);
    }
}

#[test]
fn a_relative_path_is_tried_in_the_working_folder_and_then_beside_the_program() {
    let [installed, working] =
        [(); 2].map(|()| tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    let program = installed.path().join(Path::new(HISSHI).file_name().unwrap());
    fs::hard_link(HISSHI, &program).unwrap();
    write_network(&installed.path().join("both.bin"), 16);
    write_network(&installed.path().join("beside.bin"), 32);
    write_network(&working.path().join("both.bin"), 48);
    let mut gui = Gui::running(Command::new(program).current_dir(&working));
    for (file, answer) in [("beside.bin", "eval = 2"), ("both.bin", "eval = 3")] {
        gui.set("EvalFile", file);
        assert_eq!(eval(&mut gui), answer);
    }
}

#[test]
fn a_network_that_cannot_be_loaded_is_never_replaced_by_another_evaluation() {
    let folder = tempfile::tempdir().unwrap();
    let (mut gui, path) = (Gui::new(), folder.path().join("nn.bin"));
    gui.set("EvalFile", path.to_str().unwrap());
    assert!(gui.answer("")[0].contains(&format!("there is no {}", path.display())));
    fs::write(&path, [0x16, 0x2f, 0xf3, 0x7a, 0]).unwrap();
    assert!(gui.answer("")[0].contains("it is cut short"));
    assert_eq!(gui.search("startpos", "depth 1").best, "resign");
    write_network(&path, 0);
    assert_ne!(gui.search("startpos", "depth 1").best, "resign");
}
