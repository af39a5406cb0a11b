//! The terms that need a loop: folds over a list, and walks along a progression.

use super::Dialect;
use super::expression::{Level, Writer, Written, listed};
use crate::formula::progression::Progression;
use crate::formula::term::{BITS, Fold, Over, Term};

impl Writer<'_> {
    pub(super) fn fold(
        &mut self,
        whole: &Term,
        fold: Fold,
        over: Over,
        filter: &Term,
        body: &Term,
    ) -> Written {
        if self.dialect == Dialect::Python
            && let Some(total) = self.known_name("total", &format!("{whole:?}"))
        {
            return (total, Level::Atom);
        }
        let counter = self.text(&Term::Counter(over), Level::Atom);
        let end =
            self.text(&if over == Over::Bits { Term::Int(BITS) } else { Term::Len }, Level::Sum);
        let filter = (*filter != Term::Bool(true)).then(|| self.text(filter, Level::Or));
        if self.dialect == Dialect::Cpp {
            let head = format!("for (long long {counter} = 0; {counter} < {end}; {counter}++)");
            return (self.accumulate(whole, fold, head, end, filter, body), Level::Atom);
        }
        let is_plain = filter.is_none() && *body == Term::At(Term::Counter(Over::Indices).into());
        let range = match self.dialect {
            Dialect::Rules => format!("0..<{end}"),
            _ => format!("range({end})"),
        };
        let guard = filter.map(|filter| format!(" if {filter}")).unwrap_or_default();
        let cases = format!("{} for {counter} in {range}{guard}", self.text(body, Level::Or));
        let (bare, list) = match is_plain {
            true => (self.list().to_owned(), self.list().to_owned()),
            false => (cases.clone(), format!("[{cases}]")),
        };
        let text = match (fold, self.dialect) {
            (Fold::Xor, Dialect::Rules) => format!("{}({bare})", self.word("xor_all")),
            (Fold::Xor, _) => format!("reduce(xor, {list}, 0)"),
            (Fold::Sum, _) => format!("{}({bare})", self.word("sum")),
            (Fold::First, Dialect::Python) => format!("next(({cases}), {end})"),
            (Fold::First, _) => {
                let (name, is_new) = self.name("first_index", format!("{whole:?}"));
                let call = format!("{name}({})", self.list());
                let definition = format!("let {call} = {}({list} + [{end}])", self.word("min"));
                self.definitions.extend(is_new.then_some(definition));
                call
            }
            (Fold::Min, Dialect::Python) => format!("min({list}, default=0)"),
            (Fold::Min, _) => format!("{}({bare})", self.word("min")),
            (Fold::Max, Dialect::Python) => format!("max([0, *{list}])"),
            (Fold::Max, _) => format!("{}([0] + {list})", self.word("max")),
        };
        (text, Level::Atom)
    }

    /// Python would work a fold out again for each mention, and for each element of a fold around
    /// it. So such a fold gets a variable.
    pub(super) fn name_repeated_folds(&mut self) {
        let parts = self.formula.term.parts();
        let is_fold = |term: &&Term| matches!(term, Term::Fold(_, Over::Indices, ..));
        let folds: Vec<&Term> = parts.into_iter().filter(is_fold).collect();
        for &fold in folds.iter().rev() {
            let mentions = folds.iter().filter(|outer| outer.parts().contains(&fold)).count();
            if mentions > 1 && !fold.parts().contains(&&Term::Counter(Over::Bits)) {
                let value = self.text(fold, Level::Choice);
                let (total, is_new) = self.name("total", format!("{fold:?}"));
                self.statements.extend(is_new.then(|| format!("{total} = {value}")));
            }
        }
    }

    /// Adds the C++ statements for a fold, and gives the variable that holds its result.
    fn accumulate(
        &mut self,
        whole: &Term,
        fold: Fold,
        head: String,
        end: String,
        filter: Option<String>,
        body: &Term,
    ) -> String {
        let (total, is_new) = self.name("total", format!("{whole:?}"));
        if !is_new {
            return total;
        }
        let outer = std::mem::take(&mut self.statements);
        let value = self.text(body, Level::Choice);
        let mut inner = std::mem::replace(&mut self.statements, outer);
        // A fold inside that does not vary is needed afterwards too, and runs just once.
        if !matches!(whole, Term::Fold(_, Over::Bits, ..)) {
            self.statements.append(&mut inner);
        }
        let kind = if whole.is_wide() { "__int128" } else { "long long" };
        let (start, step) = match fold {
            Fold::Xor => ("0", format!("{total} ^= {value};")),
            Fold::Sum => ("0", format!("{total} += {value};")),
            Fold::Min => ("LLONG_MAX", format!("{total} = std::min<{kind}>({total}, {value});")),
            Fold::First => (&*end, format!("{{ {total} = {value}; break; }}")),
            Fold::Max => ("0", format!("{total} = std::max<{kind}>({total}, {value});")),
        };
        inner.push(filter.map_or(step.clone(), |filter| format!("if ({filter}) {step}")));
        self.statements.extend([format!("{kind} {total} = {start};"), format!("{head} {{")]);
        self.statements.extend(inner.iter().map(|line| format!("    {line}")));
        self.statements.push("}".to_owned());
        total
    }

    pub(super) fn within(&mut self, members: &Progression, x: &Term, is_in: bool) -> Written {
        if let Some(set) = built_in(members).filter(|_| self.dialect == Dialect::Rules) {
            let set = self.expand(&set, &[]);
            return self.membership(x, &set, is_in);
        }
        let call = self.walk(members, x, false);
        match (is_in, self.dialect) {
            (true, _) => (call, Level::Atom),
            (false, Dialect::Cpp) => (format!("!{call}"), Level::Not),
            (false, _) => (format!("not {call}"), Level::Not),
        }
    }

    pub(super) fn rank(&mut self, members: &Progression, x: &Term) -> Written {
        (self.walk(members, x, true), Level::Atom)
    }

    /// Defines a function that counts the members up to `x`, or tells whether it is one, and calls it.
    fn walk(&mut self, members: &Progression, x: &Term, counts: bool) -> String {
        let stem = if counts { "members_up_to" } else { "is_member" };
        let (name, is_new) = self.name(stem, format!("{members:?}"));
        let x = self.text(x, Level::Choice);
        if is_new {
            let shown: Vec<i64> = members.members().take(7).flat_map(i64::try_from).collect();
            let mark = if self.dialect == Dialect::Cpp { "//" } else { "#" };
            let definition = self.walker(&name, members, counts);
            self.definitions
                .push(format!("{mark} The members are {}, ...\n{definition}", listed(&shown)));
        }
        match self.dialect {
            Dialect::Rules => format!("{name}({x}, {})", listed(&members.seeds)),
            _ => format!("{name}({x})"),
        }
    }

    fn walker(&self, name: &str, members: &Progression, counts: bool) -> String {
        let letters = ('a'..).take(members.seeds.len());
        let window: Vec<String> = letters.map(|letter| self.word(&letter.to_string())).collect();
        let next = next_member(members, &window);
        let (a, x, all) = (&window[0], self.word("x"), window.join(", "));
        let shifted: Vec<&str> = window[1..].iter().chain([&next]).map(String::as_str).collect();
        let (seeds, moved) = (listed(&members.seeds), shifted.join(", "));
        match (self.dialect, counts) {
            (Dialect::Rules, true) => {
                format!("let {name}({x}, {all}) = 0 if {a} > {x} else 1 + {name}({x}, {moved})")
            }
            (Dialect::Rules, false) => {
                format!(
                    "let {name}({x}, {all}) = {a} == {x} if {a} >= {x} else {name}({x}, {moved})"
                )
            }
            (Dialect::Python, true) => format!(
                "def {name}(x):\n    count, {all} = 0, {seeds}\n    while a <= x:\n        \
                 count, {all} = count + 1, {moved}\n    return count"
            ),
            (Dialect::Python, false) => format!(
                "def {name}(x):\n    {all} = {seeds}\n    while a < x:\n        {all} = {moved}\n    \
                 return a == x"
            ),
            (Dialect::Cpp, _) => {
                let starts =
                    window.iter().zip(&members.seeds).map(|(it, seed)| format!("{it} = {seed}"));
                let starts = starts.collect::<Vec<_>>().join(", ");
                let step = match window.len() {
                    1 => format!("a = {next};"),
                    _ => format!("std::tie({all}) = std::make_tuple({moved});"),
                };
                let (kind, body) = match counts {
                    true => (
                        "long long",
                        format!(
                            "long long count = 0;\n    for (; a <= x; count++) {step}\n    return count;"
                        ),
                    ),
                    false => ("bool", format!("while (a < x) {step}\n    return a == x;")),
                };
                format!("{kind} {name}(long long x) {{\n    __int128 {starts};\n    {body}\n}}")
            }
        }
    }
}

/// The weighted sum of the variables in `window`, latest first.
fn next_member(members: &Progression, window: &[String]) -> String {
    let products =
        members.weights.iter().zip(window).rev().map(|(&weight, name)| match weight.abs() {
            1 => (weight, name.clone()),
            size => (weight, format!("{size} * {name}")),
        });
    let terms = products.chain([(members.constant, members.constant.abs().to_string())]);
    terms.filter(|&(weight, _)| weight != 0).fold(String::new(), |sum, (weight, term)| {
        match (sum.is_empty(), weight < 0) {
            (true, false) => term,
            (true, true) => format!("-{term}"),
            (false, is_negative) => format!("{sum} {} {term}", if is_negative { '-' } else { '+' }),
        }
    })
}

/// A template for the same set in the rule language, if it has a name there.
fn built_in(members: &Progression) -> Option<String> {
    let first = members.seeds[0];
    let (set, start) = match (&members.weights[..], members.constant) {
        ([1, 1], 0) => {
            ("?fibonacci".to_owned(), Progression { seeds: vec![1, 2], ..members.clone() })
        }
        ([base], 0) => {
            (format!("?powers({base})"), Progression { seeds: vec![1], ..members.clone() })
        }
        _ => return None,
    };
    let is_before = |member: &i128| *member < first.into();
    let seeds = members.seeds.iter().map(|&seed| i128::from(seed));
    if !start.members().skip_while(is_before).take(seeds.len()).eq(seeds) {
        return None;
    }
    let zero = (members.weights.len() == 2).then_some(0);
    let earlier = start.members().take_while(is_before).map(|member| member as i64);
    Some(match &zero.into_iter().chain(earlier).collect::<Vec<_>>()[..] {
        [] => set,
        earlier => format!("{set} except {{{}}}", listed(earlier)),
    })
}
