using List = std::vector<long long>;

long long read_int() {
    long long x = 0;
    std::cin >> x;
    return x;
}

List read_list(long long count) {
    List xs(count);
    for (long long& x : xs) std::cin >> x;
    return xs;
}

// The code points of a word in UTF-8.
List read_word() {
    std::string word;
    std::cin >> word;
    List codes;
    for (unsigned char byte : word) {
        if (byte < 0x80) codes.push_back(byte);
        else if (byte < 0xc0) codes.back() = codes.back() << 6 | (byte & 0x3f);
        else codes.push_back(byte & (byte < 0xe0 ? 0x1f : byte < 0xf0 ? 0x0f : 0x07));
    }
    return codes;
}

template <class Read>
auto read_each(long long count, Read read_one) {
    std::vector<decltype(read_one())> items;
    while (count-- > 0) items.push_back(read_one());
    return items;
}

bool has_input() {
    return std::cin >> std::ws && !std::cin.eof();
}

struct Words {
    std::string text;

    void add(const std::string& word) { text += word + ' '; }
    void add(const char* word) { add(std::string(word)); }
    void add(bool truth) { add(truth ? "true" : "false"); }
    void add(int x) { add(std::to_string(x)); }
    void add(long x) { add(std::to_string(x)); }
    void add(long long x) { add(std::to_string(x)); }

    template <class T>
    void add(const std::vector<T>& items) {
        for (const T& item : items) add(item);
    }

    template <class... T>
    void add(const std::tuple<T...>& row) {
        std::apply([&](const T&... items) { (add(items), ...); }, row);
    }
};

// With spaces between, and lists flat.
template <class... T>
std::string as_text(const T&... values) {
    Words words;
    (words.add(values), ...);
    if (!words.text.empty()) words.text.pop_back();
    return words.text;
}

long long floor_div(long long a, long long b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

long long floor_mod(long long a, long long b) {
    long long rest = a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

long long power(long long base, long long exponent) {
    if (exponent == 0) return 1;
    long long root = power(base, exponent / 2);
    return root * root * (exponent % 2 ? base : 1);
}

long long shifted_right(long long x, long long places) {
    return x >> std::min(places, 63LL);
}

long long popcount(long long x) {
    return __builtin_popcountll(x);
}

long long nim_product(long long a, long long b) {
    return nim_mul(a, b);
}

// Sieves only as far as it has been asked, doubling its reach each time.
const std::vector<int>& least_factors(long long most) {
    static std::vector<int> least;
    if (most >= (long long)least.size()) {
        long long size = std::max<long long>(most + 1, 2 * least.size());
        least.assign(size, 0);
        for (long long p = 2; p < size; p++) {
            if (least[p] != 0) continue;
            least[p] = p;
            for (long long multiple = p * p; multiple < size; multiple += p)
                if (least[multiple] == 0) least[multiple] = p;
        }
    }
    return least;
}

const long long MOST_SIEVED = 10000000;

List prime_factors(long long x) {
    List factors;
    for (long long p = 2; x > MOST_SIEVED && p <= x / p; p += 1 + p % 2)
        for (; x % p == 0; x /= p) factors.push_back(p);
    if (x > MOST_SIEVED) factors.push_back(x);
    else for (auto& least = least_factors(x); x > 1; x /= least[x]) factors.push_back(least[x]);
    return factors;
}

// Past the sieve, by the Miller-Rabin test with bases that settle every 64-bit number.
bool is_prime(long long x) {
    if (x <= MOST_SIEVED) return x > 1 && least_factors(x)[x] == x;
    int twos = __builtin_ctzll(x - 1);
    for (__int128 base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        __int128 y = 1;
        for (long long e = (x - 1) >> twos; e > 0; e /= 2, base = base * base % x)
            if (e % 2) y = y * base % x;
        if (y == 1) continue;
        for (int i = 1; i < twos && y != x - 1; i++) y = y * y % x;
        if (y != x - 1) return false;
    }
    return true;
}

// The number of primes up to x: from the sieve, or past it in about x^(3/4) steps.
long long prime_count(long long x) {
    static std::vector<int> counts{0};
    if (x <= MOST_SIEVED) {
        while ((long long)counts.size() <= x) counts.push_back(counts.back() + is_prime(counts.size()));
        return counts[x];
    }
    long long root = isqrt(x);
    List low(root + 2), high(root + 2);
    for (long long i = 1; i <= root; i++) low[i] = i - 1, high[i] = x / i - 1;
    for (long long p = 2; p <= root; p++) {
        if (low[p] == low[p - 1]) continue;
        for (long long i = 1; i <= root && i <= x / p / p; i++)
            high[i] -= (i * p <= root ? high[i * p] : low[x / i / p]) - low[p - 1];
        for (long long i = root; i >= p * p; i--) low[i] -= low[i / p] - low[p - 1];
    }
    return high[1];
}

List divisors(long long x) {
    List found(x > 0, 1);
    long long last = 0, step = 0;
    for (long long p : prime_factors(x)) {
        if (p != last) last = p, step = found.size();
        for (long long i = 0; i < step; i++) found.push_back(found[found.size() - step] * p);
    }
    std::sort(found.begin(), found.end());
    return found;
}

List digits(long long x, long long base = 10) {
    List found{x % base};
    while ((x /= base) > 0) found.insert(found.begin(), x % base);
    return found;
}

bool is_square(__int128 x) {
    return x >= 0 && (__int128)isqrt(x) * isqrt(x) == x;
}

bool is_triangular(long long x) {
    return is_square((__int128)8 * x + 1);
}

long long next_square(long long x) {
    return x + 2 * isqrt(x) + 1;
}

long long next_cube(long long x) {
    long long root = std::llround(std::cbrt(x)) + 1;
    return root * root * root;
}

long long next_triangular(long long x) {
    return x + isqrt((__int128)2 * x) + 1;
}

long long next_fibonacci(long long x) {
    __int128 f = 1, g = 2;
    while (f <= x) g += f, f = g - f;
    return std::min<__int128>(f, LLONG_MAX);
}

long long next_but_one(long long x) {
    return x + 2;
}

long long next_prime(long long x) {
    while (!is_prime(++x)) {}
    return x;
}

long long next_power(long long x, long long base) {
    return x > LLONG_MAX / base ? LLONG_MAX : x * base;
}

template <class T>
long long len(const std::vector<T>& xs) {
    return xs.size();
}

List between(long long first, long long last) {
    List xs;
    for (long long x = first; x <= last; x++) xs.push_back(x);
    return xs;
}

long long sum(const List& xs) {
    long long total = 0;
    for (long long x : xs) total += x;
    return total;
}

long long xor_all(const List& xs) {
    long long total = 0;
    for (long long x : xs) total ^= x;
    return total;
}

long long gcd_of(const List& xs) {
    long long total = 0;
    for (long long x : xs) total = std::gcd(total, x);
    return total;
}

long long lcm_of(const List& xs) {
    long long total = 1;
    for (long long x : xs) total = std::lcm(total, x);
    return total;
}

template <class T>
bool contains(const std::vector<T>& xs, const typename std::vector<T>::value_type& x) {
    return std::find(xs.begin(), xs.end(), x) != xs.end();
}

template <class T>
bool is_among(const typename std::vector<T>::value_type& x, const std::vector<T>& ascending) {
    return std::binary_search(ascending.begin(), ascending.end(), x);
}

bool any(const std::vector<bool>& truths) {
    return contains(truths, true);
}

bool all(const std::vector<bool>& truths) {
    return !contains(truths, false);
}

template <class T>
T least_of(const std::vector<T>& xs) {
    return *std::min_element(xs.begin(), xs.end());
}

template <class T>
T greatest_of(const std::vector<T>& xs) {
    return *std::max_element(xs.begin(), xs.end());
}

bool has_none_below(const List& xs, long long least) {
    return xs.empty() || least_of(xs) >= least;
}

bool rises_by(const List& xs, long long gap) {
    for (long long i = 1; i < len(xs); i++)
        if (xs[i] - xs[i - 1] < gap) return false;
    return true;
}

bool never_rises(const List& xs) {
    return rises_by(reversed(xs), 0);
}

template <class T>
std::vector<T> sorted(std::vector<T> xs) {
    std::sort(xs.begin(), xs.end());
    return xs;
}

template <class T>
std::vector<T> as_set(std::vector<T> xs) {
    std::sort(xs.begin(), xs.end());
    xs.erase(std::unique(xs.begin(), xs.end()), xs.end());
    return xs;
}

template <class T>
std::vector<T> reversed(const std::vector<T>& xs) {
    return std::vector<T>(xs.rbegin(), xs.rend());
}

template <class T, class... More>
std::vector<T> joined(std::vector<T> xs, const More&... more) {
    (xs.insert(xs.end(), more.begin(), more.end()), ...);
    return xs;
}

// Both ends are included.
template <class T>
std::vector<T> sliced(const std::vector<T>& xs, long long first, long long last = LLONG_MAX) {
    last = std::min(last, len(xs) - 1);
    if (last < first) return {};
    return std::vector<T>(xs.begin() + first, xs.begin() + last + 1);
}

template <class T>
std::vector<T> repeat(const T& x, long long count) {
    return std::vector<T>(count, x);
}

template <class T>
std::vector<T> replaced(std::vector<T> xs, long long i, const typename std::vector<T>::value_type& x) {
    xs[i] = x;
    return xs;
}

template <class T>
std::vector<T> without(std::vector<T> xs, long long i) {
    xs.erase(xs.begin() + i);
    return xs;
}

template <class Row, class... Columns>
std::vector<Row> zipped(const Columns&... columns) {
    std::vector<Row> rows;
    for (long long i = 0; ((i < len(columns)) && ...); i++) rows.push_back(Row{columns[i]...});
    return rows;
}

// Every choice of elements, or of `size` of them.
template <class T>
std::vector<std::vector<T>> subsets(const std::vector<T>& xs, long long size = -1) {
    std::vector<std::vector<T>> found;
    std::vector<T> chosen;
    std::function<void(long long)> extend = [&](long long from) {
        if (size < 0 || len(chosen) == size) found.push_back(chosen);
        for (long long i = from; len(chosen) != size && i + std::max(size - len(chosen), 1LL) <= len(xs); i++) {
            chosen.push_back(xs[i]);
            extend(i + 1);
            chosen.pop_back();
        }
    };
    extend(0);
    return found;
}

// Each ascending list of `parts` numbers from `least` up that add up to `total`.
std::vector<List> partitions(long long total, long long parts, bool unequal, long long least = 1) {
    if (parts == 1 && total >= least) return {List{total}};
    std::vector<List> found;
    for (long long first = least; parts > 1 && first <= total / parts; first++)
        for (const List& rest : partitions(total - first, parts - 1, unequal, first + unequal))
            found.push_back(joined(List{first}, rest));
    return found;
}

template <class T>
auto grouped(const std::vector<std::vector<T>>& rows, int column) {
    std::unordered_map<T, std::vector<std::vector<T>>> groups;
    for (const auto& row : rows) groups[row[column]].push_back(row);
    return groups;
}

// The least number from 0 up that is not among the values.
long long mex(const List& values) {
    std::vector<char> seen(values.size() + 1);
    for (long long value : values)
        if (value < (long long)seen.size()) seen[value] = true;
    return std::find(seen.begin(), seen.end(), false) - seen.begin();
}

// A player who has no move wins.
long long misere_mex(const List& values) {
    return values.empty() ? 1 : mex(values);
}

// Bouton's rule: the xor, with its last bit flipped if no heap is above 1.
long long misere_nim(const List& heaps) {
    return xor_all(heaps) ^ (heaps.empty() || greatest_of(heaps) <= 1);
}

// The first and the last heap of a value that taking from `fewest` to `most` can leave.
List heaps_worth(long long n, long long value, long long fewest, long long most) {
    __int128 round = (__int128)fewest + most, offset = (__int128)value * fewest, top = n - fewest;
    if (most < fewest || offset >= round || offset > top) return {0, -1};
    __int128 start = (top - offset) / round * round;
    long long first = std::max<__int128>(start + offset, n - most);
    long long last = std::min({start + offset + fewest - 1, start + round - 1, top});
    return {first, std::max(last, first - 1)};
}

// Fills a table in order, as far as it is asked, by a rule that looks only at smaller heaps.
template <class Result>
struct Table {
    Result (*rule)(long long);
    long long lowest;
    std::vector<Result> known;

    Table(Result (*rule)(long long), long long lowest) : rule(rule), lowest(lowest) {}

    Result operator()(long long n) {
        while (lowest + len(known) <= n) known.push_back(rule(lowest + len(known)));
        return known[n - lowest];
    }
};

// The values of a game that takes an amount from a set.
template <class Result>
struct Subtraction {
    List (*amounts_up_to)(long long);
    bool only_outcomes, is_finite;
    std::vector<int> values;
    long long period = 0;

    Subtraction(List (*amounts_up_to)(long long), bool only_outcomes, bool is_finite)
        : amounts_up_to(amounts_up_to), only_outcomes(only_outcomes), is_finite(is_finite) {}

    void clear() { values.clear(), period = 0; }

    Result operator()(long long n) {
        while (n >= len(values) && period == 0) {
            fill(std::max(64LL, 2 * len(values)));
            if (is_finite) find_period();
        }
        return values[n < len(values) ? n : len(values) - period + (n - len(values)) % period];
    }

    // Gives out one value at a time: a heap gets it unless a move leads to one that has it.
    void fill(long long size) {
        using Bits = unsigned long long;
        long long words = size / 64, left = size;
        std::map<long long, Bits> by_word;
        for (long long k : amounts_up_to(size - 1))
            if (0 < k && k < size) by_word[k / 64] |= 1ULL << k % 64;
        std::vector<std::pair<long long, Bits>> takes(by_word.begin(), by_word.end());
        std::vector<Bits> given(words + 1);
        values.assign(size, 1);
        for (int value = 0; left > 0 && !(only_outcomes && value > 0); value++) {
            std::vector<Bits> barred = given;
            for (long long word = 0; word < words; word++) {
                while (~barred[word]) {
                    int bit = __builtin_ctzll(~barred[word]);
                    values[64 * word + bit] = value, left--;
                    given[word] |= 1ULL << bit, barred[word] |= 1ULL << bit;
                    for (auto [offset, bits] : takes) {
                        if (word + offset >= words) break;
                        barred[word + offset] |= bits << bit;
                        barred[word + offset + 1] |= bits >> 1 >> (63 - bit);
                    }
                }
            }
        }
    }

    // A value depends only on those within the largest amount. Once they recur, so does the rest.
    void find_period() {
        long long reach = 1;
        for (long long k : amounts_up_to(LLONG_MAX)) reach = std::max(reach, k);
        if (reach >= len(values)) return;
        // Knuth, Morris and Pratt's search, as a plain one is quadratic on long runs.
        auto back = values.rbegin();
        std::vector<int> border(values.size());
        for (int at = 1, matched = 0; at < len(values) && period == 0; at++) {
            while (matched > 0 && back[at] != back[matched]) matched = border[matched - 1];
            border[at] = matched += back[at] == back[matched];
            if (matched == reach) period = at + 1 - reach;
        }
    }
};

struct Hash {
    static unsigned long long mixed(unsigned long long a, unsigned long long b) {
        a = (a ^ b) * 0x9e3779b97f4a7c15;
        return a ^ a >> 29;
    }

    std::size_t operator()(long long x) const { return mixed(1, x); }
    std::size_t operator()(const std::string& text) const { return std::hash<std::string>()(text); }

    template <class T>
    std::size_t operator()(const std::vector<T>& items) const {
        unsigned long long total = items.size();
        for (const T& item : items) total = mixed(total, (*this)(item));
        return total;
    }

    template <class... T>
    std::size_t operator()(const std::tuple<T...>& row) const {
        unsigned long long total = 0;
        std::apply([&](const T&... items) { ((total = mixed(total, (*this)(items))), ...); }, row);
        return total;
    }
};

// Runs one step of a search. When steps nest too deeply for the stack, they are unwound and run
// again from the innermost outwards, so that each finds ready what it was waiting for.
void descend(const std::function<void()>& step) {
    struct TooDeep {};
    static std::vector<std::function<void()>> path;
    static std::size_t unwound;
    path.push_back(step);
    if (path.size() > 1) {
        if (path.size() > unwound + 500) throw TooDeep();
        step();
        path.pop_back();
        return;
    }
    while (!path.empty()) {
        unwound = path.size();
        try {
            std::function<void()>(path.back())();
            path.pop_back();
        } catch (TooDeep) {
        }
    }
}

// Remembers what a rule gives for each state.
template <class Result, class... Fields>
struct Memo {
    Result (*rule)(Fields...);
    std::unordered_map<std::tuple<std::decay_t<Fields>...>, Result, Hash> known;

    Memo(Result (*rule)(Fields...)) : rule(rule) {}

    void clear() { known = decltype(known)(); }

    Result operator()(Fields... fields) {
        std::tuple<std::decay_t<Fields>...> state(fields...);
        if (auto found = known.find(state); found != known.end()) return found->second;
        descend([this, state] { known.emplace(state, std::apply(rule, state)); });
        return known[state];
    }
};

// Searches whole sums, since under misere play the values of their parts do not add up.
template <class State, class Argument>
struct Misere {
    using Sum = std::vector<State>;
    std::vector<Sum> (*options_of)(Argument);
    bool only_outcomes;
    std::unordered_map<Sum, long long, Hash> known;

    Misere(std::vector<std::vector<State>> (*options_of)(Argument), bool only_outcomes)
        : options_of(options_of), only_outcomes(only_outcomes) {}

    void clear() { known = decltype(known)(); }

    long long operator()(const Sum& parts) {
        if (!known.count(parts)) descend([this, parts] { known.emplace(parts, by_moves(parts)); });
        return known[parts];
    }

    long long by_moves(const Sum& parts) {
        List values;
        for (long long i = 0; i < len(parts); i++) {
            if (i > 0 && parts[i] == parts[i - 1]) continue;
            for (const Sum& option : options_of(parts[i])) {
                values.push_back((*this)(sorted(joined(without(parts, i), option))));
                if (only_outcomes && values.back() == 0) return 1;
            }
        }
        return misere_mex(values);
    }
};

// Gives 1 for a win, -1 for a loss and 0 for a draw, working back from where play ends.
template <class State, class Argument>
struct Loopy {
    std::vector<std::vector<State>> (*options_of)(Argument);
    int stuck;
    std::unordered_map<State, int, Hash> ids;
    std::vector<State> states;
    std::vector<int> results;

    Loopy(std::vector<std::vector<State>> (*options_of)(Argument), int stuck)
        : options_of(options_of), stuck(stuck) {}

    void clear() { *this = Loopy(options_of, stuck); }

    int id_of(const State& state) {
        auto [found, is_new] = ids.emplace(state, states.size());
        if (is_new) states.push_back(state), results.push_back(0);
        return found->second;
    }

    int operator()(const State& start) {
        int first = states.size(), asked = id_of(start);
        std::vector<std::vector<int>> parents;
        std::vector<int> open_moves;
        std::vector<std::pair<int, int>> news;  // A state, and the result of one of its options.
        for (int at = first; at < len(states); at++) {
            auto choices = options_of(State(states[at]));
            open_moves.push_back(std::max(len(choices), 1LL));
            if (choices.empty()) news.emplace_back(at, -stuck);
            for (const auto& choice : choices) {
                int next = choice.empty() ? -1 : id_of(choice[0]);
                parents.resize(len(states) - first);
                if (next >= first) parents[next - first].push_back(at);
                else news.emplace_back(at, next < 0 ? stuck : results[next]);
            }
        }
        parents.resize(len(states) - first);
        while (!news.empty()) {
            auto [at, after] = news.back();
            news.pop_back();
            if (results[at] != 0 || after == 0 || (after > 0 && --open_moves[at - first] > 0)) continue;
            results[at] = -after;
            for (int parent : parents[at - first]) news.emplace_back(parent, -after);
        }
        return results[asked];
    }
};

void tally(List& counts, long long value, long long times) {
    if (value >= len(counts)) counts.resize(value + 1);
    counts[value] += times;
}

// How many ordered sums of k states are lost, or won, given how many states have each value. The lost
// ones are the mean of the k-th powers of the Walsh-Hadamard transform, so those are taken modulo the
// modulus times its length. With no modulus, 128 bits hold them exactly.
long long count_sums(List counts, bool are_lost, long long k, long long modulus = 0) {
    using Wide = unsigned __int128;
    long long size = 1;
    while (size < len(counts)) size *= 2;
    counts.resize(size);
    for (long long half = 1; half < size; half *= 2)
        for (long long i = 0; i < size; i++)
            if (i & half) std::tie(counts[i - half], counts[i]) =
                std::make_tuple(counts[i - half] + counts[i], counts[i - half] - counts[i]);
    Wide m = (Wide)modulus * size, total = 0;
    auto reduced = [&](Wide x) { return m == 0 ? x : x % m; };
    auto times = [&](Wide a, Wide b) {
        if (m >> 64 == 0) return reduced(a * b);
        Wide product = 0;
        for (; b > 0; b /= 2, a = 2 * a % m) product = (product + b % 2 * a) % m;
        return product;
    };
    auto raised = [&](long long x) {
        Wide base = reduced(x < 0 ? m - reduced(-x) : x), result = reduced(1);
        for (long long e = k; e > 0; e /= 2, base = times(base, base))
            if (e % 2) result = times(result, base);
        return result;
    };
    std::map<long long, long long> repeats;
    for (long long x : counts) repeats[x]++;
    for (auto [x, count] : repeats) total = reduced(total + times(raised(x), count));
    return (are_lost ? total : reduced(times(raised(counts[0]), size) + m - total)) / size;
}
