//! Tossing five pawns to choose who starts.

use crate::formats::record::picture::Script;
use crate::tools::language::{Language, say};

/// For each pawn, whether it fell with its plain side up.
pub struct Furigoma([bool; 5]);

impl Furigoma {
    pub fn toss(random: &mut fastrand::Rng) -> Self {
        Self([(); 5].map(|()| random.bool()))
    }

    /// They are the player's pawns, so the player starts if most show a pawn.
    pub fn player_starts(&self) -> bool {
        let pawns = self.0.iter().filter(|&&is_pawn| is_pawn).count();
        2 * pawns > self.0.len()
    }

    pub fn describe(&self, script: Script, language: Language) -> String {
        let (pawn, tokin) = if script == Script::Kanji { ("歩", "と") } else { ("P", "+P") };
        let faces = self.0.map(|is_pawn| if is_pawn { pawn } else { tokin }).join(" ");
        let id = if self.player_starts() { "play-furigoma-player" } else { "play-furigoma-engine" };
        say!(language, id, faces = faces)
    }
}
