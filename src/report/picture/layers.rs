//! Lays out a graph in layers, with play running down the page (Sugiyama's method).
//!
//! The layers are chosen here, and a move that crosses one gets a waypoint in it. The layout crate
//! then orders and spaces each layer; left to itself, it would not say where its waypoints went.

use std::collections::BTreeSet;

use rust_sugiyama::configure::{Config, RankingType};

use super::network::{BOX_HEIGHT, Edge, HEAD_LENGTH, Layout, Network, Route, port};
use super::svg::{Point, at};
use crate::base::arrange::Arrange;

const MOST_WAYPOINTS: usize = 4000;
/// Swapping neighbours removes a few more crossings, but its time grows fast.
const MOST_POLISHED: usize = 500;
const SPACING: f64 = 9.0;
/// The room beside a box for a move from it to itself.
const LOOP_WIDTH: f64 = 26.0;

/// Each node's layer: the length of the longest way to it, leaving out the moves that close cycles.
pub fn depths(network: &Network) -> Vec<usize> {
    let count = network.nodes.len();
    let mut successors = vec![Vec::new(); count];
    network.edges.iter().for_each(|edge| successors[edge.from].push(edge.to));
    let (mut seen, mut finished) = (vec![false; count], Vec::new());
    for root in 0..count {
        let mut stack = Vec::new();
        if !std::mem::replace(&mut seen[root], true) {
            stack.push((root, successors[root].iter()));
        }
        while let Some((node, rest)) = stack.last_mut() {
            match rest.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
                Some(&next) => stack.push((next, successors[next].iter())),
                None => {
                    finished.push(*node);
                    stack.pop();
                }
            }
        }
    }
    // In this order only a move that closes a cycle leads to a node that is settled. Taking such a
    // move backwards keeps its two ends in different layers.
    let (mut depths, mut settled) = (vec![0; count], vec![false; count]);
    for &node in finished.iter().rev() {
        let behind = successors[node].iter().filter(|&&next| settled[next]);
        depths[node] = behind.map(|&next| depths[next] + 1).fold(depths[node], usize::max);
        settled[node] = true;
        for &next in successors[node].iter().filter(|&&next| !settled[next]) {
            depths[next] = depths[next].max(depths[node] + 1);
        }
    }
    depths
}

/// `None` if it would take too many waypoints.
pub fn lay_out(network: &Network, depths: &[usize]) -> Option<Layout> {
    let mut depths = depths.to_vec();
    let chains: Vec<Vec<usize>> =
        network.edges.iter().map(|&edge| add_waypoints(edge, &mut depths)).collect();
    if depths.len() > network.nodes.len() + MOST_WAYPOINTS {
        return None;
    }
    let mut widths: Vec<f64> = network.nodes.iter().map(|node| node.width() + SPACING).collect();
    widths.resize(depths.len(), 0.0);
    for edge in network.edges.iter().filter(|edge| edge.from == edge.to) {
        widths[edge.from] += 2.0 * LOOP_WIDTH;
    }
    let xs = spread(&chains, &depths, &widths);
    let width = xs.iter().zip(&widths).map(|(x, width)| x + width / 2.0).fold(0.0, f64::max);
    // Wide pictures need taller gaps, or their lines would run almost level.
    let pitch = BOX_HEIGHT + (width / 16.0).clamp(44.0, 140.0);
    let mut centres: Vec<Point> = xs
        .iter()
        .zip(&depths)
        .map(|(&x, &depth)| at(x, (depth as f64) * pitch + BOX_HEIGHT / 2.0))
        .collect();
    let ports = ports(network, &chains, &centres);
    let routes = chains.iter().zip(ports).map(|(chain, ports)| match chain[..] {
        [only] => back_to_itself(centres[only], network.nodes[only].width()),
        _ => route(chain.iter().map(|&stop| centres[stop]).collect(), ports),
    });
    let routes = routes.collect();
    centres.truncate(network.nodes.len());
    let height = centres.iter().map(|centre| centre.y + BOX_HEIGHT / 2.0).fold(0.0, f64::max);
    Some(Layout { centres, routes, size: at(width, height) })
}

/// The stops of a move, one in each layer that it touches. Waypoints are numbered after the nodes.
fn add_waypoints(Edge { from, to }: Edge, depths: &mut Vec<usize>) -> Vec<usize> {
    let (start, end, first) = (depths[from], depths[to], depths.len());
    if start < end {
        depths.extend(start + 1..end);
    } else {
        depths.extend((end + 1..start).rev());
    }
    std::iter::once(from).chain(first..depths.len()).chain((from != to).then_some(to)).collect()
}

/// How far across each stop is, with the leftmost edge at 0.
fn spread(chains: &[Vec<usize>], depths: &[usize], widths: &[f64]) -> Vec<f64> {
    let downwards = |a: usize, b: usize| if depths[a] < depths[b] { (a, b) } else { (b, a) };
    let steps =
        chains.iter().flat_map(|chain| chain.windows(2)).map(|step| downwards(step[0], step[1]));
    // A hidden stop above the first layer makes the graph connected.
    let top = depths.len();
    let from_top = (0..top).filter(|&stop| depths[stop] == 0).map(|stop| (top, stop));
    let links: BTreeSet<_> = steps.chain(from_top).map(|(a, b)| (a as u32, b as u32)).collect();
    let stops: Vec<_> = (0..).zip(widths.iter().chain([&0.0]).map(|&width| (width, 1.0))).collect();
    let config = Config {
        vertex_spacing: SPACING,
        ranking_type: RankingType::Up,
        transpose: stops.len() <= MOST_POLISHED,
        ..Config::default()
    };
    let parts = rust_sugiyama::from_vertices_and_edges(&stops, &Vec::from_iter(links), &config);
    let mut xs = vec![0.0; stops.len()];
    parts.iter().flat_map(|(places, ..)| places).for_each(|&(stop, (x, _))| xs[stop] = x);
    xs.truncate(top);
    tighten(&mut xs, depths, widths);
    let left = xs.iter().zip(widths).map(|(x, width)| x - width / 2.0).fold(f64::MAX, f64::min);
    xs.iter().map(|x| x - left).collect()
}

/// The crate gives a waypoint the room of the widest box in line with it, which spreads a picture
/// thin. This shrinks it to about its fullest layer, and then parts the stops that overlap.
fn tighten(xs: &mut [f64], depths: &[usize], widths: &[f64]) {
    let room = |stop: usize| widths[stop] + SPACING;
    let mut order: Vec<usize> = (0..xs.len()).collect();
    order.arrange_by(|&a, &b| depths[a].cmp(&depths[b]).then(xs[a].total_cmp(&xs[b])));
    let layers = || order.chunk_by(|&a, &b| depths[a] == depths[b]);
    let needed = |layer: &[usize]| layer.iter().map(|&stop| room(stop)).sum::<f64>();
    let fullest = layers().map(needed).fold(0.0, f64::max);
    let shrink = (1.4 * fullest / xs.iter().copied().fold(1.0, f64::max)).min(1.0);
    for layer in layers() {
        // Packed side by side, each stop wants some shift. Neighbours that would collide form a
        // group, which takes their mean shift. A group is its total shift and its size.
        let (mut groups, mut used) = (Vec::<(f64, usize)>::new(), 0.0);
        for &stop in layer {
            let packed = used + room(stop) / 2.0;
            let mut group = (shrink * xs[stop] - packed, 1);
            while let Some(last) = groups.pop_if(|last| mean(*last) > mean(group)) {
                group = (group.0 + last.0, group.1 + last.1);
            }
            groups.push(group);
            (xs[stop], used) = (packed, used + room(stop));
        }
        let shifts = groups.iter().flat_map(|&group| std::iter::repeat_n(mean(group), group.1));
        layer.iter().zip(shifts).for_each(|(&stop, shift)| xs[stop] += shift);
    }
}

fn mean((total, count): (f64, usize)) -> f64 {
    total / count as f64
}

/// For each move, how far from the middles of its two boxes it leaves and arrives.
fn ports(network: &Network, chains: &[Vec<usize>], centres: &[Point]) -> Vec<[f64; 2]> {
    let mut sides = vec![[Vec::new(), Vec::new()]; network.nodes.len()];
    for (index, chain) in chains.iter().enumerate().filter(|(_, chain)| chain.len() > 1) {
        let last = chain.len() - 1;
        for (end, (here, next)) in [(0, 1), (last, last - 1)].into_iter().enumerate() {
            let (node, towards) = (chain[here], centres[chain[next]]);
            sides[node][usize::from(towards.y > centres[node].y)].push((towards.x, index, end));
        }
    }
    let mut ports = vec![[0.0; 2]; chains.len()];
    for (node, both) in network.nodes.iter().zip(&mut sides) {
        for side in both {
            side.arrange_by(|a, b| a.0.total_cmp(&b.0));
            for (rank, &(_, index, end)) in side.iter().enumerate() {
                ports[index][end] = port(rank, side.len(), node.width());
            }
        }
    }
    ports
}

/// Curves between the layers and runs straight through them, so that it touches no other box.
fn route(mut stops: Vec<Point>, [leaving, arriving]: [f64; 2]) -> Route {
    let last = stops.len() - 1;
    stops[0].x += leaving;
    stops[last].x += arriving;
    let way = (stops[1].y - stops[0].y).signum();
    let mut end = at(stops[0].x, stops[0].y + way * BOX_HEIGHT / 2.0);
    let mut steps = format!("M{end}");
    for (index, stop) in stops.iter().enumerate().skip(1) {
        let short = BOX_HEIGHT / 2.0 + if index == last { HEAD_LENGTH } else { 0.0 };
        let entry = at(stop.x, stop.y - way * short);
        let middle = end.y.midpoint(entry.y);
        steps += &format!("C{} {} {entry}", at(end.x, middle), at(entry.x, middle));
        end = entry;
        if index < last {
            end.y += way * BOX_HEIGHT;
            steps += &format!("L{end}");
        }
    }
    Route { steps, end, heading: at(0.0, way) }
}

fn back_to_itself(centre: Point, box_width: f64) -> Route {
    let point = |out: f64, down: f64| at(centre.x + box_width / 2.0 + out, centre.y + down);
    let (reach, end) = (LOOP_WIDTH + 4.0, point(HEAD_LENGTH, 8.0));
    let steps = format!("M{}C{} {} {end}", point(0.0, -8.0), point(reach, -8.0), point(reach, 8.0));
    Route { steps, end, heading: at(-1.0, 0.0) }
}

#[cfg(test)]
mod tests {
    use crate::base::answer::Outcome;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::network::Node;
    use super::*;

    fn network(count: usize, pairs: BTreeSet<(usize, usize)>) -> Network {
        let node = |index: usize| Node {
            name: "x".repeat(1 + index * 7 % 11),
            detail: String::new(),
            outcome: Outcome::Win,
            is_cut_off: false,
        };
        let edges = pairs.into_iter().map(|(from, to)| Edge { from, to }).collect();
        Network { nodes: (0..count).map(node).collect(), edges }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 300,
            rng_seed: RngSeed::Fixed(1939),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn boxes_never_overlap(pairs in prop::collection::btree_set((0..14usize, 0..14usize), 0..36)) {
            let network = network(14, pairs);
            let centres = lay_out(&network, &depths(&network)).unwrap().centres;
            for (a, b) in (0..14).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let needed = network.nodes[a].width().midpoint(network.nodes[b].width());
                let (apart, is_level) = ((centres[a].x - centres[b].x).abs(), centres[a].y == centres[b].y);
                prop_assert!(!is_level || apart >= needed, "{a} and {b} are {apart} apart");
            }
        }
    }
}
