//! Number theory behind the built-in functions.

/// A user's number as a size. One too large for this machine is then too large for any budget.
#[inline]
pub(crate) fn saturating_usize(n: impl TryInto<usize>) -> usize {
    n.try_into().unwrap_or(usize::MAX)
}

pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

fn times_mod(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

fn power_mod(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |result, bit| {
        let squared = times_mod(result, result, modulus);
        if exponent >> bit & 1 == 1 { times_mod(squared, base, modulus) } else { squared }
    })
}

const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// Miller and Rabin's test. The first four primes as bases make it exact below 3,215,031,751, and
/// the first twelve for all of 64 bits.
pub(crate) fn is_prime(n: u64) -> bool {
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&prime| n.is_multiple_of(prime)) {
        return n == factor;
    }
    if n < 41 * 41 {
        return n > 1;
    }
    let twos = (n - 1).trailing_zeros();
    let bases = if n < 3_215_031_751 { &SMALL_PRIMES[..4] } else { &SMALL_PRIMES };
    bases.iter().all(|&base| {
        let first = power_mod(base, (n - 1) >> twos, n);
        let squares = std::iter::successors(Some(first), |&x| Some(times_mod(x, x, n)));
        first == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    })
}

/// Roughly the work of factorising `n`, in the steps that a budget counts.
pub(crate) fn factorising_steps(n: u64) -> u64 {
    n.min(64) + n.isqrt().isqrt()
}

/// Ascending, with repeats. Empty for 0 and 1.
pub(crate) fn prime_factors(mut n: u64) -> Vec<u64> {
    const TRIAL_LIMIT: u64 = 1 << 10;
    let mut factors = Vec::new();
    let mut trial = 2;
    while trial < TRIAL_LIMIT && trial * trial <= n {
        if n.is_multiple_of(trial) {
            factors.push(trial);
            n /= trial;
        } else {
            trial += 1 + (trial & 1);
        }
    }
    let mut rest = if n > 1 { vec![n] } else { Vec::new() };
    while let Some(m) = rest.pop() {
        if m < trial * trial || is_prime(m) {
            factors.push(m);
        } else {
            let factor = proper_factor(m);
            rest.extend([factor, m / factor]);
        }
    }
    factors.sort_unstable();
    factors
}

/// Pollard's rho method, for an odd composite below 2^63.
fn proper_factor(n: u64) -> u64 {
    let attempt = |increment: u64| {
        let step = |x| (times_mod(x, x, n) + increment) % n;
        let (mut slow, mut fast) = (2, 2);
        loop {
            (slow, fast) = (step(slow), step(step(fast)));
            match gcd(slow.abs_diff(fast), n) {
                1 => {}
                factor => return (factor != n).then_some(factor),
            }
        }
    };
    (1..n).find_map(attempt).expect("some increment separates the factors of a composite")
}

/// Ascending. Empty for 0.
pub(crate) fn divisors(n: u64) -> Vec<u64> {
    let mut divisors = if n == 0 { Vec::new() } else { vec![1] };
    for repeats in prime_factors(n).chunk_by(|a, b| a == b) {
        let before = divisors.len();
        for index in 0..before * repeats.len() {
            divisors.push(divisors[index] * repeats[0]);
        }
    }
    divisors.sort_unstable();
    divisors
}

/// The product in Conway's field of nimbers.
pub(crate) fn nim_product(a: u64, b: u64) -> u64 {
    /// For factors below 2^bits. With F = 2^half, F * F = F + F / 2, and F times less is plain.
    fn product(a: u64, b: u64, bits: u32) -> u64 {
        if a < 2 || b < 2 {
            return a * b;
        }
        let half = bits / 2;
        let mask = (1 << half) - 1;
        let (a_high, a_low, b_high, b_low) = (a >> half, a & mask, b >> half, b & mask);
        let lows = product(a_low, b_low, half);
        let crossed = product(a_high ^ a_low, b_high ^ b_low, half);
        let highs = product(a_high, b_high, half);
        (crossed ^ lows) << half | (lows ^ product(highs, 1 << (half - 1), half))
    }
    product(a, b, (u64::BITS - (a | b).leading_zeros()).next_power_of_two())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_agree_with_the_definitions() {
        for n in 0..3000u64 {
            let expected: Vec<u64> = (1..=n).filter(|d| n % d == 0).collect();
            assert_eq!(is_prime(n), expected.len() == 2, "{n}");
            assert_eq!(divisors(n), expected);
        }
    }

    #[test]
    fn large_composites_are_factorised() {
        assert!(!is_prime(3_215_031_751));
        assert_eq!(prime_factors(999_999_937 * 1_000_000_007), [999_999_937, 1_000_000_007]);
        assert_eq!(prime_factors(1031 * 1031), [1031, 1031]);
        assert_eq!(prime_factors(i64::MAX as u64), [7, 7, 73, 127, 337, 92_737, 649_657]);
    }

    #[test]
    fn nim_products_follow_the_mex_rule() {
        for (a, b) in (0..20).flat_map(|a| (0..20).map(move |b| (a, b))) {
            let options: Vec<u64> = (0..a)
                .flat_map(|x| {
                    (0..b).map(move |y| nim_product(x, b) ^ nim_product(a, y) ^ nim_product(x, y))
                })
                .collect();
            assert_eq!(Some(nim_product(a, b)), (0..).find(|value| !options.contains(value)));
        }
        assert_eq!(nim_product(1 << 32, 1 << 32), 3 << 31);
    }
}
