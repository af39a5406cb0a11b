//! Places integers along an axis, and picks the ones to label.

use super::svg::Font;
use crate::exact::table::Axis;
use crate::report::words;

/// Each integer from `first` to `last` has an equal share of the way from `start` to `end`.
#[derive(Clone, Copy)]
pub struct Scale {
    pub first: i128,
    pub last: i128,
    pub start: f64,
    pub end: f64,
}

pub struct Tick {
    pub place: f64,
    pub label: String,
}

impl Scale {
    pub fn along(axis: &Axis, start: f64, end: f64) -> Self {
        Self { first: (*axis.range.start()).into(), last: (*axis.range.end()).into(), start, end }
    }

    /// From one integer to the next. Negative on an axis that runs up the page.
    pub fn step(&self) -> f64 {
        (self.end - self.start) / (self.last - self.first + 1) as f64
    }

    /// The middle of an integer's share. Subtracting first keeps this exact near 10^18.
    pub fn place(&self, value: i128) -> f64 {
        self.start + ((value - self.first) as f64 + 0.5) * self.step()
    }

    /// The multiples of the least round number that sets them `gap` apart.
    pub fn ticks(&self, gap: f64, label: impl Fn(i128) -> String) -> Vec<Tick> {
        let mut round = (0..30).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i128.pow(power)));
        let stride = round.find(|&stride| stride as f64 * self.step().abs() >= gap).unwrap_or(1);
        let first = self.first + (-self.first).rem_euclid(stride);
        let first = if first > self.last { self.first } else { first };
        std::iter::successors(Some(first), |value| Some(value + stride))
            .take_while(|&value| value <= self.last)
            .map(|value| Tick { place: self.place(value), label: label(value) })
            .collect()
    }

    /// Ticks for a coordinate, with room for their labels side by side.
    pub fn coordinate_ticks(&self, axis: &Axis) -> Vec<Tick> {
        let label = |value: i128| match axis.vertices.is_empty() {
            true => grouped(value),
            false => Font::SMALL.fit(&words::state_on(axis, value as i64).to_string(), 120.0),
        };
        let samples = (self.first..self.last).take(axis.vertices.len().max(1)).chain([self.last]);
        let widest = samples.map(|value| Font::SMALL.width(&label(value))).fold(0.0, f64::max);
        // Where each state can be told from the next, it is worth labelling more of them.
        self.ticks(widest + if self.step().abs() >= 16.0 { 6.0 } else { 24.0 }, label)
    }
}

/// "1,000,000"
pub fn grouped(value: i128) -> String {
    let mut text = value.unsigned_abs().to_string();
    (1..text.len()).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    if value < 0 { format!("−{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(first: i128, last: i128) -> Vec<String> {
        let ticks = Scale { first, last, start: 300.0, end: 0.0 }.ticks(90.0, grouped);
        ticks.into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn ticks_are_round_numbers_in_range() {
        assert_eq!(labels(-7, 7), ["−5", "0", "5"]);
        assert_eq!(labels(3, 3), ["3"]);
        assert_eq!(labels(1, 1_000_000), ["500,000", "1,000,000"]);
    }

    #[test]
    fn huge_neighbours_stay_apart() {
        let scale = Scale { first: 1 << 62, last: (1 << 62) + 1, start: 0.0, end: 20.0 };
        assert_eq!([scale.first, scale.last].map(|value| scale.place(value)), [5.0, 15.0]);
    }
}
