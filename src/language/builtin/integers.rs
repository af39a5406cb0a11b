//! The functions of integers. Each gives `None` outside its domain, and on overflow.

use crate::base::number;

fn natural(x: i64) -> Option<u64> {
    x.try_into().ok()
}

pub(crate) fn abs(x: i64) -> Option<i64> {
    x.checked_abs()
}

pub(crate) fn isqrt(x: i64) -> Option<i64> {
    x.checked_isqrt()
}

pub(crate) fn popcount(x: i64) -> Option<i64> {
    Some(natural(x)?.count_ones().into())
}

pub(crate) fn bit_length(x: i64) -> Option<i64> {
    Some((u64::BITS - natural(x)?.leading_zeros()).into())
}

pub(crate) fn is_prime(x: i64) -> Option<i64> {
    Some(natural(x).is_some_and(number::is_prime).into())
}

pub(crate) fn nim_mul(a: i64, b: i64) -> Option<i64> {
    number::nim_product(natural(a)?, natural(b)?).try_into().ok()
}

pub(crate) fn min(a: i64, b: i64) -> Option<i64> {
    Some(a.min(b))
}

pub(crate) fn max(a: i64, b: i64) -> Option<i64> {
    Some(a.max(b))
}

pub(crate) fn gcd(a: i64, b: i64) -> Option<i64> {
    number::gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok()
}

pub(crate) fn lcm(a: i64, b: i64) -> Option<i64> {
    let (a, b) = (a.unsigned_abs(), b.unsigned_abs());
    (a / number::gcd(a, b).max(1)).checked_mul(b)?.try_into().ok()
}

pub(crate) fn add(a: i64, b: i64) -> Option<i64> {
    a.checked_add(b)
}

pub(crate) fn xor(a: i64, b: i64) -> Option<i64> {
    Some(a ^ b)
}
