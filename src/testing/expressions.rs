//! Random expressions over the integers `a` and `k` and the lists `xs` and `ys`.

/// What the expressions need declared.
pub(crate) const PRELUDE: &str = "param K = 2\nlet ROWS = [[1, 2], [0, 3]]\nlet twice(x) = x + x\n";

/// Each capital stands for an expression: I an integer, B a truth, L a list.
const INTS: &[&str] = &[
    "a",
    "k",
    "K",
    "1",
    "2",
    "(I + I)",
    "(I - I)",
    "(I * I)",
    "(I / I)",
    "(I % 3)",
    "(I xor I)",
    "(I << I)",
    "(I >> I & I)",
    "(I / 5 | 2 ** I)",
    "-I",
    "min(I, I)",
    "max(I, I, I)",
    "abs(I)",
    "gcd(I, I)",
    "isqrt(I)",
    "popcount(I)",
    "len(L)",
    "L[I]",
    "sum(L)",
    "max(L)",
    "xor_all(L)",
    "(I if B else I)",
    "twice(I)",
    "ROWS[I][1]",
    "(I * 4e18)",
];
const TRUTHS: &[&str] = &[
    "I < I",
    "I == I",
    "0 <= I <= I",
    "(B and B)",
    "(B or B)",
    "not (B)",
    "I in L",
    "I >> I & 1 == 1",
    "I not in primes",
    "L == L",
    "L < L",
    "is_prime(I)",
    "any(x > I for x in L)",
    "all(x != I for x in L)",
    "(B) == (B)",
];
const LISTS: &[&str] = &[
    "xs",
    "ys",
    "[3, 1]",
    "[I, I]",
    "{I, 1..I}",
    "(I..I)",
    "(L + L)",
    "L[I..]",
    "L[0..<I]",
    "with(L, I, I)",
    "without(L, I)",
    "sorted(L)",
    "reversed(L)",
    "repeat(I, I)",
    "divisors(I)",
    "(sorted(L) except L)",
    "(sorted(L) union L)",
    "(L if B else L)",
    "[x - I for x in L if x > I]",
    "{x / 2 for x in L}",
    "[(x if i < k or x == a else min(x, K)) for i, x in enumerate(L)]",
    "[x * y - a for x, y in zip(L, L)]",
    "[x for x, y in zip(L, L)]",
    "[x + y for x, y in ROWS]",
    "[y for row in ROWS for y in row]",
];

pub(crate) fn expand(
    template: &str,
    depth: usize,
    choices: &mut impl Iterator<Item = usize>,
) -> String {
    let mut text = String::new();
    for c in template.chars() {
        let (forms, leaves) = match c {
            'I' => (INTS, 5),
            'B' => (TRUTHS, 2),
            'L' => (LISTS, 3),
            _ => {
                text.push(c);
                continue;
            }
        };
        let choice = choices.next().unwrap_or(0);
        let is_leaf = depth == 0 || choice.is_multiple_of(3);
        text += &expand(
            forms[choice / 3 % if is_leaf { leaves } else { forms.len() }],
            depth.saturating_sub(1),
            choices,
        );
    }
    text
}
