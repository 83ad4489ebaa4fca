//! Between bytes and text, and between the wide and narrow forms of ASCII.

use std::borrow::Cow;

use anyhow::{Result, bail};
use encoding_rs::{DecoderResult, EUC_JP, Encoding, SHIFT_JIS, UTF_8};

/// Reads UTF-8, Shift_JIS, EUC-JP, or UTF-16 with a byte-order mark. Every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (encodings, body) = match Encoding::for_bom(bytes) {
        Some((encoding, bom_length)) => (vec![encoding], &bytes[bom_length..]),
        None => (vec![UTF_8, SHIFT_JIS, EUC_JP], bytes),
    };
    let read = |encoding: &'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(body)
    };
    // Short EUC-JP is often sound Shift_JIS too, where it turns into half-width katakana.
    let has_narrow_kana = |text: &str| text.contains(|symbol| ('｡'..='ﾟ').contains(&symbol));
    let decoded = encodings.iter().find_map(|&encoding| match read(encoding)? {
        text if encoding == SHIFT_JIS && has_narrow_kana(&text) => read(EUC_JP).or(Some(text)),
        text => Some(text),
    });
    match decoded {
        Some(text) if text.contains('\0') => {}
        Some(text) if text.contains('\r') => {
            return Ok(text.replace("\r\n", "\n").replace('\r', "\n"));
        }
        Some(text) => return Ok(text.into_owned()),
        None => {}
    }
    let line = encodings.iter().map(|encoding| first_bad_line(encoding, body)).max().unwrap_or(1);
    bail!("line {line} is not UTF-8, Shift_JIS, EUC-JP or marked UTF-16 text")
}

/// Reads a line as UTF-8, or else as the Shift_JIS of Japanese Windows.
pub fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| SHIFT_JIS.decode(bytes).0, Cow::from)
}

fn first_bad_line(encoding: &'static Encoding, mut bytes: &[u8]) -> usize {
    let (mut decoder, mut buffer, mut line) =
        (encoding.new_decoder_without_bom_handling(), [0; 4096], 1);
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(bytes, &mut buffer, true);
        let nul = buffer[..written].iter().position(|&byte| byte == 0);
        line += buffer[..nul.unwrap_or(written)].iter().filter(|&&byte| byte == b'\n').count();
        if nul.is_some() || result != DecoderResult::OutputFull {
            return line;
        }
        bytes = &bytes[read..];
    }
}

/// Fails on a character that would not read back as itself.
pub fn to_shift_jis(text: &str) -> Result<Vec<u8>> {
    let (bytes, ..) = SHIFT_JIS.encode(text);
    let (read_back, _) = SHIFT_JIS.decode_without_bom_handling(&bytes);
    if read_back != text
        && let Some((lost, _)) =
            text.chars().zip(read_back.chars()).find(|(ours, read)| ours != read)
    {
        bail!("Shift_JIS cannot hold {lost:?} (U+{:04X})", u32::from(lost));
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
    use super::*;

    #[test]
    fn every_usual_encoding_reads_the_same() {
        let utf16: Vec<u8> =
            "\u{feff}平手\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let (shift_jis, euc) = (SHIFT_JIS.encode("平手\nb").0, EUC_JP.encode("平手\nb").0);
        for bytes in
            ["平手\rb".as_bytes(), "\u{feff}平手\r\nb".as_bytes(), &shift_jis, &euc, &utf16]
        {
            assert_eq!(decode(bytes).unwrap(), "平手\nb");
        }
    }

    #[test]
    fn names_in_euc_jp_are_not_taken_for_narrow_katakana() {
        assert_eq!(decode(&EUC_JP.encode("N+佐藤\nN-中村").0).unwrap(), "N+佐藤\nN-中村");
        assert_eq!(decode(&SHIFT_JIS.encode("先手：ｻﾄｳ").0).unwrap(), "先手：ｻﾄｳ");
    }

    #[test]
    fn damage_is_refused_with_its_line() {
        for bytes in [&b"a\nb\0\nc"[..], b"\x8f\xab\n\xff\xff\nc"] {
            assert!(decode(bytes).unwrap_err().to_string().starts_with("line 2 is not UTF-8"));
        }
    }

    #[test]
    fn shift_jis_loses_no_character_silently() {
        assert_eq!(to_shift_jis("将a").unwrap(), b"\x8f\xaba");
        // The encoder would turn the last two into other characters without complaint.
        for lost in ["☗", "𠮷", "¥", "−"] {
            assert!(to_shift_jis(&format!("将{lost}")).unwrap_err().to_string().contains(lost));
        }
    }

    #[test]
    fn only_the_forms_of_ascii_are_narrowed() {
        assert_eq!(narrow("１　７六歩（７７）＋"), "1 7六歩(77)+");
    }
}
