//! The variants of ASCII that a Chinese keyboard or a typeset page gives.

use std::borrow::Cow;

/// The ASCII that a character stands for, if it is a variant of some.
pub(crate) fn plain_form(c: char) -> Option<&'static str> {
    const PRINTABLE: &str = "!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`\
                             abcdefghijklmnopqrstuvwxyz{|}~";
    let nth = |first: u8, offset: u32| {
        let index = usize::from(first - b'!') + offset as usize;
        &PRINTABLE[index..=index]
    };
    let after = |first: char| u32::from(c) - u32::from(first);
    Some(match c {
        ' '..='~' | '\n' | '\t' => return None,
        '！'..='～' => nth(b'!', after('！')),
        // The styled alphabets of a formula copied from a web page. Italic `h` stands apart.
        '𝐀'..='𝚣' if after('𝐀') % 52 < 26 => nth(b'A', after('𝐀') % 52),
        '𝐀'..='𝚣' => nth(b'a', after('𝐀') % 26),
        'ℎ' => "h",
        '𝟎'..='𝟿' => nth(b'0', after('𝟎') % 10),
        '\u{3000}' => "  ",
        '\u{85}' | '\u{2028}' | '\u{2029}' => "\n",
        // Zero-width spaces, direction marks, the soft hyphen, and the end-of-file mark of DOS.
        '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' => "",
        '\u{FEFF}' | '\u{FE0E}' | '\u{FE0F}' | '\u{AD}' | '\u{1A}' => "",
        '−' | '‐' | '‑' | '‒' | '–' | '—' | '―' | '﹣' => "-",
        '“' | '”' | '„' | '‟' | '«' | '»' | '「' | '」' | '『' | '』' => "\"",
        '‘' | '’' => "'",
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '≠' => "!=",
        '×' | '⋅' | '·' | '∗' => "*",
        '÷' | '∕' | '⁄' => "/",
        '、' => ",",
        '。' => ".",
        '…' | '⋯' => "...",
        '【' | '〔' => "[",
        '】' | '〕' => "]",
        '《' | '〈' => "<",
        '》' | '〉' => ">",
        '→' | '⟶' | '➔' => "->",
        '∈' => " in ",
        '∉' => " not in ",
        '∪' => " union ",
        '∖' => " except ",
        '∧' => " and ",
        '∨' => " or ",
        '¬' => " not ",
        '⊕' => " xor ",
        _ if c.is_whitespace() => " ",
        _ => return None,
    })
}

/// `text` with every variant of an ASCII character replaced by it.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| plain_form(c).is_none()) {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match plain_form(c) {
            Some(ascii) => plain.push_str(ascii),
            None => plain.push(c),
        }
    }
    Cow::Owned(plain)
}

/// Whether `c` is white space, or takes no room at all.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || plain_form(c) == Some("")
}
