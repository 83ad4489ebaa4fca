//! `hisshi._core`, the native half of the Python package. `python/hisshi` has the rest, and the types.
//!
//! A doc comment on what Python sees is its docstring.

mod analyser;
mod arrays;
mod batch;
mod board;
mod book;
mod errors;
mod interrupt;
mod mate;
mod moves;
mod parsers;
mod plies;
mod record;
mod review;

#[pyo3::pymodule(name = "_core", gil_used = true)]
mod core {
    #[pymodule_export]
    use super::analyser::{Analyser, Line, perft};
    #[pymodule_export]
    use super::batch::{decode, encode, evaluations, features, legal_masks, move_labels};
    #[pymodule_export]
    use super::board::{Board, make_input_features, move_to_ki2, rotate_sfen};
    #[pymodule_export]
    use super::book::{Book, BookMove};
    #[pymodule_export]
    use super::mate::{Mate, solve_mate};
    #[pymodule_export]
    use super::moves::{
        MoveList, make_move_label, move_cap, move_drop_hand_piece, move_from, move_from_piece_type,
        move_is_drop, move_is_promotion, move_rotate, move_to, move_to_csa, move_to_kif,
        move_to_usi, move16, move16_from_psv, move16_to_psv,
    };
    #[pymodule_export]
    use super::parsers::{Parsed, handicaps, kif_key, parse};
    #[pymodule_export]
    use super::plies::Ply;
    #[pymodule_export]
    use super::record::{Record, parse_records, read_records, record_bytes, write_records};
    #[pymodule_export]
    use super::review::{Review, review};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
