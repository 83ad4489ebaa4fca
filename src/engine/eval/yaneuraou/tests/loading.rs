//! A file is run as what it is, or refused.

use std::io::{BufReader, Cursor};

use super::plain::{KP, Plain, SFNN, read, shape};
use crate::board::{Color, Position};
use crate::engine::eval::yaneuraou::features::FeatureSet;
use crate::engine::eval::yaneuraou::shape::{Kind, Shape};
use crate::engine::eval::yaneuraou::{Architecture, Network, Progress, nn_bin};

const TINY: Shape = shape(Kind::Sfnn, FeatureSet::Kp, [32, 7, 32]);

fn bucket(network: &Network, position: &Position) -> usize {
    let progress = network.progress.as_ref().map_or(0, |model| {
        model.bucket(Color::ALL.into_iter().map(|side| model.sum(side, position)).sum())
    });
    network.buckets.of(position, progress)
}

/// Checks the end of the network's name, or a part of the refusal.
fn check(plain: &Plain, architecture: &str, expected: Result<&str, &str>) {
    let found = plain.load(architecture).map(|network| network.description());
    let is_right = match (&found, expected) {
        (Ok(name), Ok(end)) => name.contains(&format!("{end},")),
        (Err(error), Err(cause)) => error.contains(cause),
        _ => false,
    };
    assert!(is_right, "{architecture:?} gives {found:?}, not {expected:?}");
}

#[test]
fn shapes_have_the_hashes_of_real_files() {
    let header = |shape: Shape| shape.transformer_hash() ^ shape.layers_hash();
    assert_eq!(header(KP), 0x5c64_64a9);
    assert_eq!(header(Shape { features: FeatureSet::HalfKp, ..KP }), 0x3e5a_a6ee);
    assert_eq!(Shape { features: FeatureSet::Ka2, ..KP }.transformer_hash(), 0x97d5_765e ^ 512);
}

#[test]
fn each_scheme_picks_its_stack() {
    // White moves, with its king on the third file and eighth rank as it sees them, and holds a
    // bishop and a pawn. Black's is on the ninth file and fourth rank, and it holds a rook and a gold.
    let position = "9/2k6/9/K8/9/9/9/9/9 w RGbp 1".parse().unwrap();
    for (name, stacks, expected) in [
        ("k3k3", 9, 2 * 3 + 1),
        ("k3k3z", 9, 3 + 2),
        ("k9k9", 81, 7 * 9 + 3),
        ("k9k9z", 81, 3 * 9 + 1),
        ("k13k13z", 169, 7 * 13 + 3),
        ("k21k21", 441, 5 * 21 + 1),
        ("k29k29", 841, 13 * 29 + 1),
        ("hand4", 4, 2),
        ("hand16", 16, 3 * 4),
        ("hand64", 64, 5 * 8 + 2),
        ("hand64z", 64, 2 * 8 + 2),
        ("hand256", 256, 5 * 16 + 10),
        ("hand1024", 1024, 9 * 32 + 20),
        // Each of the 76 weights is 0.02, which makes a chance of 82%.
        ("hand4_k3k3_progress8", 288, (2 * 9 + 7) * 8 + 6),
        ("k3k3z_progress4", 36, 5 * 4 + 3),
        ("progress9", 9, 7),
        ("progress8kpabs", 9, 6),
        ("progress8ek", 9, 6),
    ] {
        let mut plain = Plain::new(TINY, stacks);
        if name.contains("progress") {
            plain.progress_bin = vec![0.02; Progress::WEIGHTS];
        }
        assert_eq!(
            bucket(&plain.load(&name.to_uppercase()).unwrap(), &position),
            expected,
            "{name}"
        );
    }
}

#[test]
fn nagisas_ninth_stack_is_for_two_kings_on_the_fifth_rank_or_beyond() {
    let mut plain = Plain::new(TINY, 9);
    plain.progress_bin = vec![0.0; Progress::WEIGHTS];
    let [entering, unused] =
        ["progress8ek", "progress8kpabs"].map(|name| plain.load(name).unwrap());
    for (board, expected) in
        [("9/9/9/9/K7k/9", 8), ("9/9/9/K8/9/8k", 8), ("9/9/9/9/8k/K8", 4), ("9/9/9/8k/K8/9", 4)]
    {
        let position = format!("{board}/9/9/9 b - 1").parse().unwrap();
        assert_eq!([bucket(&entering, &position), bucket(&unused, &position)], [expected, 4]);
    }
}

#[test]
fn a_progress_bucket_starts_at_its_threshold() {
    let starts = |model: Progress, buckets| {
        let model = model.with_buckets(buckets);
        Vec::from_iter((-150_000..150_000).filter(|&sum| model.bucket(sum) > model.bucket(sum - 1)))
    };
    let beside = || Progress::read(&vec![0; 1_003_104][..]).unwrap();
    assert_eq!(starts(beside(), 8), [-127_527, -71_999, -33_477, 0, 33_477, 71_999, 127_527]);
    assert_eq!(starts(beside(), 3), [-45_426, 45_426]);
    assert_eq!(starts(Progress::inside(0, vec![]), 3), [-44_660, 45_810]);
    assert_eq!(starts(Progress::inside(7, vec![]), 2), [-7]);
}

#[test]
fn progress_weights_round_away_from_zero_and_saturate() {
    let load = |first: &[f64], len: usize| {
        let mut bytes = Vec::from_iter(first.iter().flat_map(|x| (x / 65_536.0).to_le_bytes()));
        bytes.resize(len, 0);
        Progress::read(&bytes[..]).map_err(|error| error.to_string())
    };
    let model = load(&[0.5, -0.5, 2.5, -2.5, 0.499, 1e300, -1e300], 1_003_104).unwrap();
    let weights = Vec::from_iter((0..7).map(|index| model.weight(0, index)));
    assert_eq!(weights, [1, -1, 3, -3, 0, i32::MAX.into(), i32::MIN.into()]);
    for (first, len, error) in [
        (0.0, 1_003_103, "it is cut short: it has 1003103 bytes, not 1003104"),
        (0.0, 1_003_105, "it is longer than 1003104 bytes"),
        (f64::NAN, 1_003_104, "the weight at byte 8 is NaN"),
        (f64::NEG_INFINITY, 1_003_104, "the weight at byte 8 is -inf"),
    ] {
        assert_eq!(load(&[0.0, first], len).err().unwrap(), error);
    }
}

#[test]
fn a_progress_bin_is_used_or_the_file_is_refused() {
    let ignored = Err("it would ignore the progress.bin beside it");
    for (stacks, architecture, expected) in [
        (2, "", Ok("progress2")),
        (3, "", Ok("progress3")),
        (4, "", Ok("32 progress4")),
        (5, "", Ok("progress5")),
        (8, "", Ok("32 progress8")),
        (12, "", Ok("hand4_progress3")),
        (16, "", Ok("32 progress16")),
        (32, "", Ok("32 progress32")),
        (36, "", Ok("32 k3k3_progress4")),
        (8, "hand4", Ok("hand4_progress2")),
        (72, "progress8", Ok("32 k3k3_progress8")),
        (72, "", Err("one of k3k3_progress8, hand4_k3k3_progress2")),
        (9, "", Err("one of progress8kpabs, progress8ek, progress9")),
        (1, "", ignored),
        (9, "k3k3", ignored),
        (4, "hand4", ignored),
        (81, "", ignored),
    ] {
        check(&Plain::new(TINY, stacks).with_progress_bin(), architecture, expected);
    }
    check(&Plain::new(KP, 1).with_progress_bin(), "", ignored);
    let mut plain = Plain::new(TINY, 8);
    plain.inner_progress = vec![1311; 1 + Progress::WEIGHTS];
    assert_eq!(bucket(&plain.load("").unwrap(), &Position::start()), 6);
    check(&plain.with_progress_bin(), "", Err("it has progress weights of its own"));
}

#[test]
fn without_a_progress_bin_a_scheme_is_conventional_or_named() {
    let absent = Err("need a progress.bin beside it, and there is none");
    for (stacks, description, architecture, expected) in [
        (9, "", "", Ok("32 k3k3")),
        (9, "", "king3z_by_king3z", Ok("k3k3z")),
        (9, "Network=SFNN_KP_32_7_32_K3K3Z{LayerStack=9}", "", Ok("k3k3z")),
        (9, "Network=SFNN_KP_32_7_32_K3K3Z{LayerStack=9}", "k3k3", Ok("k3k3")),
        (9, "Network=SFNN_KP_32_7_32_K3K3Y{LayerStack=9}", "", Err("does not say how")),
        (9, "Network=SFNNWOP_KP_32_7_32_LS9", "", Ok("k3k3")),
        (81, "", "", Err("set EvalArchitecture to one of k9k9, k9k9z")),
        (81, "", "king9_by_king9", Ok("k9k9")),
        (81, "", "KING9ZONE_BY_KING9ZONE", Ok("k9k9z")),
        (81, "", "k3k3", Err("does not fit its 81 layer stacks")),
        (169, "", "", Ok("k13k13z")),
        (169, "", "king13zone_by_king13zone", Ok("k13k13z")),
        (4, "", "", Err("put its progress.bin beside it (progress4), or set EvalArchitecture")),
        (4, "", "hand4", Ok("hand4")),
        (16, "SFNN_kp_32_7_32_hand16", "", Ok("hand16")),
        (36, "", "k3k3", Err("does not say how")),
        (36, "", "hand4", Ok("hand4_k3k3")),
        (4, "SFNN_kp_32_7_32_progress4", "", absent),
        (4, "", "progress4", absent),
        (2, "", "", absent),
        (8, "", "", absent),
        (72, "", "", absent),
        (35, "", "", Err("no bucket scheme that Hisshi runs has its 35 layer stacks")),
    ] {
        let plain = Plain { description: description.into(), ..Plain::new(TINY, stacks) };
        check(&plain, architecture, expected);
    }
    let tatara = Plain { version: (0x7af3_2f20, None), ..Plain::new(TINY, 9) };
    check(&tatara, "", Err("put its progress.bin beside it"));
}

#[test]
fn nagisas_shape_is_not_taken_for_k3k3() {
    let plain = Plain::new(shape(Kind::Sfnn, FeatureSet::HalfKaHm2, [1024, 15, 64]), 9);
    check(&plain, "", Err("put its progress.bin beside it"));
}

#[test]
fn the_architecture_must_be_known_and_fit() {
    let (sfnn, classic, misfit) =
        (Plain::new(TINY, 9), Plain::new(KP, 1), Err("does not fit its shape"));
    for (plain, architecture, expected) in [
        (&sfnn, "YANEURAOU_ENGINE_SFNN_kp_32_7_32_k3k3", Ok("SFNN K-P 32-7-32 k3k3")),
        (&sfnn, "SFNN K-P 32-8-32 k3k3z", Ok("SFNN K-P 32-8-32 k3k3z")),
        (&sfnn, "k3k4", Err("the unknown word \"k3k4\"")),
        (&sfnn, "k3k3_c16", Err("the unknown word \"c16\"")),
        (&sfnn, "32_7", Err("must give the width and both hidden layers")),
        (&sfnn, "SFNN_ka2_32_7_32_k3k3", misfit),
        (&sfnn, "SFNN_kp_64_7_32_k3k3", misfit),
        (&sfnn, "kp_32x2_8_32", misfit),
        (&sfnn, "c0_s32x0", misfit),
        (&classic, "YANEURAOU_ENGINE_NNUE_KP256", Ok("K-P 256x2-32-32")),
        (&classic, "halfkp_256x2-32-32", misfit),
        (&classic, "k3k3", Err("it has only one layer stack")),
    ] {
        check(plain, architecture, expected);
    }
}

#[test]
fn a_description_gives_the_scale_and_names_what_is_not_run() {
    let described = |text: &str| Plain { description: text.into(), ..Plain::new(KP, 1) };
    let long = format!("{},fv_scale=28", "x".repeat(400));
    assert_eq!(
        [&long, "test"].map(|text| described(text).load("").unwrap().scale),
        [Some(28), None]
    );
    for (text, expected) in [
        ("[1710->256x2]-SCReLU,qa=255,qb=64", Ok("SCReLU")),
        ("[1710->256x2]-SCReLU,qa=127", Err("qa=127, and Hisshi needs 255")),
        ("[1710->256x2]-SCReLU-Pairwise", Err("it has pairwise SCReLU")),
        ("(ClippedReLU[32](SqrClippedReLU[32]", Err("it mixes SCReLU")),
        ("x,PSQT=9,y", Err("it has a PSQT shortcut")),
        ("x,Threat=216720,y", Err("it has threat features")),
        ("x,fv_scale=0", Err("its fv_scale is \"0\"")),
    ] {
        check(&described(text), "", expected);
    }
    for (shape, version, cause) in [
        (KP, (0x7af3_2f20, None), "the HalfKA of nnue-pytorch"),
        (TINY, (0x7af3_2f17, Some(100)), "an nn16 network whose QB is 100"),
        (TINY, (0x7af3_2f21, Some(2)), "no whole set of layer stacks"),
    ] {
        check(&Plain { version, ..Plain::new(shape, 1) }, "", Err(cause));
    }
}

#[test]
fn stacks_that_are_cut_short_are_never_taken_for_other_layers() {
    let file = Plain::new(TINY, 9).file();
    let stack = TINY.stack_bytes() as usize;
    for cut in (4..stack).step_by(4) {
        assert!(read(&file[..file.len() - 6 * stack - cut], &[], "").is_err(), "{cut}");
    }
}

#[test]
fn compressed_weights_may_straddle_the_readers_buffer() {
    let mut plain = Plain::new(TINY, 1);
    plain.rows[1][..8].copy_from_slice(&[63, 64, -64, -65, i16::MAX, i16::MIN, 0, -1]);
    let rows = plain.rows.iter().cycle().take(1 + TINY.features.count());
    let (file, expected) = (plain.file(), Vec::from_iter(rows.flatten().copied()));
    for capacity in [1, 2, 7, 64] {
        let input = BufReader::with_capacity(capacity, Cursor::new(&file));
        let contents = nn_bin::read(input, None, &Architecture::default()).unwrap();
        assert!(contents.rows.numbers[..] == expected, "{capacity}");
    }
}

#[test]
fn a_wrong_hash_is_a_warning() {
    for shape in [KP, SFNN] {
        let mut bytes = Plain::new(shape, 1).file();
        bytes[16..20].fill(0);
        assert!(
            read(&bytes, &[], "")
                .unwrap()
                .warning
                .unwrap()
                .starts_with("its hashes are [00000000, ")
        );
    }
}

#[test]
fn a_damaged_file_is_refused_with_what_was_found() {
    let mut small = Plain::new(SFNN, 9);
    // Each weight takes one byte.
    small.rows.iter_mut().flatten().for_each(|weight| *weight = (*weight).clamp(-64, 63));
    let (good, sfnn) = (Plain::new(KP, 1).file(), small.file());
    let changed = |bytes: &[u8], at: usize, bits: u8| {
        let mut bytes = bytes.to_vec();
        bytes[at] ^= bits;
        bytes
    };
    let mut too_wide = sfnn.clone();
    too_wide.splice(37..42, [131, 0, 0, 0, 0x80, 0x80, 0x80, 1]);
    for (bytes, cause) in [
        (vec![], "its 0 bytes end within the header"),
        (good[..14].to_vec(), "its 14 bytes end within the header"),
        (good[..5000].to_vec(), "cut short: a K-P 256x2 network has over 876052 bytes, not 5000"),
        (good[..good.len() - 1].to_vec(), "cut short: a K-P 256x2-32-32 network has 893756 bytes"),
        ([&good[..], b"\n"].concat(), "network ends after 893756"),
        (b"PK\x03\x04".to_vec(), "zip archive"),
        (changed(&good, 0, 0x40), "starts with 0x7af32f56"),
        (changed(&good, 11, 0x40), "description claims"),
        (changed(&good[..5000], 19, 0x40), "describes itself as \"test\""),
        (sfnn[..180].to_vec(), "its 180 bytes end before the weights"),
        (sfnn[..5000].to_vec(), "its weights end at byte 219070, and it has 5000"),
        (sfnn[..sfnn.len() - 1].to_vec(), "are no whole set of layer stacks"),
        (changed(&sfnn, 50, 0x80), "its 127 biases and 218880 weights"),
        (changed(&sfnn, 169, 1), "the weights at byte 169 are not marked"),
        (too_wide, "the weight before byte 45 does not fit in 16 bits"),
    ] {
        let error = read(&bytes, &[], "").err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
