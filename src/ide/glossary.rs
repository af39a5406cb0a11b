//! The language's own words, each with how it is written and what it does.

use std::sync::LazyLock;

use super::Role;
use super::tokens::is_in_word;
use crate::language::program::{Builtin, Query, Sequence};

pub(super) struct Entry {
    pub word: &'static str,
    pub role: Role,
    pub usage: String,
    pub meaning: String,
}

/// A word, how it is written, and what it does. A line may serve several words.
const KEYWORDS: &[(&str, &str, &str)] = &[
    (
        "game",
        "game NAME(COORDINATES) { RULES }",
        "Declares a game. Without coordinates, it is on one heap `n`.",
    ),
    (
        "graph from",
        "graph NAME { a -> b, c }\ngraph NAME from EDGES\ng: graph",
        "Declares a game in which a token moves along edges, or a coordinate that is a whole graph.",
    ),
    ("list", "xs: list", "A coordinate that is a list of integers."),
    ("bag", "xs: bag", "A coordinate that is a list of integers in no order."),
    ("set", "s: set", "A coordinate that is a set of integers."),
    (
        "board",
        "b: board",
        "A coordinate that is the free cells `[row, column]` of a rectangle or a torus.",
    ),
    (
        "take clear",
        "take ITEMS\ntake ITEMS then clear ITEMS",
        "A move removes the first list, if all of it is present, and whatever is present of the second.",
    ),
    (
        "generate",
        "generate { STATEMENTS }",
        "Prints a random input for the judge block. `size` says how large.",
    ),
    (
        "param",
        "param NAME = EXPR",
        "A constant that can be replaced from outside, or by a judge block.",
    ),
    (
        "let",
        "let NAME = EXPR\nlet NAME(a, b) = EXPR",
        "Declares a constant or a function. In a block, it sets a variable.",
    ),
    ("start", "start POSITION", "The position for questions that are given none."),
    ("misere", "misere", "A player with no move wins."),
    ("loopy", "loopy", "Positions may repeat, and endless play is a draw."),
    ("expect", "expect COND CLAUSES", "Claims that COND holds in every case."),
    ("judge", "judge { STATEMENTS }", "Reads an online judge's input, and prints its answers."),
    ("move to", "move to POSITION CLAUSES", "A move for each case of the clauses."),
    ("take-any", "take-any", "A move removes any amount from the heap."),
    (
        "take-from-set",
        "take-from-set SET",
        "A move removes an amount in SET, which may be endless.",
    ),
    ("split-into-two", "split-into-two", "A move makes two non-empty heaps with the same total."),
    ("split-into", "split-into K", "A move makes K non-empty heaps. K may be a set of counts."),
    ("unequal", "SPLIT unequal", "No two of the new heaps have the same size."),
    ("equal", "SPLIT equal", "All the new heaps have the same size."),
    (
        "smaller",
        "split-into-two smaller",
        "The two heaps are each smaller than the old one, with any total.",
    ),
    (
        "then maybe",
        "TAKE then SPLIT\nTAKE then maybe SPLIT",
        "Removes, and then splits the rest. With `maybe`, the rest may stay whole.",
    ),
    (
        "octal",
        "octal 0.77",
        "Follows a take-and-break code. Digit k says what may be left after taking k.",
    ),
    ("for", "for x in LIST\nfor a, b in LIST", "Repeats for each element."),
    (
        "if else",
        "RULE if COND\n(A if COND else B)",
        "Keeps the cases in which COND holds or, with `else`, chooses.",
    ),
    ("where", "where x = EXPR", "Names a value, for the rule and its later clauses."),
    ("nothing", "move to nothing", "The position with no components, and so no moves."),
    (
        "each",
        "each LIST\neach (COMPONENT CLAUSES)",
        "A sum with a component for each element, or for each case.",
    ),
    ("copies of", "K copies of COMPONENT", "A sum of K equal components."),
    ("and", "A and B", "Between components, their sum. Between conditions, that both hold."),
    ("or", "A or B", "That at least one of the conditions holds."),
    ("not", "not COND\nx not in LIST", "The opposite."),
    ("in", "x in LIST", "That `x` is an element. After `for`, each element in turn."),
    ("union", "A union B", "The set of the members of either."),
    ("except", "A except B", "The members of A that are not in B."),
    ("xor", "a xor b", "The sum in binary with no carry."),
    ("true false", "true\nfalse", "A condition that always holds, or never."),
    (
        "read word",
        "read n, xs[n], rows[n][*], word w",
        "Reads integers, lists of them, or words as character codes.",
    ),
    ("print", "print a, b", "Prints the values, and ends the line."),
    ("write", "write a, b", "Prints the values, without ending the line."),
    ("until eof", "until eof { STATEMENTS }", "Repeats while input is left."),
    ("break", "break if COND", "Leaves the innermost loop."),
    ("stop", "stop if COND", "Ends the block, and ignores any input that is left."),
];

pub(super) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let built_in = |word, usage: &str, meaning: &str| {
        let (first, rest) = meaning.split_at(1);
        let (usage, meaning) = (usage.to_owned(), format!("{}{rest}.", first.to_uppercase()));
        Entry { word, role: Role::BuiltIn, usage, meaning }
    };
    let functions = Builtin::all().map(|function| {
        let usages: Vec<&str> = function.forms().iter().map(|form| form.usage).collect();
        built_in(function.name(), &usages.join("\n"), function.meaning())
    });
    let queries = Query::NAMES.iter().map(|&(name, query)| {
        let (usage, meaning) = query.description();
        built_in(name, usage, meaning)
    });
    let sequences =
        Sequence::NAMES.iter().map(|&(name, sequence)| built_in(name, name, sequence.meaning()));
    let keywords = KEYWORDS.iter().flat_map(|&(words, usage, meaning)| {
        let entry = |word| Entry {
            word,
            role: Role::Keyword,
            usage: usage.into(),
            meaning: meaning.into(),
        };
        words.split(' ').map(entry)
    });
    functions.chain(queries).chain(sequences).chain(keywords).collect()
});

/// A keyword as the glossary has it.
pub(super) fn spelling(written: &str) -> String {
    let words = written.split(is_joiner).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().replace('è', "e")
}

fn is_joiner(letter: char) -> bool {
    matches!(letter, '-' | '_' | ' ' | '\t')
}

pub(super) fn entry(word: &str) -> Option<&'static Entry> {
    let word = word.replace('è', "e");
    ENTRIES.iter().find(|entry| entry.word.eq_ignore_ascii_case(&word))
}

pub(super) fn built_in(word: &str) -> Option<&'static Entry> {
    entry(word).filter(|entry| entry.role == Role::BuiltIn)
}

/// The length of the longest keyword of several words that `text` starts with.
pub(super) fn phrase_length(text: &str) -> Option<usize> {
    let length_of = |phrase: &str| {
        let mut rest = text;
        for (index, word) in phrase.split('-').enumerate() {
            if index > 0 {
                let joined = rest.strip_prefix(is_joiner)?;
                rest = if rest.starts_with(['-', '_']) { joined } else { joined.trim_start() };
            }
            rest = rest
                .split_at_checked(word.len())
                .filter(|(first, _)| first.eq_ignore_ascii_case(word))?
                .1;
        }
        (!rest.starts_with(is_in_word)).then_some(text.len() - rest.len())
    };
    KEYWORDS
        .iter()
        .filter(|(word, ..)| word.contains('-'))
        .filter_map(|(word, ..)| length_of(word))
        .max()
}
