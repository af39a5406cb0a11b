//! Values against one coordinate. A few states get a marker each. Many are counted into small
//! cells, which are darker where more fall.

use std::collections::HashSet;

use super::frame::{self, Area, FOOTER, HEADER, Key, MARGIN};
use super::palette::{self, BAND, DRAWN, GRID, INK, LOSING, WINNING};
use super::raster::Raster;
use super::scale::{Scale, Tick, grouped};
use super::svg::{Picture, Point, Svg, at, fill, stroke};
use super::{Heading, Heights, Mark, OUTCOMES, measure_name};
use crate::base::answer::Outcome;
use crate::base::table::Measure;
use crate::engine::period::Period;
use crate::exact::table::{Axis, Table};
use crate::report::{repetition, words};

const WIDTH: f64 = 762.0;
/// Between the outermost states and the axes.
const PADDING: f64 = 6.0;
const MOST_MARKERS: usize = 2500;
const CELL: f64 = 1.5;

struct Scatter<'a> {
    table: &'a Table,
    area: Area,
    x: Scale,
    y: Scale,
    /// Where infinite values go.
    top_row: f64,
}

/// The table's other axes have one value each.
pub fn draw(table: &Table, axis: &Axis, heading: &Heading, period: Option<&Period>) -> Picture {
    let measure = table.measure;
    let heights = Heights::of(table.entries().filter_map(|entry| Mark::of(&entry)));
    let rows = (heights.highest - heights.lowest) as f64 + 1.0 + f64::from(heights.has_infinite);
    let height = (rows * 30.0).clamp(180.0, 360.0);
    let headroom = if heights.has_infinite { (height / rows).max(28.0) } else { 0.0 };
    let y = Scale {
        first: heights.lowest.into(),
        last: heights.highest.into(),
        start: HEADER + height - PADDING,
        end: HEADER + PADDING + headroom,
    };
    let top_row = y.end - headroom / 2.0;
    let mut y_ticks = y.ticks(22.0, |level| match measure {
        Measure::Outcome => words::letter(OUTCOMES[level as usize]).to_owned(),
        _ => grouped(level),
    });
    y_ticks.extend(heights.has_infinite.then(|| Tick { place: top_row, label: "∞".to_owned() }));
    let area = Area::beside(&y_ticks, WIDTH, height);
    let x = Scale::along(axis, area.left + PADDING, area.right() - PADDING);
    let x_ticks = x.coordinate_ticks(axis);
    let scatter = Scatter { table, area, x, y, top_row };

    let (mut svg, mut legend) = (Svg::default(), scatter.legend());
    legend.extend(period.and_then(|found| scatter.shade(&mut svg, found, &axis.name)));
    let grid = y_ticks.iter().map(|tick| format!("M{}h{WIDTH}", at(area.left, tick.place)));
    svg.path(&grid.collect::<String>(), &stroke(GRID, 1.0));
    if scatter.is_crowded() {
        scatter.draw_cells(&mut svg, measure)
    } else {
        scatter.draw_markers(&mut svg)
    }
    let is_heap = table.axes().len() == 1 && axis.name == "n";
    area.draw_x_axis(&mut svg, if is_heap { "heap size n" } else { &axis.name }, &x_ticks);
    area.draw_y_axis(&mut svg, measure_name(measure), &y_ticks);
    let least_width = area.right() + MARGIN.max(frame::widest(&x_ticks) / 2.0 + 4.0);
    let width = frame::header(&mut svg, heading, legend, least_width);
    svg.finish(width, area.bottom() + FOOTER, &heading.title)
}

impl Scatter<'_> {
    fn is_crowded(&self) -> bool {
        self.table.entries().len() > MOST_MARKERS
    }

    fn points(&self) -> impl Iterator<Item = (Point, Mark)> {
        (self.x.first..).zip(self.table.entries()).filter_map(|(coordinate, entry)| {
            let mark = Mark::of(&entry)?;
            let y = mark.height.map_or(self.top_row, |height| self.y.place(height.into()));
            Some((at(self.x.place(coordinate), y), mark))
        })
    }

    fn legend(&self) -> Vec<Key> {
        let occurs = |outcome| self.table.entries().any(|entry| entry.outcome() == Some(outcome));
        let key = |outcome| {
            let (colour, label) = match outcome {
                Outcome::Loss => (LOSING, "losing (P)"),
                Outcome::Win if self.is_crowded() => (WINNING, "winning (N), darker where denser"),
                Outcome::Win => (WINNING, "winning (N)"),
                Outcome::Draw => (DRAWN, "drawn (D)"),
            };
            match self.is_crowded() {
                true => Key::swatch(label, &fill(colour)),
                false => Key::new(label, |svg| {
                    draw_markers(svg, outcome, [at(0.0, 0.0)].into_iter(), 4.0)
                }),
            }
        };
        OUTCOMES.into_iter().filter(|&outcome| occurs(outcome)).map(key).collect()
    }

    /// Marks where the repetition starts, and shades every other round of it.
    fn shade(&self, svg: &mut Svg, found: &Period, coordinate: &str) -> Option<Key> {
        let (repeating, label) = (found.repetition?, repetition::describe(found, coordinate)?);
        let (from, length) = (i128::from(repeating.preperiod), i128::from(repeating.period));
        if from > self.x.last {
            return None;
        }
        let edge = |coordinate: i128| {
            self.x.place(coordinate.clamp(self.x.first, self.x.last + 1)) - self.x.step() / 2.0
        };
        let has_bands = length > 1 && length as f64 * self.x.step() >= 6.0;
        if has_bands {
            let skipped = (self.x.first - from).max(0) / (2 * length);
            let starts = (skipped..).map(|pair| from + 2 * pair * length);
            let bands = starts.take_while(|&start| start <= self.x.last).map(|start| {
                let [left, right] = [start, start + length].map(edge);
                format!("M{}H{right:.1}v{}H{left:.1}z", at(left, HEADER), self.area.height)
            });
            svg.path(&bands.collect::<String>(), &fill(BAND));
        }
        let (has_line, dashed) =
            (from >= self.x.first, stroke(INK, 1.2) + r#" stroke-dasharray="5 3""#);
        if has_line {
            svg.path(&format!("M{}v{}", at(edge(from), HEADER), self.area.height), &dashed);
        }
        (has_line || has_bands).then(|| {
            Key::new(label, |svg| {
                svg.path(if has_bands { "M-6-7h14v14h-14z" } else { "" }, &fill(BAND));
                svg.path(if has_line { "M-6-7v14" } else { "" }, &dashed);
            })
        })
    }

    fn draw_markers(&self, svg: &mut Svg) {
        let radius = (1.2 + 0.4 * self.x.step()).min(4.5);
        for outcome in OUTCOMES.into_iter().rev() {
            let points = self.points().filter(|(_, mark)| mark.outcome == outcome);
            draw_markers(svg, outcome, points.map(|(point, _)| point), radius);
        }
    }

    /// Among values, losing and drawn states have rows to themselves. They are drawn tall there, so
    /// that a lone one still shows.
    fn draw_cells(&self, svg: &mut Svg, measure: Measure) {
        const SHADES: u8 = 4;
        let columns = (WIDTH / CELL) as usize;
        let len = columns * (self.area.height / CELL) as usize;
        let (mut winning, mut others) = (vec![0u32; len], vec![None; len]);
        for (point, mark) in self.points() {
            let row = ((self.area.bottom() - point.y) / CELL) as usize;
            let cell = row * columns + ((point.x - self.area.left) / CELL) as usize;
            match mark.outcome {
                Outcome::Win => winning[cell] = winning[cell].saturating_add(1),
                other => others[cell] = Some(u8::from(other == Outcome::Draw)),
            }
        }
        let densest = f64::from(winning.iter().copied().max().unwrap_or(0));
        let shade = |&count: &u32| {
            let share = f64::from(count).ln_1p() / densest.ln_1p();
            (count > 0).then(|| (share * f64::from(SHADES)).ceil() as u8 - 1)
        };
        let inks: Vec<String> =
            (0..SHADES).map(|shade| palette::ramp(0.42 + 0.14 * f64::from(shade))).collect();
        let origin = at(self.area.left, self.area.bottom());
        let raster = |cells| Raster { columns, cells, origin, cell_width: CELL, cell_height: CELL };
        let thickness = (self.y.step().abs() / CELL / 2.0).floor().clamp(1.0, 4.0);
        raster(winning.iter().map(shade).collect()).draw(svg, &inks, thickness);
        let tall = if measure == Measure::Value { thickness.max(4.0) } else { thickness };
        let is_rare = others.iter().flatten().count() < columns / 16;
        raster(others).draw(svg, &[LOSING, DRAWN].map(String::from), tall);
        if is_rare {
            // So few cells would be lost against the axis.
            for outcome in [Outcome::Draw, Outcome::Loss] {
                let points = self.points().filter(|(_, mark)| mark.outcome == outcome);
                let mut shown = HashSet::new();
                let is_new = |point: &Point| shown.insert([point.x, point.y].map(|at| at as i64));
                draw_markers(svg, outcome, points.map(|(point, _)| point).filter(is_new), 4.0);
            }
        }
    }
}

/// Each outcome has its own shape as well as its own colour.
fn draw_markers(svg: &mut Svg, outcome: Outcome, points: impl Iterator<Item = Point>, radius: f64) {
    let (tip, side) = ((radius * 13.0).round() / 10.0, (radius * 18.0).round() / 10.0);
    let half = side / 2.0;
    let (shape, style) = match outcome {
        Outcome::Win => {
            ("h.01".to_owned(), stroke(WINNING, 2.0 * radius) + r#" stroke-linecap="round""#)
        }
        Outcome::Loss => (format!("m0-{tip}l{tip} {tip}-{tip} {tip}-{tip}-{tip}z"), fill(LOSING)),
        Outcome::Draw => (format!("m-{half}-{half}h{side}v{side}h-{side}z"), stroke(DRAWN, 1.2)),
    };
    svg.path(&points.map(|point| format!("M{point}{shape}")).collect::<String>(), &style);
}
