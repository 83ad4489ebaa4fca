//! A sum that is kept with the pieces that it stands for, and so can be turned into any other.

use super::features::{self, MISSING};
use super::kernel::Kernel;
use super::{BLOCK, Block, Network};
use crate::board::{Color, Hand, Piece, PieceKind, Placement, Position, Square};

pub struct Snapshot {
    board: [Option<Piece>; Square::COUNT],
    placement: Placement,
    hands: [Hand; 2],
    missing: usize,
    view: Color,
    bucket: usize,
    sum: Vec<Block>,
}

impl Snapshot {
    pub fn empty(network: &Network, view: Color, bucket: usize) -> Self {
        let (board, hands) = ([None; Square::COUNT], [Hand::default(); 2]);
        Self {
            board,
            placement: Placement::EMPTY,
            hands,
            missing: 0,
            view,
            bucket,
            sum: network.bias.clone(),
        }
    }

    /// The sum for `position`, from which `missing` pieces of the set are absent.
    #[inline(always)]
    pub fn update(
        &mut self,
        kernel: impl Kernel,
        network: &Network,
        position: &Position,
        missing: usize,
    ) -> &[Block] {
        let view = self.view;
        for square in self.placement.differences(&position.placement) {
            let place = |content: Option<Piece>| Some(features::on_board(view, content?, square));
            self.replace(
                kernel,
                network,
                place(self.board[square.index()]),
                place(position.piece_on(square)),
            );
        }
        for color in Color::ALL {
            let (old, new) = (self.hands[color.index()], position.hand(color));
            for kind in PieceKind::IN_HAND {
                let place = |others| Some(features::in_hand(view, Piece::new(color, kind), others));
                for others in new.count(kind)..old.count(kind) {
                    self.replace(kernel, network, place(others), None);
                }
                for others in old.count(kind)..new.count(kind) {
                    self.replace(kernel, network, None, place(others));
                }
            }
            self.hands[color.index()] = new;
        }
        for _ in missing..self.missing {
            self.replace(kernel, network, Some(MISSING), None);
        }
        for _ in self.missing..missing {
            self.replace(kernel, network, None, Some(MISSING));
        }
        (self.board, self.placement, self.missing) =
            (*position.board(), position.placement, missing);
        &self.sum
    }

    /// Takes the row of one place out of the sum, and puts that of another in.
    #[inline(always)]
    fn replace(
        &mut self,
        kernel: impl Kernel,
        network: &Network,
        left: Option<usize>,
        reached: Option<usize>,
    ) {
        const ZERO: Block = Block([0; BLOCK]);
        let row =
            |place: Option<usize>| Some(network.row(network.features.row(self.bucket, place?)?));
        let (left, reached) = (row(left), row(reached));
        for (block, sum) in self.sum.iter_mut().enumerate() {
            let (left, reached) =
                (left.map_or(&ZERO, |row| &row[block]), reached.map_or(&ZERO, |row| &row[block]));
            sum.0 = kernel.exchange(sum.0, &left.0, &reached.0);
        }
    }
}
