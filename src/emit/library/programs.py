# The words of the input that are left, the next one last.
unread = sys.stdin.buffer.read().split()[::-1]


def read_int():
    return int(unread.pop())


def read_list(count):
    return [int(unread.pop()) for _ in range(count)]


def read_word():
    return [ord(c) for c in unread.pop().decode()]


def words_of(value):
    if isinstance(value, list):
        return [word for item in value for word in words_of(item)]
    return [str(value).lower() if isinstance(value, bool) else str(value)]


# With spaces between, and lists flat.
def as_text(*values):
    return " ".join(words_of(list(values)))


def popcount(x):
    return bin(x).count("1")


def lcm(a, b):
    return abs(a * b) // max(gcd(a, b), 1)


# Sieves only as far as it has been asked, doubling its reach each time.
def least_factors(most, least=[]):
    if most >= len(least):
        size = max(most + 1, 2 * len(least))
        least[:] = range(size)
        for p in range(isqrt(size), 1, -1):
            if all(p % d for d in range(2, isqrt(p) + 1)):
                least[p * p :: p] = [p] * len(range(p * p, size, p))
    return least


MOST_SIEVED = 2 * 10**6


def prime_factors(x):
    factors, p = [], 2
    while x > MOST_SIEVED and p * p <= x:
        if x % p == 0:
            factors.append(p)
            x //= p
        else:
            p += 1 + p % 2
    if x > MOST_SIEVED:
        return factors + [x]
    least = least_factors(x)
    while x > 1:
        factors.append(least[x])
        x //= least[x]
    return factors


# Past the sieve, by the Miller-Rabin test with bases that settle every 64-bit number.
def is_prime(x):
    if x <= MOST_SIEVED:
        return x > 1 and least_factors(x)[x] == x
    twos = ((x - 1) & (1 - x)).bit_length() - 1
    odd = (x - 1) >> twos
    return all(
        pow(base, odd, x) == 1 or any(pow(base, odd << i, x) == x - 1 for i in range(twos))
        for base in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    )


# The number of primes up to x: from the sieve, or past it in about x^(3/4) steps.
def prime_count(x, counts=[0]):
    if x <= MOST_SIEVED:
        while len(counts) <= x:
            counts.append(counts[-1] + is_prime(len(counts)))
        return counts[x]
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


def divisors(x):
    found = {1} if x > 0 else set()
    for p in prime_factors(x):
        found |= {d * p for d in found}
    return sorted(found)


def digits(x, base=10):
    return (digits(x // base, base) if x >= base else []) + [x % base]


def is_square(x):
    return x >= 0 and isqrt(x) ** 2 == x


def is_triangular(x):
    return is_square(8 * x + 1)


def upwards(first):
    while True:
        yield first
        first += 1


# The members of an endless set up to `most`, if that is given.
def walk(member, most, successor, *base):
    while most is None or member <= most:
        yield member
        member = successor(member, *base)


def next_square(x):
    return x + 2 * isqrt(x) + 1


def next_cube(x):
    return (round(x ** (1 / 3)) + 1) ** 3


def next_triangular(x):
    return x + isqrt(2 * x) + 1


def next_fibonacci(x):
    f, g = 1, 2
    while f <= x:
        f, g = g, f + g
    return f


def next_but_one(x):
    return x + 2


def next_prime(x):
    return next(p for p in upwards(x + 1) if is_prime(p))


def next_power(x, base):
    return x * base


def between(first, last):
    return list(range(first, last + 1))


def xor_all(xs):
    return reduce(xor, xs, 0)


def gcd_of(xs):
    return reduce(gcd, xs, 0)


def lcm_of(xs):
    return reduce(lcm, xs, 1)


def has_none_below(xs, least):
    return all(x >= least for x in xs)


def rises_by(xs, gap):
    return all(b - a >= gap for a, b in zip(xs, xs[1:]))


def never_rises(xs):
    return rises_by(xs[::-1], 0)


def as_set(xs):
    xs = sorted(xs)
    return [x for i, x in enumerate(xs) if i == 0 or x != xs[i - 1]]


def backwards(xs):
    return xs[::-1]


# Both ends are included.
def sliced(xs, first, last=None):
    return xs[first:] if last is None else xs[first : last + 1] if first <= last else []


def repeat(x, count):
    return [x] * count


def replaced(xs, i, x):
    return xs[:i] + [x] + xs[i + 1 :]


def without(xs, i):
    return xs[:i] + xs[i + 1 :]


def zipped(*columns):
    return [list(row) for row in zip(*columns)]


# Every choice of elements, or of `size` of them.
def subsets(xs, size=None):
    sizes = range(len(xs) + 1) if size is None else [size]
    choices = sorted(choice for k in sizes for choice in combinations(range(len(xs)), k))
    return [[xs[i] for i in choice] for choice in choices]


# Each ascending list of `parts` numbers from `least` up that add up to `total`.
def partitions(total, parts, unequal, least=1):
    if parts <= 1:
        return [[total]] if parts == 1 and total >= least else []
    return [
        [first] + rest
        for first in range(least, total // parts + 1)
        for rest in partitions(total - first, parts - 1, unequal, first + unequal)
    ]


def grouped(rows, column):
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


# The least number from 0 up that is not among the values.
def mex(values):
    seen, least = set(values), 0
    while least in seen:
        least += 1
    return least


# A player who has no move wins.
def misere_mex(values):
    return mex(values) if values else 1


# Bouton's rule: the xor, with its last bit flipped if no heap is above 1.
def misere_nim(heaps):
    return xor_all(heaps) ^ (max(heaps, default=0) <= 1)


# The first and the last heap of a value that taking from `fewest` to `most` can leave.
def heaps_worth(n, value, fewest, most):
    cycle, offset, top = fewest + most, value * fewest, n - fewest
    if most < fewest or offset >= cycle or offset > top:
        return [0, -1]
    start = (top - offset) // cycle * cycle
    first = max(start + offset, n - most)
    last = min(start + offset + fewest - 1, start + cycle - 1, top)
    return [first, max(last, first - 1)]


# Fills a table in order, as far as it is asked, by a rule that looks only at smaller heaps.
class Table:
    def __init__(self, rule, lowest):
        self.rule, self.lowest, self.known = rule, lowest, []

    def __call__(self, n):
        while self.lowest + len(self.known) <= n:
            self.known.append(self.rule(self.lowest + len(self.known)))
        return self.known[n - self.lowest]


# The values of a game that takes an amount from a set.
class Subtraction:
    def __init__(self, amounts_up_to, only_outcomes, is_finite):
        self.amounts_up_to, self.only_outcomes, self.is_finite = amounts_up_to, only_outcomes, is_finite
        self.clear()

    def clear(self):
        self.values, self.period = [], 0

    def __call__(self, n):
        while n >= len(self.values) and self.period == 0:
            self.fill(max(64, min(n + 1, 2 * len(self.values)), len(self.values) * 5 // 4))
            if self.is_finite:
                self.find_period()
        size = len(self.values)
        return self.values[n if n < size else size - self.period + (n - size) % self.period]

    def fill(self, size):
        values, takes = self.values, sorted(k for k in set(self.amounts_up_to(size - 1)) if k > 0)
        for n in range(len(values), size):
            after = (values[n - k] for k in takes[: bisect_right(takes, n)])
            values.append(0 in after if self.only_outcomes else mex(after))

    # A value depends only on those within the largest amount. Once they recur, so does the rest.
    def find_period(self):
        reach = max([1, *self.amounts_up_to(2**63)])
        if reach < len(self.values):
            # Backwards, since rfind is quadratic on long runs.
            text = "".join(map(chr, reversed(self.values)))
            self.period = max(0, text.find(text[:reach], 1))


# Remembers what a rule gives for each state. When calls nest too deeply for the stack, they are
# unwound and run again from the innermost outwards, so that each finds ready what it was waiting for.
class Memo:
    path, unwound = [], 0

    class TooDeep(Exception):
        pass

    def __init__(self, rule, key=tuple):
        self.rule, self.key, self.known = rule, key, {}

    def clear(self):
        self.known.clear()

    def __call__(self, *state):
        key = self.key(state)
        if key not in self.known:
            Memo.path.append((self, key, state))
            if len(Memo.path) == 1:
                while Memo.path:
                    Memo.unwound = len(Memo.path)
                    try:
                        Memo.finish_innermost()
                    except Memo.TooDeep:
                        pass
            elif len(Memo.path) > Memo.unwound + 60:
                raise Memo.TooDeep
            else:
                Memo.finish_innermost()
        return self.known[key]

    @staticmethod
    def finish_innermost():
        memo, key, state = Memo.path[-1]
        memo.known[key] = memo.rule(*state)
        Memo.path.pop()


# Searches whole sums, since under misere play the values of their parts do not add up.
class Misere(Memo):
    def __init__(self, options_of, only_outcomes):
        Memo.__init__(self, self.by_moves, key=repr)
        self.options_of, self.only_outcomes = options_of, only_outcomes

    def by_moves(self, parts):
        values = []
        for i, part in enumerate(parts):
            for option in self.options_of(part) if i == 0 or part != parts[i - 1] else []:
                values.append(self(sorted(without(parts, i) + option)))
                if self.only_outcomes and values[-1] == 0:
                    return 1
        return misere_mex(values)


# Gives 1 for a win, -1 for a loss and 0 for a draw, working back from where play ends.
class Loopy:
    def __init__(self, options_of, stuck):
        self.options_of, self.stuck = options_of, stuck
        self.clear()

    def clear(self):
        self.results = {"[]": self.stuck}

    def __call__(self, start):
        results, asked = self.results, repr([start])
        if asked in results:
            return results[asked]
        # Each piece of news is a state, and the result of one of its options.
        states, parents, open_moves, news = [start], {asked: []}, {}, []
        for state in states:
            key, choices = repr([state]), self.options_of(state)
            open_moves[key] = max(len(choices), 1)
            news += [] if choices else [(key, -self.stuck)]
            for choice in choices:
                after = repr(choice)
                if after in results:
                    news.append((key, results[after]))
                    continue
                states += [] if after in parents else choice
                parents.setdefault(after, []).append(key)
        results.update(dict.fromkeys(parents, 0))
        for key, after in news:
            open_moves[key] -= after > 0
            if results[key] == 0 and (after < 0 or open_moves[key] == 0):
                results[key] = -after
                news += [(parent, -after) for parent in parents[key]]
        return results[asked]


def tally(counts, value, times):
    counts += [0] * (value + 1 - len(counts))
    counts[value] += times


# How many ordered sums of k states are lost, or won, given how many states have each value. The lost
# ones are the mean of the k-th powers of the Walsh-Hadamard transform, so those are taken modulo the
# modulus times its length.
def count_sums(counts, are_lost, k, modulus=2**63):
    size = 1 << max(len(counts) - 1, 0).bit_length()
    counts = counts + [0] * (size - len(counts))
    for _ in range(size.bit_length() - 1):
        pairs = list(zip(counts[::2], counts[1::2]))
        counts = [a + b for a, b in pairs] + [a - b for a, b in pairs]
    powers = {x: pow(x, k, modulus * size) for x in set(counts)}
    lost = sum(powers[x] for x in counts) // size
    return (lost if are_lost else powers[counts[0]] - lost) % modulus
