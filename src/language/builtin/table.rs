//! Every built-in function: what it gives, and each way to call it.

use super::Body::{Binary, Fold, General, Unary};
use super::Kind::{self, Anything, AtLeast, Board, Bool, Graph, Int, Ints, List, Text};
use super::{Form, boards, folds, graphs, integers, lists, random};
use crate::base::number;
use crate::language::state::figure::Figure;

macro_rules! table {
    ($($function:ident $meaning:literal {
        $($usage:literal $arguments:tt -> $result:ident = $body:expr;)+
    })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Builtin {
            $($function),+
        }

        impl Builtin {
            pub(super) const ALL: &[Self] = &[$(Self::$function),+];

            /// What it gives, as the manual says it.
            pub fn meaning(self) -> &'static str {
                [$($meaning),+][self as usize]
            }

            #[inline]
            pub fn forms(self) -> &'static [Form] {
                static FORMS: &[&[Form]] = &[$(&[$(
                    Form { usage: $usage, arguments: &$arguments, result: $result, body: $body }
                ),+]),+];
                FORMS[self as usize]
            }
        }
    };
}

const NATURAL: Kind = AtLeast(0);

table! {
    Min "the least" {
        "min(xs)" [List] -> Anything = General(folds::least);
        "min(a, b, ...)" [Int, Int] -> Int = Binary(integers::min);
    }
    Max "the greatest" {
        "max(xs)" [List] -> Anything = General(folds::greatest);
        "max(a, b, ...)" [Int, Int] -> Int = Binary(integers::max);
    }
    Gcd "the greatest common divisor" {
        "gcd(xs)" [Ints] -> Int = Fold(0, integers::gcd);
        "gcd(a, b, ...)" [Int, Int] -> Int = Binary(integers::gcd);
    }
    Lcm "the least common multiple" {
        "lcm(xs)" [Ints] -> Int = Fold(1, integers::lcm);
        "lcm(a, b, ...)" [Int, Int] -> Int = Binary(integers::lcm);
    }
    Abs "the absolute value" {
        "abs(x)" [Int] -> Int = Unary(integers::abs);
    }
    Isqrt "the square root, rounded down" {
        "isqrt(x)" [NATURAL] -> Int = Unary(integers::isqrt);
    }
    Popcount "the number of ones in binary" {
        "popcount(x)" [NATURAL] -> Int = Unary(integers::popcount);
    }
    BitLength "the number of binary digits, which is 0 for 0" {
        "bit_length(x)" [NATURAL] -> Int = Unary(integers::bit_length);
    }
    IsPrime "whether `x` is prime" {
        "is_prime(x)" [Int] -> Bool = Unary(integers::is_prime);
    }
    NimMul "the Nim product" {
        "nim_mul(a, b)" [NATURAL, NATURAL] -> Int = Binary(integers::nim_mul);
    }
    Divisors "the divisors, ascending; none for 0" {
        "divisors(x)" [NATURAL] -> Ints = General(|call| lists::factorised(call, number::divisors));
    }
    PrimeFactors "the prime factors, ascending and with repeats; none for 0" {
        "prime_factors(x)" [NATURAL] -> Ints =
            General(|call| lists::factorised(call, number::prime_factors));
    }
    Digits "the digits, the most significant first; `[0]` for 0" {
        "digits(x)" [NATURAL] -> Ints = General(lists::digits);
        "digits(x, base)" [NATURAL, AtLeast(2)] -> Ints = General(lists::digits);
    }
    Len "the number of elements" {
        "len(xs)" [List] -> Int = General(folds::len);
    }
    Sum "the sum of the elements" {
        "sum(xs)" [Ints] -> Int = Fold(0, integers::add);
    }
    XorAll "the xor of the elements" {
        "xor_all(xs)" [Ints] -> Int = Fold(0, integers::xor);
    }
    Any "whether some element is true" {
        "any(xs)" [List] -> Bool = General(|call| folds::settled_by(call, true));
    }
    All "whether every element is true" {
        "all(xs)" [List] -> Bool = General(|call| folds::settled_by(call, false));
    }
    Sorted "the elements, ascending" {
        "sorted(xs)" [List] -> List = General(lists::sorted);
    }
    Reversed "the elements, the last first" {
        "reversed(xs)" [List] -> List = General(lists::reversed);
    }
    Enumerate "the pairs `[i, xs[i]]`" {
        "enumerate(xs)" [List] -> List = General(lists::enumerate);
    }
    Zip "the rows `[xs[i], ys[i], ...]`, as far as all the lists go" {
        "zip(xs, ys, ...)" [List, List] -> List = General(lists::zip);
    }
    Repeat "a list of `count` times `x`" {
        "repeat(x, count)" [Anything, NATURAL] -> List = General(lists::repeat);
    }
    With "the list with element `i` replaced" {
        "with(xs, i, value)" [List, Int, Anything] -> List = General(lists::edited);
    }
    Without "the list with element `i` removed" {
        "without(xs, i)" [List, Int] -> List = General(lists::edited);
    }
    Subsets "every choice of elements, or of `size` of them" {
        "subsets(xs)" [List] -> List = General(lists::subsets);
        "subsets(xs, size)" [List, NATURAL] -> List = General(lists::subsets);
    }
    Upto "the members that are at most `max`" {
        "upto(set, max)" [Ints, Int] -> Ints = General(lists::upto);
    }
    Powers "the endless set of the powers, from 1" {
        "powers(base)" [AtLeast(2)] -> List = General(lists::powers);
    }
    Rectangle "the board with so many rows and columns, all free" {
        "rectangle(height, width)" [NATURAL, NATURAL] -> Board =
            General(|call| boards::full(call, false));
    }
    Torus "the same, with its opposite sides joined" {
        "torus(height, width)" [NATURAL, NATURAL] -> Board =
            General(|call| boards::full(call, true));
    }
    Picture "the board whose free cells are the `.` of text with `/` between rows, or of a list of words" {
        "picture(rows)" [Anything] -> Board = General(boards::picture);
    }
    Complement "the board whose free cells are those that are not free in this one" {
        "complement(board)" [Board] -> Board = General(boards::complement);
    }
    Placings "every set of free cells that the `#` of a picture can cover, turned and flipped" {
        "placings(board, piece)" [Board, Anything] -> List = General(boards::placings);
    }
    Undirected "the graph with these edges `[u, v]`, their ends, and any further vertices" {
        "undirected(pairs)" [List] -> Graph = General(|call| graphs::from_pairs(call, false));
        "undirected(pairs, vertices)" [List, Ints] -> Graph =
            General(|call| graphs::from_pairs(call, false));
    }
    Directed "the same, where an edge leads only from `u` to `v`" {
        "directed(pairs)" [List] -> Graph = General(|call| graphs::from_pairs(call, true));
        "directed(pairs, vertices)" [List, Ints] -> Graph =
            General(|call| graphs::from_pairs(call, true));
    }
    Graph6 "the graph with this code in the graph6 format" {
        "graph6(text)" [Text] -> Graph = General(graphs::graph6);
    }
    Edges "the edges, ascending; if they are undirected, each once, with its lesser end first" {
        "edges(graph)" [Graph] -> List = General(graphs::edges);
    }
    Near "the vertices that an edge leads to from `v`" {
        "near(graph, v)" [Graph, Anything] -> List =
            General(|call| graphs::from_vertex(call, Figure::near));
    }
    Reach "the vertices that a path leads to from `v`, and `v` itself" {
        "reach(graph, v)" [Graph, Anything] -> List =
            General(|call| graphs::from_vertex(call, Figure::reach));
    }
    Components "the connected parts, whichever way the edges lead; those of a board are boards" {
        "components(graph)" [Graph] -> List = General(graphs::components);
    }
    Random "in `generate` only: a number from `low` to `high`, both included" {
        "random(low, high)" [Int, Int] -> Int = General(random::between);
    }
    Choice "in `generate` only: an element at random" {
        "choice(xs)" [List] -> Anything = General(random::choice);
    }
    Shuffled "in `generate` only: the elements in a random order" {
        "shuffled(xs)" [List] -> List = General(random::shuffled);
    }

    // Rules lower to these, which have no name.
    Amounts "the members from 1 to `most`; a negative one is an error" {
        "(set, most)" [Ints, Int] -> Ints = General(lists::positive_members);
    }
    PartCounts "the same, where the set may be one integer" {
        "(set, most)" [Anything, Int] -> Ints = General(lists::positive_members);
    }
    CanTake "whether there are items, and all are present" {
        "(whole, items)" [List, List] -> Bool = General(graphs::can_take);
    }
    AfterTaking "the whole without what is present of each list" {
        "(whole, items, ...)" [List, List] -> Anything = General(graphs::after_taking);
    }
}
