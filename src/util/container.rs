//! The wrapping of our binary files: a name of eight bytes, a version, the body, and a checksum.

use std::io::Read;

use anyhow::{Result, bail, ensure};

pub const HEADER_BYTES: usize = 12;

pub fn header(magic: &[u8; 8], version: u32) -> Vec<u8> {
    [&magic[..], &version.to_le_bytes()].concat()
}

/// The file's version, which may be any up to `newest`.
pub fn check_header(input: impl Read, magic: &[u8; 8], newest: u32) -> Result<u32> {
    let mut header = Vec::new();
    input.take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    let Some(&[a, b, c, d]) = header.strip_prefix(magic) else {
        bail!("it does not start with {} and a version", magic.escape_ascii());
    };
    let found = u32::from_le_bytes([a, b, c, d]);
    ensure!(
        (1..=newest).contains(&found),
        "it has format version {found}, and this release reads up to {newest}"
    );
    Ok(found)
}

pub fn wrap(magic: &[u8; 8], version: u32, body: &[u8]) -> Vec<u8> {
    [&header(magic, version), body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// The version, and the body, which may have at most `max_bytes`.
pub fn open(
    mut input: impl Read,
    magic: &[u8; 8],
    newest: u32,
    max_bytes: usize,
) -> Result<(u32, Vec<u8>)> {
    let version = check_header(&mut input, magic, newest)?;
    let mut body = Vec::new();
    input.take(max_bytes as u64 + 5).read_to_end(&mut body)?;
    ensure!(body.len() <= max_bytes + 4, "it is larger than any such file");
    let checksum = body.split_off(body.len().saturating_sub(4));
    ensure!(
        checksum == crc32fast::hash(&body).to_le_bytes(),
        "it is cut short or damaged: its checksum is wrong"
    );
    Ok((version, body))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_unchanged_file_opens() {
        let open = |bytes: &[u8]| open(bytes, b"TESTFILE", 1, 5).map_err(|error| error.to_string());
        let file = wrap(b"TESTFILE", 1, b"hello");
        assert_eq!(open(&file).unwrap(), (1, b"hello".to_vec()));
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 1;
            assert!(open(&changed).is_err() && open(&file[..at]).is_err(), "byte {at}");
        }
        assert!(open(&wrap(b"TESTFILE", 2, b"")).unwrap_err().contains("version 2"));
        assert!(open(&wrap(b"TESTFILE", 1, b"hello!")).unwrap_err().contains("larger"));
    }
}
