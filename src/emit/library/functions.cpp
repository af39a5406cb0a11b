long long bit_length(long long x) {
    return x == 0 ? 0 : 64 - __builtin_clzll(x);
}

long long highest_bit(long long x) {
    return x == 0 ? 0 : 1LL << (63 - __builtin_clzll(x));
}

__int128 wide_distance(__int128 a, __int128 b) {
    return a < b ? b - a : a - b;
}

long long isqrt(__int128 x) {
    long long root = 0;
    for (long long bit = 1LL << 62; bit > 0; bit /= 2)
        if ((__int128)(root + bit) * (root + bit) <= x) root += bit;
    return root;
}

// x times the golden ratio, rounded down.
long long golden(long long x) {
    return (long long)(((__int128)x + isqrt((__int128)5 * x * x)) / 2);
}

// The smaller number of pair k, when the pairs differ by 0, t, 2t, ... and share out the integers.
long long beatty(long long k, __int128 t) {
    return (long long)(((2 - t) * k + isqrt((t * t + 4) * k * k)) / 2);
}

// The least term when x is written greedily as a sum of Fibonacci numbers.
long long fibonacci_part(long long x) {
    long long f = 1, g = 2;
    while (g <= x) g += f, f = g - f;
    for (; f != x; f = g - f, g -= f)
        if (f < x) x -= f;
    return x;
}

std::vector<long long> prime_factors(long long x) {
    std::vector<long long> factors;
    for (long long p = 2; p <= x / p; p += 1 + p % 2)
        for (; x % p == 0; x /= p) factors.push_back(p);
    if (x > 1) factors.push_back(x);
    return factors;
}

std::map<long long, long long> prime_exponents(long long x) {
    std::map<long long, long long> exponents;
    for (long long p : prime_factors(x)) exponents[p]++;
    return exponents;
}

long long distinct_factors(long long x) {
    return (long long)prime_exponents(x).size();
}

long long divisor_count(long long x) {
    long long count = x > 0;
    for (auto factor : prime_exponents(x)) count *= factor.second + 1;
    return count;
}

long long exponent_xor(long long x) {
    long long total = 0;
    for (auto factor : prime_exponents(x)) total ^= factor.second;
    return total;
}

// The number of primes up to x, in about x^(3/4) steps. For many small x, a sieve is faster.
long long prime_count(long long x) {
    long long root = isqrt(x);
    std::vector<long long> low(root + 2), high(root + 2);
    for (long long i = 1; i <= root; i++) low[i] = i - 1, high[i] = x / i - 1;
    for (long long p = 2; p <= root; p++) {
        if (low[p] == low[p - 1]) continue;
        for (long long i = 1; i <= root && i <= x / p / p; i++)
            high[i] -= (i * p <= root ? high[i * p] : low[x / i / p]) - low[p - 1];
        for (long long i = root; i >= p * p; i--) low[i] -= low[i / p] - low[p - 1];
    }
    return high[1];
}

// The product of nimbers below 2^bits.
unsigned long long nim_mul(unsigned long long a, unsigned long long b, int bits = 64) {
    if (a < 2 || b < 2) return a * b;
    int half = bits / 2;
    auto a1 = a >> half, a0 = a ^ (a1 << half), b1 = b >> half, b0 = b ^ (b1 << half);
    auto low = nim_mul(a0, b0, half), high = nim_mul(a1, b1, half);
    auto crossed = nim_mul(a0 ^ a1, b0 ^ b1, half);
    return (crossed ^ low) << half | (low ^ nim_mul(high, 1ULL << (half - 1), half));
}
