//! Between bytes and text, and between the wide and narrow forms of ASCII.

use std::borrow::Cow;
use std::str::FromStr;
use std::{fmt, io};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, SHIFT_JIS, UTF_8};

use super::error::TextError;

/// The detector is slow, and this much text is plenty for it.
const SAMPLE_BYTES: usize = 64 << 10;
const CHUNK_BYTES: usize = 16 << 10;

/// An encoding to read, by any of its usual names: `utf-8`, `shift_jis`, `euc-jp`, `utf-16le`...
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputEncoding(&'static Encoding);

/// A name that is not that of an [`InputEncoding`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an encoding, such as utf-8, shift_jis, euc-jp or utf-16le")]
#[non_exhaustive]
pub struct UnknownEncoding;

impl FromStr for InputEncoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        // Python's and Windows' name for it is not among the web's.
        let windows = name.eq_ignore_ascii_case("cp932").then_some(SHIFT_JIS);
        let known = Encoding::for_label_no_replacement(name.as_bytes());
        known.or(windows).map(Self).ok_or(UnknownEncoding)
    }
}

impl fmt::Display for InputEncoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

impl InputEncoding {
    /// Whether shogi programs write it. Any other is more likely a wrong guess at a damaged file.
    pub(crate) fn is_usual(self) -> bool {
        [UTF_8, SHIFT_JIS].contains(&self.0)
    }
}

/// Reads `bytes` in the `chosen` encoding, or else that of their byte-order mark, or the one that
/// their first line declares, or UTF-8 if they are valid as that. Otherwise they are Shift_JIS,
/// unless `is_guessed` says that their format has no rule. Every line ends in `\n`.
pub fn decode(
    bytes: Vec<u8>,
    chosen: Option<InputEncoding>,
    is_guessed: fn(&[u8]) -> bool,
) -> io::Result<(String, InputEncoding)> {
    let certain = chosen.map(|chosen| chosen.0).or(Encoding::for_bom(&bytes).map(|bom| bom.0));
    let bad_line = |encoding| for_each_chunk(&bytes, encoding, |_| {}).err();
    // An editor that saves a file in another encoding leaves its declaration as it was.
    let declared = || declared(&bytes).filter(|&encoding| bad_line(encoding).is_none());
    let encoding = certain.or_else(declared).unwrap_or_else(|| match bad_line(UTF_8) {
        None => UTF_8,
        Some(_) if is_guessed(&bytes) => detect(&bytes, true),
        // If it is neither, the damage is where the one that reads further stops.
        Some(line) if bad_line(SHIFT_JIS).is_some_and(|other| other <= line) => UTF_8,
        Some(_) => SHIFT_JIS,
    });
    let mut text = Vec::new();
    let keep = |chunk: &[u8]| text.extend_from_slice(if encoding == UTF_8 { &[] } else { chunk });
    for_each_chunk(&bytes, encoding, keep)
        .map_err(|line| TextError::NotText { line, encoding: encoding.name() })?;
    let mut text = if encoding == UTF_8 { bytes } else { text };
    if text.starts_with("\u{feff}".as_bytes()) {
        text.drain(..'\u{feff}'.len_utf8());
    }
    unify_line_ends(&mut text);
    Ok((String::from_utf8(text).map_err(io::Error::other)?, InputEncoding(encoding)))
}

/// Reads a line of a protocol or a book: UTF-8 if it is valid as that, and otherwise Shift_JIS.
pub fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| SHIFT_JIS.decode_without_bom_handling(bytes).0, Cow::from)
}

/// Reads the start of a file, which may stop within a character.
pub fn decode_lossily(bytes: &[u8]) -> String {
    let head = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    detect(head, false).decode(head).0.replace('\r', "\n")
}

/// As in KIF's `#KIF version=2.0 encoding=UTF-8` and CSA's `'CSA encoding=SHIFT_JIS`.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let line = bytes.trim_ascii_start().split(|byte| b"\r\n".contains(byte)).next()?;
    let (_, name) =
        str::from_utf8(line).ok()?.strip_prefix(['#', '\''])?.split_once("encoding=")?;
    let encoding = name.split_whitespace().next()?.parse::<InputEncoding>().ok()?.0;
    encoding.is_ascii_compatible().then_some(encoding)
}

fn detect(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], is_whole && end == bytes.len());
    detector.guess(Some(b"jp"), Utf8Detection::Allow)
}

/// Hands over the text as UTF-8, a piece at a time. Fails with the number of a line that is no text.
fn for_each_chunk(
    mut bytes: &[u8],
    encoding: &'static Encoding,
    mut keep: impl FnMut(&[u8]),
) -> Result<(), usize> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut buffer, mut line) = ([0; CHUNK_BYTES], 1);
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(bytes, &mut buffer, true);
        let nul = buffer[..written].iter().position(|&byte| byte == 0);
        line += buffer[..nul.unwrap_or(written)].iter().filter(|&&byte| byte == b'\n').count();
        keep(&buffer[..written]);
        match (result, nul) {
            (DecoderResult::InputEmpty, None) => return Ok(()),
            (DecoderResult::OutputFull, None) => bytes = &bytes[read..],
            _ => return Err(line),
        }
    }
}

/// In place, as the text may fill much of the memory.
fn unify_line_ends(text: &mut Vec<u8>) {
    let mut previous = 0;
    text.retain_mut(|byte| {
        let is_second_half = (std::mem::replace(&mut previous, *byte), *byte) == (b'\r', b'\n');
        if *byte == b'\r' {
            *byte = b'\n';
        }
        !is_second_half
    });
}

/// Fails with a character that would not read back as itself.
pub fn to_shift_jis(text: &str) -> Result<Vec<u8>, char> {
    let (bytes, ..) = SHIFT_JIS.encode(text);
    let (read_back, _) = SHIFT_JIS.decode_without_bom_handling(&bytes);
    if read_back != text
        && let Some((lost, _)) =
            text.chars().zip(read_back.chars()).find(|(ours, read)| ours != read)
    {
        return Err(lost);
    }
    Ok(bytes.into_owned())
}

/// `text` with its full-width digits, letters and signs made ASCII, and its wide spaces too.
pub fn narrow(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut narrowed = String::with_capacity(text.len());
    narrowed.extend(text.chars().map(|symbol| match symbol {
        '！'..='～' => char::from((u32::from(symbol) - u32::from('！')) as u8 + b'!'),
        '\u{3000}' | '\u{a0}' => ' ',
        other => other,
    }));
    narrowed.into()
}

#[cfg(test)]
mod tests {
    use encoding_rs::EUC_JP;

    use super::*;

    fn read(bytes: &[u8], chosen: Option<&str>) -> String {
        let decoded = decode(bytes.to_vec(), chosen.map(|name| name.parse().unwrap()), |_| true);
        decoded.map_or_else(|error| error.to_string(), |(text, _)| text)
    }

    #[test]
    fn every_usual_encoding_reads_the_same() {
        let utf16: Vec<u8> =
            "\u{feff}平手\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let (shift_jis, euc) = (SHIFT_JIS.encode("平手\nb").0, EUC_JP.encode("平手\nb").0);
        for bytes in
            ["平手\rb".as_bytes(), "\u{feff}平手\r\nb".as_bytes(), &shift_jis, &euc, &utf16]
        {
            assert_eq!(read(bytes, None), "平手\nb");
        }
    }

    #[test]
    fn the_user_overrides_the_declaration_and_that_the_detector() {
        // These bytes are sound in both encodings.
        let (names, declaration) = ("N+ｻﾄ\nN-ｶﾄｳｲ", "'CSA encoding=SHIFT_JIS\n");
        let (bare, declared) = (SHIFT_JIS.encode(names).0, format!("{declaration}{names}"));
        assert_eq!(read(&bare, Some("cp932")), names);
        assert_eq!(read(&SHIFT_JIS.encode(&declared).0, None), declared);
        assert!(read(&SHIFT_JIS.encode(&declared).0, Some("euc-jp")).ends_with("N+残\nN-仰害"));
        assert_eq!(read(&EUC_JP.encode("N+佐藤\nN-中村").0, None), "N+佐藤\nN-中村");
    }

    #[test]
    fn nothing_is_guessed_where_the_format_has_a_rule() {
        let read = |bytes: &[u8]| decode(bytes.to_vec(), None, |_| false).map(|(text, _)| text);
        assert_eq!(read(&SHIFT_JIS.encode("N+ｽｽﾞｷ").0).unwrap(), "N+ｽｽﾞｷ");
        let damaged = ["あ\n\n".as_bytes(), b"\xff"].concat();
        assert_eq!(read(&damaged).unwrap_err().to_string(), "line 3 is not text in UTF-8");
    }

    #[test]
    fn lines_from_japanese_windows_are_read() {
        for line in ["C:\\将棋\\nn.bin", "D:\\ｼｮｳｷﾞ\\評価", "id name 技巧", "表", r"C:\ｽｽﾞｷ\book"]
        {
            assert_eq!(decode_line(&SHIFT_JIS.encode(line).0), line);
        }
    }

    #[test]
    fn damage_is_refused_with_its_line() {
        assert_eq!(read(b"a\nb\0\nc", None), "line 2 is not text in UTF-8");
        assert_eq!(read(b"\x8f\xab\n\xff\nc", Some("sjis")), "line 2 is not text in Shift_JIS");
    }

    #[test]
    fn shift_jis_loses_no_character_silently() {
        assert_eq!(to_shift_jis("将a").unwrap(), b"\x8f\xaba");
        // The encoder would turn the last two into other characters without complaint.
        for lost in ['☗', '𠮷', '¥', '−'] {
            assert_eq!(to_shift_jis(&format!("将{lost}")), Err(lost));
        }
    }

    #[test]
    fn only_the_forms_of_ascii_are_narrowed() {
        assert_eq!(narrow("１　７六歩（７７）＋"), "1 7六歩(77)+");
    }
}
