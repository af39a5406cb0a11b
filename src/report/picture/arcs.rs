//! Lays out a graph that is nearly a chain, as a heap's is: the positions in a row, with winning
//! moves arching over it and the others under it.

use super::network::{BOX_HEIGHT, Edge, HEAD_LENGTH, Layout, Network, Route, port};
use super::svg::at;
use crate::base::arrange::Arrange;

const GAP: f64 = 16.0;

pub fn lay_out(network: &Network, depths: &[usize]) -> Layout {
    let mut order: Vec<usize> = (0..network.nodes.len()).collect();
    order.arrange_by_key(|&node| depths[node]);
    let (mut xs, mut width) = (vec![0.0; order.len()], -GAP);
    for node in order {
        let own = network.nodes[node].width();
        xs[node] = width + GAP + own / 2.0;
        width += GAP + own;
    }
    let feet = feet(network, &xs);
    let rise = |[from, to]: [f64; 2]| HEAD_LENGTH + 14.0 + 2.2 * (to - from).abs().powf(0.66);
    let [above, below] = [true, false].map(|side| {
        let arcs = network.edges.iter().zip(&feet);
        let arcs = arcs.filter(|(edge, _)| network.is_winning(**edge) == side);
        // A cubic curve reaches three quarters of the way to its control points.
        arcs.map(|(_, &feet)| 0.75 * rise(feet) + HEAD_LENGTH / 4.0).fold(0.0, f64::max)
    });
    let middle = above + BOX_HEIGHT / 2.0;
    let route = |(&edge, &[from, to]): (&Edge, &[f64; 2])| {
        let outwards = if network.is_winning(edge) { -1.0 } else { 1.0 };
        let point = |x: f64, out: f64| at(x, middle + outwards * (BOX_HEIGHT / 2.0 + out));
        let (top, end) = (rise([from, to]), point(to, HEAD_LENGTH));
        let steps = format!("M{}C{} {} {end}", point(from, 0.0), point(from, top), point(to, top));
        Route { steps, end, heading: at(0.0, -outwards) }
    };
    Layout {
        routes: network.edges.iter().zip(&feet).map(route).collect(),
        centres: xs.iter().map(|&x| at(x, middle)).collect(),
        size: at(width, above + BOX_HEIGHT + below),
    }
}

/// Where each arc starts and ends. On each side of a box they are ordered so that they nest.
fn feet(network: &Network, xs: &[f64]) -> Vec<[f64; 2]> {
    let mut sides = vec![[Vec::new(), Vec::new()]; xs.len()];
    for (index, &edge) in network.edges.iter().enumerate() {
        for (end, (here, there)) in
            [(edge.from, edge.to), (edge.to, edge.from)].into_iter().enumerate()
        {
            let reach = xs[there] - xs[here];
            let side = &mut sides[here][usize::from(network.is_winning(edge))];
            side.push((reach, index, end));
        }
    }
    let mut feet = vec![[0.0; 2]; network.edges.len()];
    for (node, both) in sides.iter_mut().enumerate() {
        for side in both {
            let key = |&(reach, index, _): &(f64, usize, usize)| {
                // The two arcs of a move and its reverse are equally long.
                let twin = if reach > 0.0 { -(index as i64) } else { index as i64 };
                (reach > 0.0, -reach as i64, twin)
            };
            side.arrange_by_key(key);
            let width = network.nodes[node].width();
            for (rank, &(_, index, end)) in side.iter().enumerate() {
                feet[index][end] = xs[node] + port(rank, side.len(), width);
            }
        }
    }
    feet
}
