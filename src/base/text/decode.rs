//! Works out a file's encoding.

use std::borrow::Cow;

use encoding_rs::{Encoding, GB18030, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::error::{Error, Result};

/// The text of the file called `name`, without its byte-order mark.
pub(crate) fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let text = if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        encoding.decode_without_bom_handling(&bytes[mark..]).0
    } else if let Some(encoding) = unmarked_utf16(bytes) {
        encoding.decode_without_bom_handling(bytes).0
    } else if let Ok(text) = str::from_utf8(bytes)
        && !is_disguised_chinese(text)
    {
        Cow::Borrowed(text)
    } else {
        legacy_encoding(bytes).decode_without_bom_handling(bytes).0
    };
    if text.contains('\0') {
        return Err(Error::invalid(format!("{name} is not a text file"))
            .help("save it as plain text, in UTF-8"));
    }
    Ok(text)
}

/// A few characters of GBK can happen to be valid UTF-8. They then read as rare letters and marks,
/// with no ASCII letter beside them.
fn is_disguised_chinese(text: &str) -> bool {
    let could_be_gbk = |c: char| c.len_utf8() == 2 && u32::from(c) % 64 > 32;
    let is_rare = |c: char| matches!(c, '\u{180}'..='\u{36F}' | '\u{460}'..='\u{52F}');
    let mut words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic());
    !text.is_ascii()
        && text.contains(is_rare)
        && words.all(|word| word.is_ascii() || word.chars().all(could_be_gbk))
}

/// In UTF-16, each ASCII character has a zero byte, always on the same side.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(4096)];
    let zeros = |offset| head.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    let encoding = if odd > even { UTF_16LE } else { UTF_16BE };
    (bytes.len().is_multiple_of(2)
        && even.max(odd) > 4 * even.min(odd)
        && even.max(odd) * 64 > head.len())
    .then_some(encoding)
}

/// Western encodings put single high bytes among ASCII; East Asian ones put them in runs. Any of
/// the latter is read as GB18030 (which includes GBK): the others come out garbled, but only in
/// comments, where it does no harm.
fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let runs = || bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    let alone = runs().filter(|run| run.len() == 1).count();
    if 2 * alone > runs().count() { WINDOWS_1252 } else { GB18030 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let text = "take-any # 取石子";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved = [
            [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            [b"\xFF\xFE", &little[..]].concat(),
            [b"\xFE\xFF", &big[..]].concat(),
            little,
            big,
            GB18030.encode(text).0.into_owned(),
        ];
        for bytes in saved {
            assert_eq!(decode("f", &bytes).unwrap(), text);
        }
        assert_eq!(decode("f", b"# mis\xE8re").unwrap(), "# misère");
    }

    #[test]
    fn short_chinese_text_is_not_taken_for_rare_letters() {
        let chinese = r#"print "胜" if wins(1) else "平""#;
        assert_eq!(decode("f", &GB18030.encode(chinese).0).unwrap(), chinese);
        for text in ["# misère", "# α ≥ 0", "# игра", "# nǐ hǎo", "# é"] {
            assert_eq!(decode("f", text.as_bytes()).unwrap(), text);
        }
    }
}
