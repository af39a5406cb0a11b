//! Values over two coordinates, as colours. Where there are more states than room, a cell stands
//! for a block of them and shows their mean.

use super::frame::{self, Area, FOOTER, HEADER, Key, MARGIN};
use super::palette::{self, DRAWN, INK, LOSING, SOFT_INK};
use super::raster::Raster;
use super::scale::{Scale, grouped};
use super::svg::{Anchor, Font, Picture, Svg, at, fill, stroke};
use super::{Heading, Heights, Mark, measure_name};
use crate::base::answer::Outcome;
use crate::base::ranges::len_of;
use crate::base::table::Measure;
use crate::exact::table::{Axis, Table};

const LONGEST_SIDE: f64 = 520.0;
const SHORTEST_SIDE: f64 = 190.0;
const LARGEST_CELL: f64 = 36.0;
/// More shades than this cannot be told apart, and only make the file larger.
const MOST_SHADES: u64 = 32;
const INFINITE_WIN: &str = "#cc79a7";

/// The states under one cell.
#[derive(Clone, Default)]
struct Block {
    losing: u64,
    drawn: u64,
    /// Won, but with no finite value.
    infinite: u64,
    finite: u64,
    /// Of the finite heights above the lowest.
    sum: f64,
}

/// How a coordinate is cut into cells.
#[derive(Clone, Copy)]
struct Side {
    states: usize,
    per_cell: usize,
    cells: usize,
}

impl Side {
    fn of(axis: &Axis, finest_cell: f64) -> Self {
        let states = len_of(&axis.range);
        let per_cell = states.div_ceil((LONGEST_SIDE / finest_cell) as usize);
        Self { states, per_cell, cells: states.div_ceil(per_cell) }
    }

    /// Every cell is the same whole number of units long, so that none is drawn larger than another.
    fn cell_length(self, other: Self, finest_cell: f64) -> f64 {
        let fitting = |side: Self| (LONGEST_SIDE / side.cells as f64).floor().max(finest_cell);
        let square = fitting(self).min(fitting(other)).min(LARGEST_CELL);
        square.max((SHORTEST_SIDE / self.cells as f64).ceil())
    }

    /// The last cell may stand for fewer states than the others.
    fn scale(self, axis: &Axis, start: f64, cell_length: f64) -> Scale {
        Scale::along(axis, start, start + cell_length * self.states as f64 / self.per_cell as f64)
    }
}

struct Map {
    measure: Measure,
    heights: Heights,
    shades: u8,
    blocks: Vec<Block>,
    /// Whether one losing state is enough to mark its block. If many lose, that would hide the rest.
    marks_any_loss: bool,
}

/// The table's other axes have one value each.
pub fn draw(table: &Table, axes: [&Axis; 2], heading: &Heading, finest_cell: f64) -> Picture {
    let measure = table.measure;
    let [across, up] = axes.map(|axis| Side::of(axis, finest_cell));
    let cell_width = across.cell_length(up, finest_cell);
    let cell_height = up.cell_length(across, finest_cell);
    let height = cell_height * up.cells as f64;
    let y = up.scale(axes[1], HEADER + height, -cell_height);
    let y_ticks = y.coordinate_ticks(axes[1]);
    let area = Area::beside(&y_ticks, cell_width * across.cells as f64, height);
    let x = across.scale(axes[0], area.left, cell_width);
    let x_ticks = x.coordinate_ticks(axes[0]);

    let (map, mut svg) = (Map::of(table, measure, across, up), Svg::default());
    let cells = map.blocks.iter().map(|block| map.ink(block)).collect();
    let origin = at(area.left, area.bottom());
    let raster = Raster { columns: across.cells, cells, origin, cell_width, cell_height };
    raster.draw(&mut svg, &map.inks(), 1.0);
    let is_exact = across.per_cell * up.per_cell == 1;
    if is_exact && measure != Measure::Outcome {
        map.write_values(&mut svg, table, x, y);
    }
    svg.rectangle(area.corner(), area.width, area.height, &stroke(SOFT_INK, 1.0));
    area.draw_x_axis(&mut svg, &axes[0].name, &x_ticks);
    area.draw_y_axis(&mut svg, &axes[1].name, &y_ticks);

    let mut legend = map.legend(is_exact);
    if !is_exact {
        let size = format!("a cell is {} × {} positions", across.per_cell, up.per_cell);
        legend.push(Key::swatch(size, &stroke(SOFT_INK, 1.0)));
    }
    let mut right = area.right() + frame::widest(&x_ticks) / 2.0;
    if measure != Measure::Outcome {
        let name = format!("{}{}", if is_exact { "" } else { "mean " }, measure_name(measure));
        right = right.max(map.draw_colour_bar(&mut svg, area, &name));
    }
    let width = frame::header(&mut svg, heading, legend, right + MARGIN);
    svg.finish(width, area.bottom() + FOOTER, &heading.title)
}

impl Map {
    fn of(table: &Table, measure: Measure, across: Side, up: Side) -> Self {
        let heights = Heights::of(table.entries().filter_map(|entry| Mark::of(&entry)));
        let mut blocks = vec![Block::default(); across.cells * up.cells];
        for (index, entry) in table.entries().enumerate() {
            let (column, row) =
                (index / up.states / across.per_cell, index % up.states / up.per_cell);
            let block = &mut blocks[row * across.cells + column];
            match Mark::of(&entry).map(|mark| (mark.outcome, mark.height)) {
                Some((Outcome::Loss, _)) => block.losing += 1,
                Some((Outcome::Draw, _)) => block.drawn += 1,
                Some((Outcome::Win, None)) => block.infinite += 1,
                Some((Outcome::Win, Some(height))) => {
                    block.finite += 1;
                    block.sum += (height - heights.lowest) as f64;
                }
                None => {}
            }
        }
        let with_loss = blocks.iter().filter(|block| block.losing > 0).count();
        let shades = match measure {
            Measure::Outcome => 1,
            _ => (heights.highest - heights.lowest).min(MOST_SHADES - 1) as u8 + 1,
        };
        Self { measure, heights, shades, marks_any_loss: 5 * with_loss <= blocks.len(), blocks }
    }

    /// The shades of the ramp, then the colours for losing, drawn and infinite states.
    fn inks(&self) -> Vec<String> {
        let ramp = (0..self.shades).map(|shade| palette::ramp(self.darkness(shade)));
        ramp.chain([LOSING, DRAWN, INFINITE_WIN].map(String::from)).collect()
    }

    fn darkness(&self, shade: u8) -> f64 {
        if self.shades == 1 { 0.2 } else { f64::from(shade) / f64::from(self.shades - 1) }
    }

    fn shade(&self, above_lowest: f64) -> u8 {
        let levels = (self.heights.highest - self.heights.lowest) as f64 + 1.0;
        (((above_lowest + 0.5) / levels * f64::from(self.shades)) as u8).min(self.shades - 1)
    }

    /// The commonest kind of state in the block decides.
    fn ink(&self, block: &Block) -> Option<u8> {
        let losing = if self.marks_any_loss && block.losing > 0 { u64::MAX } else { block.losing };
        let kinds = [
            (block.finite, self.shade(block.sum / block.finite.max(1) as f64)),
            (losing, self.shades),
            (block.drawn, self.shades + 1),
            (block.infinite, self.shades + 2),
        ];
        kinds.into_iter().filter(|&(count, _)| count > 0).max().map(|(_, ink)| ink)
    }

    fn legend(&self, is_exact: bool) -> Vec<Key> {
        let losing = match (is_exact, self.marks_any_loss) {
            (true, _) => "losing (P)",
            (false, true) => "holds a losing position (P)",
            (false, false) => "mostly losing (P)",
        };
        let (inks, occurs) = (self.inks(), |count: fn(&Block) -> u64| {
            self.blocks.iter().any(|block| count(block) > 0)
        });
        let keys = [
            (occurs(|block| block.losing), losing, LOSING),
            (self.measure == Measure::Outcome, "winning (N)", &inks[0]),
            (occurs(|block| block.drawn), "drawn (D)", DRAWN),
            (occurs(|block| block.infinite), "winning, with no finite value", INFINITE_WIN),
        ];
        let shown = keys.into_iter().filter(|(occurs, ..)| *occurs);
        shown.map(|(_, label, colour)| Key::swatch(label, &fill(colour))).collect()
    }

    /// Puts each value in its cell, if the longest fits.
    fn write_values(&self, svg: &mut Svg, table: &Table, x: Scale, y: Scale) {
        let font = Font { size: if x.step() < 24.0 { 10.0 } else { 12.0 }, ..Font::SMALL };
        if font.width(&self.heights.highest.to_string()) + 3.0 > x.step() || -y.step() < 16.0 {
            return;
        }
        let states = (x.first..=x.last).flat_map(|a| (y.first..=y.last).map(move |b| (a, b)));
        for ((a, b), entry) in states.zip(table.entries()) {
            let Some(Mark { height, outcome }) = Mark::of(&entry) else { continue };
            let shade = height.map(|height| self.shade((height - self.heights.lowest) as f64));
            let is_dark =
                outcome != Outcome::Win || shade.is_some_and(|shade| self.darkness(shade) > 0.55);
            let font = Font { colour: if is_dark { "white" } else { INK }, ..font };
            let label = height.map_or("∞".to_owned(), |height| height.to_string());
            svg.text(at(x.place(a), y.place(b)), Anchor::Middle, font, &label);
        }
    }

    /// Gives how far right it reaches.
    fn draw_colour_bar(&self, svg: &mut Svg, area: Area, name: &str) -> f64 {
        const WIDTH: f64 = 14.0;
        let origin = at(area.right() + 18.0, area.bottom());
        let (cells, cell_height) =
            ((0..self.shades).map(Some).collect::<Vec<_>>(), area.height / f64::from(self.shades));
        let mut bar = Raster { columns: 1, cells, origin, cell_width: WIDTH, cell_height };
        let Heights { lowest, highest, .. } = self.heights;
        if lowest == 0 && highest < MOST_SHADES && self.measure == Measure::Value {
            // The first shade is for 0 alone, which is drawn as losing.
            bar.cells[0] = Some(self.shades);
        }
        bar.draw(svg, &self.inks(), 1.0);
        svg.rectangle(at(origin.x, HEADER), WIDTH, area.height, &stroke(SOFT_INK, 1.0));
        let scale =
            Scale { first: lowest.into(), last: highest.into(), start: origin.y, end: HEADER };
        let (ticks, edge) = (scale.ticks(36.0, grouped), origin.x + WIDTH);
        for tick in &ticks {
            svg.path(&format!("M{}h4", at(edge, tick.place)), &stroke(SOFT_INK, 1.0));
            svg.text(at(edge + 8.0, tick.place), Anchor::Start, Font::SMALL, &tick.label);
        }
        let x = edge + 24.0 + frame::widest(&ticks);
        svg.text(at(x, HEADER + area.height / 2.0), Anchor::Upright, Font::LABEL, name);
        x + 6.0
    }
}
