def is_among(x, ascending):
    at = bisect_right(ascending, x)
    return at > 0 and ascending[at - 1] == x


# A graph is its vertices, its arcs and whether it is directed. Both ascend, and an undirected edge
# is two arcs.
def graph_with(is_directed, edges, vertices=()):
    arcs = edges if is_directed else edges + [edge[::-1] for edge in edges]
    return [sorted({*vertices, *(end for edge in edges for end in edge)}), as_set(arcs), is_directed]


def edges_of(graph):
    return [arc for arc in graph[1] if graph[2] or arc[0] <= arc[1]]


def has_edge(graph, edge):
    return is_among(edge, graph[1])


def neighbours_of(graph, vertex):
    arcs = graph[1]
    return [arc[1] for arc in arcs[bisect_right(arcs, [vertex]) : bisect_right(arcs, [vertex + 1])]]


def reached_from(graph, start):
    found = [start] if is_among(start, graph[0]) else []
    seen = set(found)
    for vertex in found:
        new = [other for other in neighbours_of(graph, vertex) if other not in seen]
        found += new
        seen.update(new)
    return sorted(found)


def components_of(graph):
    vertices, arcs, is_directed = graph
    both_ways, part_of, parts = graph_with(False, arcs, vertices) if is_directed else graph, {}, []
    for vertex in vertices:
        if vertex not in part_of:
            parts.append([reached_from(both_ways, vertex), [], is_directed])
            part_of.update(dict.fromkeys(parts[-1][0], parts[-1]))
    for arc in arcs:
        part_of[arc[0]][1].append(arc)
    return parts


def without_members(xs, gone):
    gone = sorted(gone)
    return [x for x in xs if not is_among(x, gone)]


def without_vertices(graph, gone):
    gone = set(gone)
    return [without_members(graph[0], gone), [arc for arc in graph[1] if gone.isdisjoint(arc)], graph[2]]


def without_edges(graph, gone):
    return [graph[0], without_members(graph[1], graph_with(graph[2], gone)[1]), graph[2]]


def with_vertices(graph, more):
    return graph_with(graph[2], graph[1], graph[0] + more)


def with_edges(graph, more):
    return graph_with(graph[2], graph[1] + more, graph[0])


def with_graph(graph, other):
    return graph_with(graph[2], graph[1] + other[1], graph[0] + other[0])


# A board is its free cells, ascending, and its height and width.
def full_board(height, width):
    return [[[row, column] for row in range(height) for column in range(width)], height, width]


def rows_drawn(lines):
    text = lines if isinstance(lines, str) else "/".join(lines)
    return [[ord(c) for c in row] for row in text.replace("/", " ").split()]


def board_of(rows, mark="."):
    cells = [[r, c] for r, row in enumerate(rows) for c, code in enumerate(row) if code == ord(mark)]
    return [cells, len(rows), len(rows[0]) if rows else 0]


def without_cells(board, gone):
    return [without_members(board[0], gone), *board[1:]]


def with_cells(board, more):
    return [as_set(board[0] + more), *board[1:]]


def other_cells(board):
    return without_cells(full_board(*board[1:]), board[0])


def cells_beside(board, cell):
    row, column = cell
    around = [[row - 1, column], [row, column - 1], [row, column + 1], [row + 1, column]]
    return [other for other in around if is_among(cell, board[0]) and is_among(other, board[0])]


def pairs_of_cells(board):
    return [[cell, other] for cell in board[0] for other in cells_beside(board, cell) if cell < other]


# The cells are numbered row by row.
def graph_of(board):
    def numbers(cells):
        return [row * board[2] + column for row, column in cells]

    return graph_with(False, [numbers(pair) for pair in pairs_of_cells(board)], numbers(board[0]))


def regions_of(board):
    parts = components_of(graph_of(board))
    return [[[list(divmod(at, board[2])) for at in part[0]], *board[1:]] for part in parts]


def cells_reached(board, cell):
    return next((region[0] for region in regions_of(board) if is_among(cell, region[0])), [])


# Every set of free cells that a piece covers, turned and flipped.
def placings_of(board, drawing):
    piece, found = board_of(drawing, "#")[0], []
    for way in range(8):
        piece = sorted([c, r] if way % 2 else [-r, c] for r, c in piece)
        for row, column in board[0]:
            cells = [[row + r - piece[0][0], column + c - piece[0][1]] for r, c in piece]
            if all(is_among(cell, board[0]) for cell in cells):
                found.append(cells)
    return as_set(found)
