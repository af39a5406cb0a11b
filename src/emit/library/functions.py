def trailing_zeros(x):
    return (x & -x).bit_length() - 1


def highest_bit(x):
    return 1 << x.bit_length() >> 1


# x times the golden ratio, rounded down.
def golden(x):
    return (x + isqrt(5 * x * x)) // 2


# The smaller number of pair k, when the pairs differ by 0, t, 2t, ... and share out the integers.
def beatty(k, t):
    return ((2 - t) * k + isqrt((t * t + 4) * k * k)) // 2


# The least term when x is written greedily as a sum of Fibonacci numbers.
def fibonacci_part(x):
    f, g = 1, 2
    while g <= x:
        f, g = g, f + g
    while f != x:
        if f < x:
            x -= f
        f, g = g - f, f
    return x


def prime_factors(x):
    factors, p = [], 2
    while p * p <= x:
        if x % p == 0:
            factors.append(p)
            x //= p
        else:
            p += 1 + p % 2
    return factors + [x] if x > 1 else factors


def prime_exponents(x):
    factors = prime_factors(x)
    return [factors.count(p) for p in set(factors)]


def distinct_factors(x):
    return len(prime_exponents(x))


def divisor_count(x):
    return prod(e + 1 for e in prime_exponents(x)) if x > 0 else 0


def exponent_xor(x):
    return reduce(xor, prime_exponents(x), 0)


# The number of primes up to x, in about x^(3/4) steps. For many small x, a sieve is faster.
def prime_count(x):
    root = isqrt(x)
    quotients = sorted({x // i for i in range(1, root + 1)} | set(range(root + 1)), reverse=True)
    left = {q: max(q - 1, 0) for q in quotients}
    for p in range(2, root + 1):
        if left[p] > left[p - 1]:
            for q in quotients:
                if q < p * p:
                    break
                left[q] -= left[q // p] - left[p - 1]
    return left[x]


# The product of nimbers below 2^bits.
def nim_mul(a, b, bits=64):
    if a < 2 or b < 2:
        return a * b
    half = bits // 2
    (a1, a0), (b1, b0) = divmod(a, 1 << half), divmod(b, 1 << half)
    low, high = nim_mul(a0, b0, half), nim_mul(a1, b1, half)
    crossed = nim_mul(a0 ^ a1, b0 ^ b1, half)
    return (crossed ^ low) << half | (low ^ nim_mul(high, 1 << (half - 1), half))
