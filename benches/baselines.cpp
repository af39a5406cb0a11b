// The brute force that a practised contestant would write for each workload of `peers.rs`.
// `baselines NAME SIZE` prints the sum of the table, or the value of the one position.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <unordered_map>
#include <vector>

// Marks the values of one position's options. A new round forgets them without clearing.
struct Options {
    int *round_of;
    int round;

    void add(int value) const { round_of[value] = round; }

    int mex() const {
        int value = 0;
        while (round_of[value] == round) ++value;
        return value;
    }
};

static int rounds[1 << 22];

template <class Rule> long long one_heap(int last, Rule rule) {
    std::vector<int> sg(last + 1);
    for (int n = 0; n <= last; ++n) {
        const Options options{rounds, n + 1};
        rule(n, sg.data(), options);
        sg[n] = options.mex();
    }
    return std::accumulate(sg.begin(), sg.end(), 0LL);
}

static int board[2048 + 1][2048 + 1];

template <class Rule> long long two_heaps(int first, int last, Rule rule) {
    long long total = 0;
    int round = 0;
    for (int a = first; a <= last; ++a) {
        for (int b = first; b <= last; ++b) {
            const Options options{rounds, ++round};
            rule(a, b, options);
            total += board[a][b] = options.mex();
        }
    }
    return total;
}

static int cube[150 + 1][150 + 1][150 + 1];

template <class Rule> long long three_heaps(int last, Rule rule) {
    long long total = 0;
    int round = 0;
    for (int a = 0; a <= last; ++a) {
        for (int b = 0; b <= last; ++b) {
            for (int c = 0; c <= last; ++c) {
                const Options options{rounds, ++round};
                rule(a, b, c, options);
                total += cube[a][b][c] = options.mex();
            }
        }
    }
    return total;
}

static long long no_repeats(int size) {
    std::vector<std::array<int, 10 + 1>> sg(size + 1);
    long long total = 0;
    int round = 0;
    for (int n = 0; n <= size; ++n) {
        for (int last = 0; last <= 10; ++last) {
            const Options options{rounds, ++round};
            for (int k = 1; k <= std::min(n, 5); ++k)
                if (k != last) options.add(sg[n - k][k]);
            total += sg[n][last] = options.mex();
        }
    }
    return total;
}

static long long four_piles(int last) {
    static int sg[50 + 1][50 + 1][50 + 1][50 + 1];
    long long total = 0;
    int round = 0;
    for (int a = 0; a <= last; ++a) {
        for (int b = 0; b <= last; ++b) {
            for (int c = 0; c <= last; ++c) {
                for (int d = 0; d <= last; ++d) {
                    const Options options{rounds, ++round};
                    if (a && b) options.add(sg[a - 1][b - 1][c][d]);
                    if (b && c) options.add(sg[a][b - 1][c - 1][d]);
                    if (c && d) options.add(sg[a][b][c - 1][d - 1]);
                    if (d && a) options.add(sg[a - 1][b][c][d - 1]);
                    total += sg[a][b][c][d] = options.mex();
                }
            }
        }
    }
    return total;
}

// For a state of one word, whose value is below 64.
template <class Rule> int remembered(uint64_t state, Rule rule) {
    static std::unordered_map<uint64_t, int> known;
    if (auto found = known.find(state); found != known.end()) return found->second;
    uint64_t reached = 0;
    rule(state, [&](uint64_t option) { reached |= 1ULL << remembered(option, rule); });
    return known[state] = __builtin_ctzll(~reached);
}

static uint64_t packed(std::array<int, 6> heaps) {
    std::sort(heaps.begin(), heaps.end());
    uint64_t word = 0;
    for (int heap : heaps) word = word << 8 | heap;
    return word;
}

// Each move goes to an earlier diagonal.
static long long knight(int last) {
    long long total = 0;
    int round = 0;
    for (int diagonal = 0; diagonal <= 2 * last; ++diagonal) {
        for (int a = std::max(0, diagonal - last); a <= std::min(diagonal, last); ++a) {
            const Options options{rounds, ++round};
            const int b = diagonal - a;
            for (auto [x, y] : {std::pair{a - 2, b + 1}, {a - 2, b - 1}, {a + 1, b - 2}, {a - 1, b - 2}})
                if (std::min(x, y) >= 0 && std::max(x, y) <= last) options.add(board[x][y]);
            total += board[a][b] = options.mex();
        }
    }
    return total;
}

// Take any k for which allowed(n, k) holds.
template <class Allowed> long long guarded(int last, Allowed allowed) {
    return one_heap(last, [=](int n, const int *sg, Options options) {
        for (int k = 1; k <= n; ++k)
            if (allowed(n, k)) options.add(sg[n - k]);
    });
}

// A board is its row lengths, four bits each, with the poisoned row lowest.
static int chomp(uint64_t rows, int height) {
    static std::unordered_map<uint64_t, int> known;
    if (auto found = known.find(rows); found != known.end()) return found->second;
    bool reached[256] = {};
    for (uint64_t column = 0; column < (rows & 15); ++column) {
        uint64_t bitten = rows;
        for (int row = height - 1; row >= (column == 0); --row) {
            const uint64_t length = rows >> 4 * row & 15;
            if (length <= column) continue;
            bitten -= (length - column) << 4 * row;
            reached[chomp(bitten, height)] = true;
        }
    }
    return known[rows] = std::find(reached, reached + 256, false) - reached;
}

static long long run(const std::string &name, int size) {
    using Table = const int *;
    if (name == "hundred amounts") {
        std::vector<int> amounts;
        for (int i = 1; i <= 100; ++i) amounts.push_back(i * i * i % 9973);
        std::sort(amounts.begin(), amounts.end());
        return one_heap(size, [&](int n, Table sg, Options options) {
            for (int k : amounts) {
                if (k > n) break;
                options.add(sg[n - k]);
            }
        });
    }
    if (name == "squares")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int root = 1; root * root <= n; ++root) options.add(sg[n - root * root]);
        });
    if (name == "up to half")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int left = n - n / 2; left < n; ++left) options.add(sg[left]);
        });
    if (name == "Grundy's game")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int part = 1; part < n - part; ++part) options.add(sg[part] ^ sg[n - part]);
        });
    if (name == "two smaller")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int large = 0; large < n; ++large)
                for (int small = 0; small <= large; ++small) options.add(sg[small] ^ sg[large]);
        });
    if (name == "divisors")
        return one_heap(size, [](int n, Table sg, Options options) {
            if (n > 1) options.add(sg[n - 1]);
            for (int small = 2; small * small <= n; ++small) {
                if (n % small != 0) continue;
                options.add(sg[n - small]);
                options.add(sg[n - n / small]);
            }
        });
    if (name == "coprime") return guarded(size, [](int n, int k) { return std::gcd(n, k) == 1; });
    if (name == "disjoint bits") return guarded(size, [](int n, int k) { return (n & k) == 0; });
    if (name == "residues") return guarded(size, [](int n, int k) { return (k * k + n) % 7 < 3; });
    if (name == "uneven parts")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int k = 1; 3 * k <= n; ++k) options.add(sg[n - 3 * k] ^ sg[n - 2 * k]);
        });
    if (name == "even split")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int count = 2; count <= n; ++count) {
                const int small = n / count, large_ones = n % count;
                const int of_large = large_ones & 1 ? sg[small + 1] : 0;
                options.add(of_large ^ ((count - large_ones) & 1 ? sg[small] : 0));
            }
        });
    if (name == "any digit")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int rest = n; rest > 0; rest /= 10)
                if (rest % 10 != 0) options.add(sg[n - rest % 10]);
        });
    if (name == "drop a digit")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int place = 1; place <= n; place *= 10) options.add(sg[n / place / 10 * place + n % place]);
        });
    if (name == "clear a bit")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int rest = n; rest > 0; rest &= rest - 1) options.add(sg[n ^ (rest & -rest)]);
        });
    if (name == "three steps")
        return one_heap(size, [](int n, Table sg, Options options) {
            if (n == 0) return;
            options.add(sg[n - 1]);
            options.add(sg[n / 2]);
            options.add(sg[n / 3]);
        });
    if (name == "up to the root")
        return one_heap(size, [](int n, Table sg, Options options) {
            for (int k = 1; k * k <= n; ++k) options.add(sg[n - k]);
        });
    if (name == "guarded squares")
        return one_heap(size, [](int n, Table sg, Options options) {
            if (n % 7 == 0) return;
            for (int root = 1; root * root <= n; ++root) options.add(sg[n - root * root]);
        });
    if (name == "guarded half")
        return one_heap(size, [](int n, Table sg, Options options) {
            if (n > 0) options.add(sg[n - 1]);
            if (n % 3 == 0) return;
            for (int left = n - n / 2; left < n; ++left) options.add(sg[left]);
        });
    if (name == "guarded rays")
        return two_heaps(0, size, [](int a, int b, Options options) {
            if (a + b <= 2) return;
            for (int x = 0; x < a; ++x) options.add(board[x][b]);
            for (int y = 0; y < b; ++y) options.add(board[a][y]);
            for (int k = std::min(a, b); k > 0; --k) options.add(board[a - k][b - k]);
        });
    if (name == "Euclid")
        return two_heaps(0, size, [](int a, int b, Options options) {
            if (a == 0 || b == 0) return;
            for (int x = a - b; x >= 0; x -= b) options.add(board[x][b]);
            for (int y = b - a; y >= 0; y -= a) options.add(board[a][y]);
        });
    if (name == "Wythoff")
        return two_heaps(0, size, [](int a, int b, Options options) {
            for (int x = 0; x < a; ++x) options.add(board[x][b]);
            for (int y = 0; y < b; ++y) options.add(board[a][y]);
            for (int k = std::min(a, b); k > 0; --k) options.add(board[a - k][b - k]);
        });
    if (name == "cutting a sheet")
        return two_heaps(2, size, [](int a, int b, Options options) {
            for (int x = 2; 2 * x <= a; ++x) options.add(board[x][b] ^ board[a - x][b]);
            for (int y = 2; 2 * y <= b; ++y) options.add(board[a][y] ^ board[a][b - y]);
        });
    if (name == "knight") return knight(size);
    if (name == "twice the last")
        return two_heaps(0, size, [](int n, int most, Options options) {
            for (int k = std::min(n, most); k > 0; --k) options.add(board[n - k][std::min(2 * k, n - k)]);
        });
    if (name == "three piles")
        return three_heaps(size, [=](int a, int b, int c, Options options) {
            for (int piles = 1; piles < 8; ++piles) {
                const int x = piles & 1, y = piles >> 1 & 1, z = piles >> 2;
                for (int k = std::min({x ? a : size, y ? b : size, z ? c : size}); k > 0; --k)
                    options.add(cube[a - x * k][b - y * k][c - z * k]);
            }
        });
    if (name == "steps in a cube")
        return three_heaps(size, [](int a, int b, int c, Options options) {
            if (a >= 1 && b >= 1) options.add(cube[a - 1][b - 1][c]);
            if (b >= 2 && c >= 1) options.add(cube[a][b - 2][c - 1]);
            if (a >= 3 && c >= 1) options.add(cube[a - 3][b][c - 1]);
            if (c >= 2) options.add(cube[a][b][c - 2]);
        });
    if (name == "four piles") return four_piles(size);
    if (name == "no repeats") return no_repeats(size);
    if (name == "Welter")
        return remembered(uint64_t{31} << (size - 5), [=](uint64_t coins, auto add) {
            for (int i = 0; i < size; ++i)
                if (coins >> i & 1)
                    for (int j = 0; j < i; ++j)
                        if (!(coins >> j & 1)) add(coins ^ 1 << i ^ 1 << j);
        });
    if (name == "near coins")
        return remembered((1 << size) - 1, [=](uint64_t heads, auto add) {
            for (int i = 0; i < size; ++i)
                if (heads >> i & 1)
                    for (int j = std::max(0, i - 4); j <= i; ++j) add(heads ^ (1 << i | 1 << j));
        });
    if (name == "two at once")
        return remembered(packed({size, size, size, size, size, size}), [](uint64_t word, auto add) {
            std::array<int, 6> heaps;
            for (int i = 0; i < 6; ++i) heaps[i] = word >> 8 * i & 255;
            for (int i = 0; i < 6; ++i) {
                for (int j = 0; j <= i; ++j) {
                    auto left = heaps;
                    if (--left[i] >= 0 && --left[j] >= 0) add(packed(left));
                }
            }
        });
    if (name == "Chomp") {
        uint64_t rows = 0;
        for (int row = 0; row < size; ++row) rows = rows << 4 | size;
        return chomp(rows, size);
    }
    std::fprintf(stderr, "unknown workload %s\n", name.c_str());
    std::exit(2);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    std::printf("%lld\n", run(arguments[1], std::atoi(arguments[2])));
}
