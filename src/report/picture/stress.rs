//! Places the vertices of a graph so that their distances are near those along its edges, by
//! stress majorisation (Gansner, Koren and North, 2004).

use std::collections::VecDeque;
use std::f64::consts::TAU;

use super::svg::{Point, at};

const ROUNDS: usize = 120;

/// An edge is about 1 long, and the least coordinates are 0. Edges join indices below `count`.
pub fn lay_out(count: usize, edges: &[[usize; 2]]) -> Vec<Point> {
    let distances = distances(count, edges);
    // The result depends on the start, so there are several: rings, wound by different steps.
    let tries = (4000 / (count * count).max(1)).clamp(2, 12);
    let layouts = (0..tries).map(|attempt| {
        let turn = if attempt == 0 { TAU / count as f64 } else { 2.4 * attempt as f64 };
        let on_ring = |index: usize| {
            let (sine, cosine) = (turn * index as f64).sin_cos();
            let radius = 2.0 + (attempt * index % 7) as f64 / 7.0;
            at(radius * sine, -radius * cosine)
        };
        off_edges(relax((0..count).map(on_ring).collect(), &distances), edges)
    });
    let scored = layouts.map(|points| (flaws(&points, &distances, edges), points));
    let points = scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec::new(), |best| level(best.1));
    let least = points
        .iter()
        .fold(at(f64::MAX, f64::MAX), |least, p| at(least.x.min(p.x), least.y.min(p.y)));
    points.iter().map(|point| at(point.x - least.x, point.y - least.y)).collect()
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a.x - b.x).hypot(a.y - b.y)
}

/// Vertices with no path between them are kept a little further apart than their parts are wide.
fn distances(count: usize, edges: &[[usize; 2]]) -> Vec<Vec<f64>> {
    let mut near = vec![Vec::new(); count];
    for &[a, b] in edges {
        near[a].push(b);
        near[b].push(a);
    }
    let from = |source: usize| {
        let (mut found, mut waiting) = (vec![f64::NAN; count], VecDeque::from([(source, 0.0)]));
        while let Some((vertex, steps)) = waiting.pop_front() {
            if found[vertex].is_nan() {
                found[vertex] = steps;
                waiting.extend(near[vertex].iter().map(|&next| (next, steps + 1.0)));
            }
        }
        found
    };
    let mut all: Vec<Vec<f64>> = (0..count).map(from).collect();
    let apart = all.iter().flatten().fold(1.0, |most: f64, &steps| most.max(steps)) / 2.0 + 1.5;
    all.iter_mut().flatten().filter(|steps| steps.is_nan()).for_each(|steps| *steps = apart);
    all
}

fn relax(mut points: Vec<Point>, distances: &[Vec<f64>]) -> Vec<Point> {
    for one in (0..points.len()).cycle().take(ROUNDS * points.len()) {
        let (here, mut sum, mut weights) = (points[one], at(0.0, 0.0), 0.0);
        for (&there, &wanted) in
            points.iter().zip(&distances[one]).filter(|(_, wanted)| **wanted > 0.0)
        {
            let (weight, stretch) = (wanted.powi(-2), wanted / distance(here, there).max(1e-9));
            sum.x += weight * (there.x + stretch * (here.x - there.x));
            sum.y += weight * (there.y + stretch * (here.y - there.y));
            weights += weight;
        }
        if weights > 0.0 {
            points[one] = at(sum.x / weights, sum.y / weights);
        }
    }
    points
}

/// Moves vertices aside from edges that would seem to end at them.
fn off_edges(mut points: Vec<Point>, edges: &[[usize; 2]]) -> Vec<Point> {
    const CLEARANCE: f64 = 0.25;
    for one in (0..points.len()).cycle().take(12 * points.len()) {
        for &[from, to] in edges.iter().filter(|ends| !ends.contains(&one)) {
            let (start, length) = (points[from], distance(points[from], points[to]).max(1e-9));
            let way = at((points[to].x - start.x) / length, (points[to].y - start.y) / length);
            let (x, y) = (points[one].x - start.x, points[one].y - start.y);
            let (along, aside) = (x * way.x + y * way.y, y * way.x - x * way.y);
            if (0.0..length).contains(&along) && aside.abs() < CLEARANCE {
                let push = (CLEARANCE.copysign(aside) - aside) / 2.0;
                points[one] = at(points[one].x - push * way.y, points[one].y + push * way.x);
            }
        }
    }
    points
}

/// The stress, and more for each edge that passes through a vertex.
fn flaws(points: &[Point], distances: &[Vec<f64>], edges: &[[usize; 2]]) -> f64 {
    let mut flaws = 0.0;
    for (&here, wanted) in points.iter().zip(distances) {
        let others = points.iter().zip(wanted).filter(|(_, wanted)| **wanted > 0.0);
        flaws += others
            .map(|(&there, wanted)| (distance(here, there) / wanted - 1.0).powi(2))
            .sum::<f64>();
        let is_crossed = |&&[a, b]: &&[usize; 2]| {
            let [to_a, to_b] = [a, b].map(|end| distance(here, points[end]));
            to_a * to_b > 0.0 && to_a + to_b < 1.02 * distance(points[a], points[b])
        };
        flaws += edges.iter().filter(is_crossed).count() as f64;
    }
    flaws
}

/// Turned so that its longest extent lies across.
fn level(points: Vec<Point>) -> Vec<Point> {
    let mean =
        |of: &dyn Fn(&Point) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(&|p| p.x), mean(&|p| p.y));
    let (across, slant) =
        (mean(&|p| (p.x - x).powi(2) - (p.y - y).powi(2)), mean(&|p| (p.x - x) * (p.y - y)));
    // A round drawing has no longest extent, and stays as it is.
    let angle = if across.hypot(slant) < 1e-2 { 0.0 } else { (2.0 * slant).atan2(across) / 2.0 };
    let (sine, cosine) = angle.sin_cos();
    points.iter().map(|p| at(p.x * cosine + p.y * sine, p.y * cosine - p.x * sine)).collect()
}
