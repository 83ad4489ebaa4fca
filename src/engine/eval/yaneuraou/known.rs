//! Published networks, known by their SHA-256, with the scales that their authors give.

use std::io::{BufRead, Seek, SeekFrom};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

pub struct Known {
    pub name: &'static str,
    pub scale: i32,
    bytes: u64,
    sha256: &'static str,
    /// That of its `progress.bin`.
    progress: Option<&'static str>,
}

const TUYOURAOU_PROGRESS: &str = "a2d18f0564639c945b5d6469e9b437cd64a526ad4fbcef02ab1d8f547d08e5f1";

pub static PUBLISHED: [Known; 3] = [
    Known {
        name: "TuyouraOu 11 micro",
        scale: 24,
        bytes: 3_864_610,
        sha256: "7f9545dbf73b87acf312146daabf59c4f17d0845c87d587fa19caed51707dddb",
        progress: Some(TUYOURAOU_PROGRESS),
    },
    Known {
        name: "TuyouraOu 11 mini",
        scale: 24,
        bytes: 7_711_372,
        sha256: "45323c65135da65d6c2c364eea93a5af6a285c27ebfb07eab4afbe737ef74508",
        progress: Some(TUYOURAOU_PROGRESS),
    },
    Known {
        name: "Suisho Petite",
        scale: 24,
        bytes: 893_917,
        sha256: "39a295d3f160410493b2ca33c13e7c8113358b528956f7a4312cd3fa2cd62038",
        progress: None,
    },
];

/// In lower-case hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Which of `networks` the file is. `progress` is the SHA-256 of any `progress.bin` beside it.
pub fn find<'a>(
    networks: &'a [Known],
    input: &mut (impl BufRead + Seek),
    progress: Option<&str>,
) -> Result<Option<&'a Known>> {
    let size = input.seek(SeekFrom::End(0))?;
    if networks.iter().all(|network| network.bytes != size) {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    input.rewind()?;
    input.read_to_end(&mut bytes)?;
    let hash = sha256(&bytes);
    let found = networks.iter().find(|network| network.sha256 == hash);
    if let (Some(Known { name, progress: Some(own), .. }), Some(progress)) = (found, progress) {
        ensure!(
            *own == progress,
            "it is {name}, but the progress.bin beside it is another network's"
        );
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn a_network_is_known_by_its_hash_and_refuses_anothers_progress_bin() {
        // The first example of the standard.
        let sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        let networks = [Known { name: "ABC", scale: 24, bytes: 3, sha256, progress: Some("own") }];
        let name = |file: &str, progress| match find(&networks, &mut Cursor::new(file), progress) {
            Ok(found) => found.map(|network| network.name.to_owned()),
            Err(error) => Some(error.to_string()),
        };
        assert_eq!(name("abc", Some("own")).unwrap(), "ABC");
        assert_eq!([name("abd", Some("other")), name("abcd", None)], [None, None]);
        assert!(name("abc", Some("other")).unwrap().starts_with("it is ABC, but the progress.bin"));
    }
}
