//! `hisshi selfplay`, `train`, `judge` and `learn`, from the first game to a network that plays.
#![cfg(feature = "cli")]

mod program;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use program::{DATA, HISSHI, run};

fn eval(network: &Path, position: &str) -> i32 {
    let mut engine =
        Command::new(HISSHI).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    writeln!(
        input,
        "setoption name EvalFile value {}\nposition {position}\neval",
        network.display()
    )
    .unwrap();
    drop(input);
    let output = String::from_utf8(engine.wait_with_output().unwrap().stdout).unwrap();
    output.split_once("eval = ").unwrap_or_else(|| panic!("{output}")).1.trim().parse().unwrap()
}

/// The number after `label` on each line.
fn figures(report: &str, label: &str) -> Vec<f64> {
    let figure = |line: &str| line.split_once(label)?.1.split([',', ' ']).next()?.parse().ok();
    report.lines().map(|line| figure(line).unwrap()).collect()
}

#[test]
fn shards_threads_and_interruptions_give_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let play = |arguments: &str| {
        run(&folder, &format!("selfplay --nodes 500 --games 6 {arguments}")).unwrap()
    };
    let positions = |name: &str| {
        let mut records = fs::read(folder.path().join(name)).unwrap().as_chunks::<40>().0.to_vec();
        records.sort_unstable();
        records
    };
    play("whole --threads 1 --export whole.psv");
    assert!(play("parts --threads 2 --shard 2/2").starts_with("Added 3 games"));
    let bytes = fs::read(folder.path().join("parts")).unwrap();
    fs::write(folder.path().join("parts"), &bytes[..bytes.len() - 9]).unwrap();
    assert!(play("parts --threads 2 --export parts.psv").starts_with("Added 4 games"));
    assert!(play("parts").starts_with("Added 0 games"));
    assert!(positions("whole.psv").len() > 200 && positions("whole.psv") == positions("parts.psv"));
    play("other --seed 1 --export other.psv");
    assert!(positions("whole.psv") != positions("other.psv"));
}

#[test]
fn training_learns_from_either_format_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{DATA}/games-v1.bin"), folder.path().join("games")).unwrap();
    run(&folder, "selfplay games --export packed").unwrap();
    let train = |arguments: &str| {
        run(&folder, &format!("train --batch 128 --threads 2 --finish 0 {arguments}"))
    };
    for data in ["packed --buffer 1000", "games"] {
        let losses = figures(
            &train(&format!("{data} --output net --width 32 --epochs 8 --restart")).unwrap(),
            ": loss ",
        );
        assert!(losses.len() == 8 && losses[7] < losses[0] / 3.0, "{losses:?}");
    }
    let ahead = |hand| {
        eval(
            &folder.path().join("net"),
            &format!("sfen lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/9/LNSGKGSNL b {hand} 1"),
        )
    };
    assert!(ahead("2R2B") > ahead("2r2b"));

    let resumed = train("games --output more --resume net.checkpoint --epochs 9").unwrap();
    assert!(resumed.starts_with("Epoch 9 of 9") && resumed.lines().count() == 1, "{resumed}");
    let from_network =
        train("games --output more --resume net --width 32 --restart --epochs 1 --rate 1e-6")
            .unwrap();
    let (before, after) = (figures(&resumed, ": loss ")[0], figures(&from_network, ": loss ")[0]);
    assert!((after / before - 1.0).abs() < 0.2, "{before} {after}");
}

#[test]
fn the_last_epoch_learns_how_the_games_ended() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{DATA}/games-v1.bin"), folder.path().join("games")).unwrap();
    let [plain, finished] = [0.0, 0.003].map(|rate| {
        let flags = "--validation games --width 32 --batch 128 --epochs 3 --restart --output net";
        figures(
            &run(&folder, &format!("train games {flags} --finish {rate}")).unwrap(),
            "validation ",
        )
    });
    assert!(
        finished[2] < 0.9 * plain[2] && finished[2] < 0.9 * finished[1],
        "{plain:?} {finished:?}"
    );
}

#[test]
fn a_repeated_command_goes_on_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{DATA}/games-v1.bin"), folder.path().join("games")).unwrap();
    let train = |arguments: &str| run(&folder, &format!("train games --output net {arguments}"));
    let network = || fs::read(folder.path().join("net")).unwrap();
    train("--width 32 --epochs 2").unwrap();
    assert!(train("--width 32 --epochs 3").unwrap().starts_with("Epoch 3 of 3"));
    let trained = network();
    assert!(train("--width 32 --epochs 3").unwrap_err().contains("has made 3 epochs"));
    assert!(
        train("--width 64 --epochs 4")
            .unwrap_err()
            .contains("is a checkpoint of 32x2, which cannot become 64x2")
    );
    assert!(network() == trained);
    assert!(train("--resume net --epochs 1").unwrap().starts_with("Epoch 1 of 1"));
    train("--width 64 --epochs 1 --restart").unwrap();
    assert!(network().len() > trained.len());
}

#[test]
fn a_resumed_network_is_averaged_with_what_it_learns() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{DATA}/network-v4.bin"), folder.path().join("old")).unwrap();
    run(&folder, "selfplay games --games 100 --nodes 100").unwrap();
    let train = |flags: &str| {
        let usual = "--resume old --epochs 2 --rate 0.1 --output new --restart";
        let report = run(&folder, &format!("train games {usual} {flags}")).unwrap();
        let read = |name| fs::read(folder.path().join(name)).unwrap();
        (report, read("new") == read("old"), read("new.checkpoint"))
    };
    let [all, none, chosen] = ["--keep 1", "--keep 0", "--seed 0"].map(train);
    assert!(all.1 && !none.1 && !chosen.1);
    assert!(all.2 == none.2, "the checkpoint is what was learned");
    let [none, chosen] = [&none.0, &chosen.0].map(|report| figures(report, "held out "));
    assert!(chosen[0] == none[0] && chosen[1] < 0.9 * none[1], "{none:?} {chosen:?}");
}

#[test]
fn a_widened_network_starts_from_what_the_narrow_one_knew() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["games-v1.bin", "network-v3.bin"] {
        fs::copy(Path::new(DATA).join(name), folder.path().join(name)).unwrap();
    }
    let train = |width: u32| {
        let flags = "--resume network-v3.bin --lookahead 0 --rate 1e-6 --epochs 1";
        let command = format!("train games-v1.bin {flags} --width {width} --output net{width}");
        let loss = figures(&run(&folder, &command).unwrap(), ": loss ")[0];
        (loss, fs::metadata(folder.path().join(format!("net{width}"))).unwrap().len())
    };
    let ((loss, bytes), (wide_loss, wide_bytes)) = (train(32), train(96));
    assert!(wide_bytes > 2 * bytes && wide_loss < 1.1 * loss, "{loss} {wide_loss}");
}

#[test]
fn the_move_policy_learns_which_moves_are_played() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{DATA}/games-v1.bin"), folder.path().join("games")).unwrap();
    let report =
        run(&folder, "train games --policy --output policy --epochs 8 --batch 256").unwrap();
    let losses = figures(&report, ": loss ");
    assert!(losses.len() == 8 && losses[7] < losses[0] - 0.3, "{losses:?}");
    let again = run(&folder, "train games --policy --resume policy --output policy --epochs 1");
    assert!(figures(&again.unwrap(), ": loss ")[0] < losses[0] - 0.3);

    let built_in = include_bytes!("../src/engine/search/ordering/policy/weights.bin");
    fs::write(folder.path().join("built-in"), built_in).unwrap();
    fs::write(folder.path().join("cut"), &built_in[..1000]).unwrap();
    let play = |name: &str| {
        let command = format!("selfplay {name}.games --games 1 --option PolicyFile={name}");
        run(&folder, &command)
            .map(|_| fs::read(folder.path().join(format!("{name}.games"))).unwrap())
    };
    run(&folder, "selfplay usual --games 1").unwrap();
    let usual = fs::read(folder.path().join("usual")).unwrap();
    assert!(play("built-in").unwrap() == usual && play("policy").unwrap() != usual);
    for (name, cause) in
        [("cut", "does not have"), ("games", "not a move policy"), ("none", "cannot find")]
    {
        assert!(play(name).unwrap_err().contains(cause), "{name}");
    }
}

#[test]
fn a_network_of_each_version_still_gives_its_values() {
    // The values were worked out apart from the engine, to within its rounding.
    let network = Path::new(DATA).join("network-v1.bin");
    let positions = ["startpos", "startpos moves 5i6h 3c3d 7g7f 2b8h+"];
    assert_eq!(positions.map(|position| eval(&network, position)), [15, -329]);
    let network = Path::new(DATA).join("network-v2.bin");
    let fight = "sfen l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1";
    assert_eq!(["startpos", fight].map(|position| eval(&network, position)), [28, 169]);
    let network = Path::new(DATA).join("network-v3.bin");
    assert_eq!(["startpos", fight].map(|position| eval(&network, position)), [26, 81]);
    let network = Path::new(DATA).join("network-v4.bin");
    assert_eq!(["startpos", fight].map(|position| eval(&network, position)), [27, 551]);
}

#[test]
fn a_checkpoint_of_each_version_still_resumes() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{DATA}/games-v1.bin"), folder.path().join("games-v1.bin")).unwrap();
    let train = |start: &str| {
        let flags = "--lookahead 0 --rate 1e-6 --output net --restart";
        run(&folder, &format!("train games-v1.bin {flags} {start}")).unwrap()
    };
    let fresh = figures(&train("--epochs 1"), ": loss ")[0];
    for version in 1..=4 {
        fs::copy(format!("{DATA}/checkpoint-v{version}.bin"), folder.path().join("old")).unwrap();
        let resumed = train("--resume old --epochs 9");
        assert!(resumed.starts_with("Epoch 9 of 9"), "{resumed}");
        assert!(figures(&resumed, ": loss ")[0] < fresh / 3.0, "{resumed}");
    }
}

#[test]
fn a_start_from_zero_plays_by_material_and_may_begin_in_given_openings() {
    let folder = tempfile::tempdir().unwrap();
    let hands = "sfen lnsgkgsnl/1r5b1/1pppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w P 1";
    assert_eq!(eval(Path::new("<material>"), hands), -180);
    fs::write(folder.path().join("openings"), hands.replace(" 1", " 7001")).unwrap();
    let flags = "--games 12 --nodes 500 --openings openings --option EvalFile=<material>";
    run(&folder, &format!("selfplay games {flags}")).unwrap();
    let bytes = fs::read(folder.path().join("games")).unwrap();
    let from_opening = bytes.windows(4).filter(|window| window == b" 700").count();
    assert!(from_opening >= 7, "{from_opening}");
}

#[test]
fn the_validation_loss_does_not_depend_on_the_target() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["games-v1.bin", "network-v3.bin"] {
        fs::copy(Path::new(DATA).join(name), folder.path().join(name)).unwrap();
    }
    let [scores, results] = [0, 1].map(|share| {
        let flags = "--validation games-v1.bin --resume network-v3.bin --rate 1e-9 --epochs 1";
        let command = format!("train games-v1.bin {flags} --result-share {share} --output {share}");
        let report = run(&folder, &command).unwrap();
        assert!(report.contains(", 0 dead units"), "{report}");
        [": loss ", "validation "].map(|label| figures(&report, label)[0])
    });
    assert!(results[0] > 2.0 * scores[0], "{scores:?} {results:?}");
    assert!((results[1] - scores[1]).abs() < 0.002 && (results[1] - results[0]).abs() < 0.02);
}

#[test]
fn the_judge_counts_the_positions_whose_leader_the_search_names() {
    let folder = tempfile::tempdir().unwrap();
    let rooks = "4k4/9/9/9/9/9/9/9/4K4 w 2R 1";
    let text =
        format!("\u{feff}# Rooks\r\n{rooks} ; black\r\n\r\n{rooks};Black\n{rooks} ; white\n");
    fs::write(folder.path().join("judged"), &text).unwrap();
    for nodes in [0, 500] {
        let report = run(&folder, &format!("judge judged --nodes {nodes}")).unwrap();
        assert!(report.starts_with("66.7% ± 53.3 of 3 positions right"), "{report}");
    }
    fs::write(folder.path().join("judged"), format!("{text}{rooks} ; red")).unwrap();
    let error = run(&folder, "judge judged").unwrap_err();
    assert!(error.contains("line 6: the side is \"red\""), "{error}");
}

#[test]
fn rounds_promote_only_a_winner_and_go_on_from_any_point() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    for name in ["games-v1.bin", "network-v3.bin"] {
        fs::copy(Path::new(DATA).join(name), folder.path().join(name)).unwrap();
    }
    run(&folder, "train games-v1.bin --width 32 --epochs 1 --rate 1e-9 --output blank").unwrap();
    let learn = |arguments: &str| {
        let flags =
            "--games 4 --nodes 100 --batch 128 --match-pairs 4 --match-nodes 300 --threads 2";
        run(&folder, &format!("learn run {flags} {arguments}"))
    };
    assert!(learn("--rounds 1").unwrap_err().contains("run is new, so it needs --from"));
    assert!(learn("--from games-v1.bin").unwrap_err().contains("does not start with HISSHINN"));

    // Another shard only plays. Any games in the folder are learned from.
    let report = learn("--from blank --rounds 1 --shard 2/2").unwrap();
    assert!(report.contains("Added 2 games") && !report.contains("Epoch"), "{report}");
    fs::write(folder.path().join("run/old.games"), read("games-v1.bin")).unwrap();
    let first = "--from blank --rounds 1 --shard 1/2 --rate 0.005 --epochs 6";
    let report = learn(first).unwrap();
    assert!(
        report.contains("Epoch 6 of 6") && report.ends_with("1.net is the champion\n"),
        "{report}"
    );
    assert!(read("run/champion.net") == read("run/1.net") && read("run/0.net") == read("blank"));
    assert_eq!(learn(first).unwrap(), "");

    // A kill just before the verdict costs no game of the match.
    let verdict = read("run/1.txt");
    fs::remove_file(folder.path().join("run/1.txt")).unwrap();
    let state = read("run/1.match");
    learn(first).unwrap();
    assert!(read("run/1.txt") == verdict && read("run/1.match") == state);

    // So high a rate wrecks the network.
    let report = learn("--rounds 2 --rate 1").unwrap();
    assert!(
        report.starts_with("Round 2") && report.ends_with("did not beat the champion\n"),
        "{report}"
    );
    assert!(read("run/champion.net") == read("run/1.net"));
    assert!(learn("--from network-v3.bin").unwrap_err().contains("started from another network"));
}

#[test]
fn faults_are_named_and_no_file_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let games = fs::read(format!("{DATA}/games-v1.bin")).unwrap();
    let network = fs::read(format!("{DATA}/network-v1.bin")).unwrap();
    let files: [(&str, &[u8]); 5] = [
        ("games", &games),
        ("notes", b"my notes"),
        ("noise", &[0xff; 80]),
        ("cut", &network[..999]),
        ("empty", b""),
    ];
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    for (arguments, cause) in [
        ("selfplay notes --games 1", "does not start with HISSHIGM"),
        ("selfplay new --games 1 --option EvalFile=cut", "cut short or damaged"),
        (
            "selfplay games --export games",
            "games would be replaced, and is not a file of PackedSfenValue",
        ),
        ("train missing --output new", "cannot read missing"),
        ("train notes --output new", "at byte 0 starts no .games file, PackedSfenValue, HCPE"),
        ("train noise --output new", "cannot read noise: what it has at byte 0 starts no"),
        ("train empty --output new", "no position"),
        ("train games --output games", "would replace the data"),
        (
            "train empty --output games",
            "games would be replaced, and is not one of Hisshi's networks",
        ),
        ("train games --policy --output cut", "cut would be replaced, and is not a move policy"),
        ("train games --output cut", "cut is a network with no checkpoint"),
        ("train games --output new --width 50", "a multiple of 32 up to 1024, not 50"),
        ("train games --output new --resume notes", "does not start with HISSHICK"),
    ] {
        let error = run(&folder, arguments).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), files.len());
    assert!(
        files.iter().all(|(name, bytes)| fs::read(folder.path().join(name)).unwrap() == *bytes)
    );
}
