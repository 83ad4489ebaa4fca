//! Finding and loading `nn.bin`.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Gui, HISSHI};

/// Writes a K-P network that is all zeros, but for the bias that is its output.
pub fn write_network(path: &Path, output: i32) {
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

/// Writes a K-A2 SFNN that is all zeros, but for each stack's output, which is 480 times its number.
fn write_stacks(path: &Path, description: &str, stacks: u32) {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let zeros =
        |count| [b"COMPRESSED_LEB128".into(), words(&[count]), vec![0; count as usize]].concat();
    let mut bytes = words(&[0x7af3_2f16, 0x3c20_3b32, description.len() as u32]);
    bytes.extend([description.into(), words(&[0x5f13_4ab8]), zeros(64), zeros(1791 * 64)].concat());
    for stack in 0..stacks {
        let layers = vec![0; 8 * (4 + 64) + 64 * (4 + 32)];
        bytes.extend([words(&[0x6333_718a]), layers, words(&[480 * stack]), vec![0; 64]].concat());
    }
    fs::write(path, bytes).unwrap();
}

#[test]
fn one_setting_reads_the_network_its_progress_bin_and_its_options() {
    let (folder, mut gui) = (tempfile::tempdir().unwrap(), Gui::new());
    write_stacks(&folder.path().join("nn.bin"), "SFNN-64,fv_scale=20", 8);
    gui.set("EvalDir", folder.path().to_str().unwrap());
    assert!(gui.answer("")[0].contains("(progress8) need a progress.bin beside it"));
    let progress = folder.path().join("progress.bin");
    fs::write(&progress, [0; 8]).unwrap();
    assert!(gui.answer("")[0].contains("the progress.bin beside it: it is cut short"));

    // The 76 weights make a chance of 82%, which is bucket 6.
    fs::write(&progress, 0.02_f64.to_le_bytes().repeat(81 * 1548)).unwrap();
    let loaded = gui.answer("").remove(0);
    assert!(loaded.contains(": SFNN K-A2 64-7-64 progress8, "), "{loaded}");
    assert!(loaded.ends_with(", FV_SCALE 20"), "{loaded}");
    assert_eq!(eval(&mut gui), "eval = 144");
    fs::write(folder.path().join("eval_options.txt"), "FV_SCALE 24\r\n").unwrap();
    gui.answer("");
    assert_eq!(eval(&mut gui), "eval = 120");

    gui.set("EvalArchitecture", "progres8");
    assert!(gui.answer("")[0].contains("the unknown word \"progres8\""));
    assert_eq!(gui.search("startpos", "depth 1").best, "resign");
}

#[test]
fn a_policy_is_looked_for_again_only_at_isready() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("policy.bin");
    fs::write(&path, include_bytes!("../../src/engine/search/ordering/policy/weights.bin"))
        .unwrap();
    let mut gui = Gui::new();
    gui.set("USI_OwnBook", "false");
    gui.set("PolicyFile", path.to_str().unwrap());
    assert!(gui.answer("").is_empty());
    fs::write(&path, "half written").unwrap();
    assert_ne!(gui.search("startpos", "depth 1").best, "resign");
    assert!(gui.answer("")[0].contains("not a move policy"));
}

#[test]
fn a_rewritten_network_is_read_again_at_isready() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nn.bin");
    let mut gui = Gui::new();
    gui.set("EvalFile", path.to_str().unwrap());
    for (output, seconds) in [(160, 1000), (320, 2000)] {
        write_network(&path, output);
        // A file system's clock may be too coarse to tell the two apart.
        let written = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        fs::File::options().write(true).open(&path).unwrap().set_modified(written).unwrap();
        assert!(gui.answer("")[0].contains("loaded"));
        assert_eq!(gui.answer("eval"), [format!("eval = {}", output / 16)]);
    }
}

#[test]
fn the_built_in_network_sees_who_is_ahead_on_a_board_with_few_pieces() {
    let mut gui = Gui::new();
    for (sfen, expected) in [
        ("4k4/9/9/9/9/9/9/9/4K4 b - 1", -200..200),
        ("3gkg3/9/3ppp3/9/9/9/3PPP3/9/3GKG3 b - 1", -200..200),
        ("4k4/9/9/9/9/9/9/9/4K4 b R2G 1", 1000..10_000),
        ("4k4/9/9/9/9/9/9/9/4K4 b r2g 1", -10_000..-1000),
    ] {
        gui.send(format!("position sfen {sfen}"));
        let value: i32 = eval(&mut gui).trim_start_matches("eval = ").parse().unwrap();
        assert!(expected.contains(&value), "{sfen}: {value}");
    }
}
