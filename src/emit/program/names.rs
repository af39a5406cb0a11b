//! Gives each thing in a program a name: the user's own, unless that is taken.

use std::collections::HashSet;

use super::library;
use crate::emit::Language;
use crate::emit::names::KEYWORDS;

/// What programs use of each language, what C++ finds through the type of an argument, and macros.
const TAKEN: &str = "abs all any bin bool chr dict enumerate float input int isinstance iter len list \
    map max min next ord pow print range repr reversed set sorted str sum tuple type zip \
    bisect_right combinations defaultdict gcd isqrt lru_cache prod reduce sys xor main solve solution \
    addressof apply as_const begin bind cref data end exchange forward get invoke make_pair \
    make_tuple move rbegin ref rend swap tie \
    alloca math_errhandling offsetof sched_priority BUFSIZ CSIGNAL INFINITY MAXFLOAT NAN NFDBITS NULL \
    NZERO WCONTINUED WEOF WEXITED WNOHANG WNOWAIT WSTOPPED WUNTRACED";
/// Formulas number their own names, which start so.
const FORMULA_STEMS: [&str; 4] = ["TABLE", "LISTED", "is_member", "members_up_to"];

pub(super) struct Names {
    language: Language,
    taken: HashSet<String>,
    /// Those in view in the function that is being written.
    pub locals: Vec<String>,
    /// The variables of the judge block.
    pub judges: Vec<String>,
    /// Python would take a later global of such a name for the local.
    ever_local: HashSet<String>,
}

impl Names {
    pub fn new(language: Language) -> Self {
        let words = KEYWORDS.split(' ').chain(TAKEN.split(' ')).chain(library::names(language));
        let taken = words.map(str::to_owned).collect();
        Self { language, taken, locals: Vec::new(), judges: Vec::new(), ever_local: HashSet::new() }
    }

    pub fn local(&mut self, wanted: &str) -> String {
        let name = self.free(wanted, |name| self.locals.contains(name));
        self.locals.push(name.clone());
        self.ever_local.insert(name.clone());
        name
    }

    /// A local of ours, which leaves the judge block's variables their names.
    pub fn helper(&mut self, wanted: &str) -> String {
        let is_users = self.judges.iter().any(|name| name == wanted);
        self.local(&format!("{}{wanted}", if is_users { "own_" } else { "" }))
    }

    /// For a local that was not needed after all.
    pub fn release(&mut self, name: &str) {
        if let Some(local) = self.locals.iter_mut().find(|local| *local == name) {
            local.clear();
        }
    }

    /// Keeps later globals from taking a name.
    pub fn avoid(&mut self, name: &str) {
        self.ever_local.insert(name.to_owned());
    }

    pub fn global(&mut self, wanted: &str) -> String {
        let name = self.free(wanted, |name| self.ever_local.contains(name));
        self.taken.insert(name.clone());
        name
    }

    fn free(&self, wanted: &str, is_used: impl Fn(&String) -> bool) -> String {
        let stem = self.stem(wanted);
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut names = std::iter::once(stem.clone()).chain(numbered);
        names
            .find(|name| !self.taken.contains(name) && !is_used(name))
            .expect("there is no end to them")
    }

    /// Judges' C++ compilers take only ASCII. Python also keeps Chinese as it is written.
    fn stem(&self, wanted: &str) -> String {
        let is_python = self.language == Language::Python;
        let is_kept =
            |c: &char| c.is_ascii_alphanumeric() || is_python && ('一'..='龥').contains(c);
        let pieces =
            wanted.split('_').map(|piece| piece.chars().filter(is_kept).collect::<String>());
        let stem = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("_");
        let is_errno = stem.len() > 2
            && stem.starts_with('E')
            && !stem.starts_with("EDGE")
            && !stem.contains(char::is_lowercase);
        let may_be_macro = is_errno
            || stem.starts_with("SNAN")
            || stem.starts_with(char::is_uppercase) && stem.contains('_');
        match () {
            _ if !stem.starts_with(char::is_alphabetic) => format!("x{stem}"),
            _ if FORMULA_STEMS.iter().any(|ours| stem.starts_with(ours)) => format!("my_{stem}"),
            _ if may_be_macro && !is_python => format!("{stem}_"),
            _ => stem,
        }
    }
}
