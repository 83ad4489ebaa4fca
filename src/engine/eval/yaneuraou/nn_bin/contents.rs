//! What reading an `nn.bin` gives.

use crate::engine::eval::yaneuraou::progress::Progress;
use crate::engine::eval::yaneuraou::scheme::Scheme;
use crate::engine::eval::yaneuraou::shape::Shape;
use crate::engine::eval::yaneuraou::weights::{FileLayers, FileRows};

pub struct Contents {
    pub shape: Shape,
    pub scheme: Scheme,
    pub rows: FileRows,
    pub progress: Option<Progress>,
    pub stacks: Vec<FileLayers>,
    /// The `FV_SCALE` that the description gives.
    pub scale: Option<i32>,
    pub warning: Option<String>,
}
