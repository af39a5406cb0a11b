//! Keeps the user's names and ours apart.

use super::Dialect;
use crate::formula::Setting;

/// Those of either language, and common macros.
pub(super) const KEYWORDS: &str = "alignas alignof and and_eq as asm assert async auto await bitand bitor bool \
    break case catch char class compl const const_cast constexpr continue decltype def default del \
    delete do double dynamic_cast elif else enum errno except explicit export extern false False \
    finally float for friend from global goto if import in inline int is lambda linux long mutable \
    namespace new noexcept None nonlocal not not_eq nullptr operator or or_eq pass private protected \
    public raise register reinterpret_cast return short signed sizeof static static_assert \
    static_cast std stderr stdin stdout struct switch template this thread_local throw true True try \
    typedef typeid typename typeof union unix unsigned using virtual void volatile while with xor \
    xor_eq yield";
/// What a formula's code calls its own things.
const OURS: &str = "abs bin bit gcd i isqrt len max min next range reduce set sg sorted sum wins golden beatty popcount";

/// What an argument is called in emitted code.
pub(super) fn argument(name: &str, place: usize, dialect: Dialect) -> String {
    if dialect == Dialect::Rules {
        return name.to_owned();
    }
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !name.ends_with('_');
    let may_be_macro = name.len() > 2 && name.starts_with(|c: char| c.is_ascii_uppercase());
    let is_ours = KEYWORDS.split(' ').chain(OURS.split(' ')).any(|word| word == name)
        || super::spelling::defines(name)
        || ["total", "table", "listed", "is_member", "members_up_to"]
            .iter()
            .any(|it| name.starts_with(it));
    match (is_plain, may_be_macro || is_ours) {
        (false, _) => format!("x_{}_", place + 1),
        (true, true) => format!("{name}_"),
        (true, false) => name.to_owned(),
    }
}

/// One of our words in the rule language. A user's name hides a built-in one only in the letter
/// case that it is written in.
pub(super) fn word(word: &str, setting: &Setting) -> String {
    let is_taken = |name: &String| {
        setting.program.symbols.names.contains_key(name.as_str())
            || setting.arguments().any(|(argument, _)| argument == name)
    };
    let spellings = [word.to_owned(), word.to_uppercase()].into_iter();
    let mut spellings = spellings.chain((2..).map(|number| format!("{word}{number}")));
    spellings.find(|name| !is_taken(name)).expect("a file has only so many names")
}

/// Text of the user's for a comment, which it must not end, extend or turn into a directive.
pub(super) fn comment(text: &str) -> String {
    let is_harmless = |c: char| c.is_alphanumeric() || " _-.,()[]{}=".contains(c);
    let plain: String = text.chars().map(|c| if is_harmless(c) { c } else { '_' }).collect();
    plain.replace("coding=", "coding_")
}
