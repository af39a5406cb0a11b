//! What surrounds the data: the heading, the legend and the axes.

use super::Heading;
use super::palette::SOFT_INK;
use super::scale::Tick;
use super::svg::{Anchor, Font, Point, Svg, at, stroke};

pub const MARGIN: f64 = 20.0;
/// The room that the heading and one line of legend take.
pub const HEADER: f64 = 96.0;
/// The room under a plot for its axis.
pub const FOOTER: f64 = 58.0;
const SAMPLE_WIDTH: f64 = 22.0;

/// An entry of the legend.
pub struct Key {
    /// Drawn around the origin.
    sample: Svg,
    label: String,
}

impl Key {
    pub fn new(label: impl Into<String>, draw: impl FnOnce(&mut Svg)) -> Self {
        let mut sample = Svg::default();
        draw(&mut sample);
        Self { sample, label: label.into() }
    }

    pub fn swatch(label: impl Into<String>, style: &str) -> Self {
        Self::new(label, |svg| svg.rectangle(at(-8.0, -6.0), 16.0, 12.0, style))
    }

    fn width(&self) -> f64 {
        SAMPLE_WIDTH + 4.0 + Font::SMALL.width(&self.label) + 16.0
    }
}

/// Draws the heading and the legend, and gives the picture's width: `least`, unless they need more.
pub fn header(svg: &mut Svg, heading: &Heading, legend: Vec<Key>, least: f64) -> f64 {
    const WIDEST_LINE: f64 = 800.0;
    let mut x = MARGIN;
    for key in legend {
        let next = x + key.width();
        svg.text(at(x + SAMPLE_WIDTH + 4.0, 75.0), Anchor::Start, Font::SMALL, &key.label);
        svg.include(key.sample, at(x + SAMPLE_WIDTH / 2.0, 75.0));
        x = next;
    }
    let subtitle = Font { colour: SOFT_INK, ..Font::LABEL };
    let mut width = least.max(x);
    for (y, font, line) in
        [(26.0, Font::TITLE, &heading.title), (50.0, subtitle, &heading.subtitle)]
    {
        let line = font.fit(line, WIDEST_LINE);
        svg.text(at(MARGIN, y), Anchor::Start, font, &line);
        width = width.max(font.width(&line) + 2.0 * MARGIN);
    }
    width
}

/// The rectangle that holds the data.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    /// Leaves room on its left for an axis with these ticks.
    pub fn beside(ticks: &[Tick], width: f64, height: f64) -> Self {
        Self { left: (MARGIN + 32.0 + widest(ticks)).ceil(), width, height }
    }

    pub fn corner(&self) -> Point {
        at(self.left, HEADER)
    }

    pub fn right(&self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(&self) -> f64 {
        HEADER + self.height
    }

    pub fn draw_x_axis(&self, svg: &mut Svg, name: &str, ticks: &[Tick]) {
        let y = self.bottom();
        let mut steps = format!("M{}h{}", at(self.left, y), self.width);
        for tick in ticks {
            steps += &format!("M{}v5", at(tick.place, y));
            // A long label at the left end would run off the picture.
            let middle = tick.place.max(Font::SMALL.width(&tick.label) / 2.0 + 4.0);
            svg.text(at(middle, y + 16.0), Anchor::Middle, Font::SMALL, &tick.label);
        }
        svg.path(&steps, &stroke(SOFT_INK, 1.0));
        let middle = at(self.left + self.width / 2.0, y + 38.0);
        svg.text(middle, Anchor::Middle, Font::LABEL, &Font::LABEL.fit(name, self.width));
    }

    pub fn draw_y_axis(&self, svg: &mut Svg, name: &str, ticks: &[Tick]) {
        let mut steps = format!("M{}v{}", self.corner(), self.height);
        for tick in ticks {
            steps += &format!("M{}h-5", at(self.left, tick.place));
            svg.text(at(self.left - 9.0, tick.place), Anchor::End, Font::SMALL, &tick.label);
        }
        svg.path(&steps, &stroke(SOFT_INK, 1.0));
        let middle = at(MARGIN + 6.0, HEADER + self.height / 2.0);
        svg.text(middle, Anchor::Upright, Font::LABEL, &Font::LABEL.fit(name, self.height));
    }
}

/// The width of the longest label.
pub fn widest(ticks: &[Tick]) -> f64 {
    ticks.iter().map(|tick| Font::SMALL.width(&tick.label)).fold(0.0, f64::max)
}
