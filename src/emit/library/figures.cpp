using Arc = std::tuple<long long, long long>;

// Its vertices, its arcs and whether it is directed. Both ascend, and an undirected edge is two arcs.
using Graph = std::tuple<List, std::vector<Arc>, bool>;

Graph graph_with(bool is_directed, const std::vector<List>& edges, List vertices = {}) {
    std::vector<Arc> arcs;
    for (const List& edge : edges) {
        vertices.insert(vertices.end(), edge.begin(), edge.end());
        arcs.emplace_back(edge[0], edge[1]);
        if (!is_directed) arcs.emplace_back(edge[1], edge[0]);
    }
    return {as_set(vertices), as_set(arcs), is_directed};
}

std::vector<List> edges_of(const Graph& graph) {
    std::vector<List> edges;
    for (auto [from, to] : std::get<1>(graph))
        if (std::get<2>(graph) || from <= to) edges.push_back({from, to});
    return edges;
}

bool has_edge(const Graph& graph, const List& edge) {
    return is_among({edge[0], edge[1]}, std::get<1>(graph));
}

List neighbours_of(const Graph& graph, long long vertex) {
    List found;
    const auto& arcs = std::get<1>(graph);
    auto arc = std::lower_bound(arcs.begin(), arcs.end(), Arc(vertex, LLONG_MIN));
    for (; arc != arcs.end() && std::get<0>(*arc) == vertex; ++arc) found.push_back(std::get<1>(*arc));
    return found;
}

List reached_from(const Graph& graph, long long start) {
    if (!is_among(start, std::get<0>(graph))) return {};
    std::set<long long> seen{start};
    for (List waiting{start}; !waiting.empty();) {
        long long vertex = waiting.back();
        waiting.pop_back();
        for (long long next : neighbours_of(graph, vertex))
            if (seen.insert(next).second) waiting.push_back(next);
    }
    return List(seen.begin(), seen.end());
}

std::vector<Graph> components_of(const Graph& graph) {
    const auto& [vertices, arcs, is_directed] = graph;
    Graph both_ways = is_directed ? graph_with(false, edges_of(graph), vertices) : graph;
    std::unordered_map<long long, int> part_of;
    std::vector<Graph> parts;
    for (long long vertex : vertices) {
        if (part_of.count(vertex)) continue;
        List part = reached_from(both_ways, vertex);
        for (long long member : part) part_of[member] = parts.size();
        parts.push_back({part, {}, is_directed});
    }
    for (const Arc& arc : arcs) std::get<1>(parts[part_of[std::get<0>(arc)]]).push_back(arc);
    return parts;
}

template <class T>
std::vector<T> without_members(const std::vector<T>& xs, std::vector<T> gone) {
    std::sort(gone.begin(), gone.end());
    std::vector<T> kept;
    for (const T& x : xs)
        if (!is_among(x, gone)) kept.push_back(x);
    return kept;
}

Graph without_vertices(const Graph& graph, const List& gone) {
    List kept = without_members(std::get<0>(graph), gone);
    std::vector<Arc> arcs;
    for (auto [from, to] : std::get<1>(graph))
        if (is_among(from, kept) && is_among(to, kept)) arcs.emplace_back(from, to);
    return {kept, arcs, std::get<2>(graph)};
}

Graph without_edges(const Graph& graph, const std::vector<List>& gone) {
    const auto& [vertices, arcs, is_directed] = graph;
    return {vertices, without_members(arcs, std::get<1>(graph_with(is_directed, gone))), is_directed};
}

Graph with_vertices(const Graph& graph, const List& more) {
    return graph_with(std::get<2>(graph), edges_of(graph), joined(std::get<0>(graph), more));
}

Graph with_edges(const Graph& graph, const std::vector<List>& more) {
    return graph_with(std::get<2>(graph), joined(edges_of(graph), more), std::get<0>(graph));
}

Graph with_graph(const Graph& graph, const Graph& other) {
    return with_vertices(with_edges(graph, edges_of(other)), std::get<0>(other));
}

// Its free cells, ascending, and its height and width.
using Board = std::tuple<std::vector<List>, long long, long long>;

Board full_board(long long height, long long width) {
    std::vector<List> cells;
    for (long long at = 0; at < height * width; at++) cells.push_back({at / width, at % width});
    return {cells, height, width};
}

std::vector<List> rows_drawn(const std::string& text) {
    std::vector<List> rows(1);
    for (char c : text) {
        if (c > ' ' && c != '/') rows.back().push_back(c);
        else if (!rows.back().empty()) rows.emplace_back();
    }
    if (rows.back().empty()) rows.pop_back();
    return rows;
}
std::vector<List> rows_drawn(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text += line + '/';
    return rows_drawn(text);
}

Board board_of(const std::vector<List>& rows, char mark = '.') {
    std::vector<List> cells;
    for (long long row = 0; row < len(rows); row++)
        for (long long column = 0; column < len(rows[row]); column++)
            if (rows[row][column] == mark) cells.push_back({row, column});
    return {cells, len(rows), rows.empty() ? 0 : len(rows[0])};
}

Board without_cells(const Board& board, const std::vector<List>& gone) {
    return {without_members(std::get<0>(board), gone), std::get<1>(board), std::get<2>(board)};
}

Board with_cells(const Board& board, const std::vector<List>& more) {
    return {as_set(joined(std::get<0>(board), more)), std::get<1>(board), std::get<2>(board)};
}

Board other_cells(const Board& board) {
    return without_cells(full_board(std::get<1>(board), std::get<2>(board)), std::get<0>(board));
}

std::vector<List> cells_beside(const Board& board, const List& cell) {
    std::vector<List> found;
    long long row = cell[0], column = cell[1];
    if (!is_among(cell, std::get<0>(board))) return found;
    for (List next : {List{row - 1, column}, {row, column - 1}, {row, column + 1}, {row + 1, column}})
        if (is_among(next, std::get<0>(board))) found.push_back(next);
    return found;
}

std::vector<std::vector<List>> pairs_of_cells(const Board& board) {
    std::vector<std::vector<List>> found;
    for (const List& cell : std::get<0>(board))
        for (const List& next : cells_beside(board, cell))
            if (cell < next) found.push_back({cell, next});
    return found;
}

// The cells are numbered row by row.
Graph graph_of(const Board& board) {
    auto number = [&](const List& cell) { return cell[0] * std::get<2>(board) + cell[1]; };
    List vertices;
    std::vector<List> edges;
    for (const List& cell : std::get<0>(board)) vertices.push_back(number(cell));
    for (const auto& pair : pairs_of_cells(board)) edges.push_back({number(pair[0]), number(pair[1])});
    return graph_with(false, edges, vertices);
}

std::vector<Board> regions_of(const Board& board) {
    std::vector<Board> regions;
    long long width = std::get<2>(board);
    for (const Graph& part : components_of(graph_of(board))) {
        std::vector<List> cells;
        for (long long at : std::get<0>(part)) cells.push_back({at / width, at % width});
        regions.push_back({cells, std::get<1>(board), width});
    }
    return regions;
}

std::vector<List> cells_reached(const Board& board, const List& cell) {
    for (const Board& region : regions_of(board))
        if (is_among(cell, std::get<0>(region))) return std::get<0>(region);
    return {};
}

// Every set of free cells that a piece covers, turned and flipped.
std::vector<std::vector<List>> placings_of(const Board& board, const std::vector<List>& drawing) {
    std::vector<List> piece = std::get<0>(board_of(drawing, '#'));
    std::vector<std::vector<List>> found;
    for (int way = 0; way < 8; way++) {
        for (List& cell : piece) cell = way % 2 ? List{cell[1], cell[0]} : List{-cell[0], cell[1]};
        std::sort(piece.begin(), piece.end());
        for (const List& first : std::get<0>(board)) {
            std::vector<List> cells;
            for (const List& cell : piece) {
                List placed{first[0] + cell[0] - piece[0][0], first[1] + cell[1] - piece[0][1]};
                if (!is_among(placed, std::get<0>(board))) break;
                cells.push_back(placed);
            }
            if (cells.size() == piece.size()) found.push_back(cells);
        }
    }
    return as_set(found);
}
