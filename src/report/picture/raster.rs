//! A grid of coloured cells as a few paths, so that a file's size depends on the picture's and not
//! on the amount of data.

use std::fmt::Write;

use super::svg::{Point, Svg};

pub struct Raster {
    pub columns: usize,
    /// Row by row from the bottom: an index into the inks, or `None` for a blank.
    pub cells: Vec<Option<u8>>,
    /// The bottom left corner.
    pub origin: Point,
    pub cell_width: f64,
    pub cell_height: f64,
}

/// One path, with the column and row at which it ends.
#[derive(Clone, Default)]
struct Pen {
    steps: String,
    column: isize,
    row: isize,
}

impl Raster {
    /// Each run of like cells is one stroke along its row, `thickness` rows thick.
    pub fn draw(&self, svg: &mut Svg, inks: &[String], thickness: f64) {
        let mut pens = vec![Pen::default(); inks.len()];
        for (row, cells) in (0..).zip(self.cells.chunks(self.columns)) {
            let mut column = 0;
            for run in cells.chunk_by(PartialEq::eq) {
                let start = column;
                column += run.len() as isize;
                let Some(pen) = run[0].map(|ink| &mut pens[usize::from(ink)]) else { continue };
                _ = write!(pen.steps, "m{} {}h{}", start - pen.column, row - pen.row, run.len());
                (pen.column, pen.row) = (column, row);
            }
        }
        let Self { origin, cell_width, cell_height, .. } = self;
        svg.add(format_args!(
            r#"<g transform="translate({origin}) scale({cell_width:.5} -{cell_height:.5}) translate(0 .5)" fill="none" stroke-width="{thickness:.3}" shape-rendering="crispEdges">"#
        ));
        for (pen, ink) in pens.iter().zip(inks) {
            svg.path(&pen.steps, &format!(r#"stroke="{ink}""#));
        }
        svg.add(format_args!("</g>"));
    }
}

#[cfg(test)]
mod tests {
    use super::super::svg::at;
    use super::*;

    #[test]
    fn like_neighbours_share_a_stroke() {
        let cells = vec![Some(0), Some(0), Some(1), None, Some(0), Some(0)];
        let raster =
            Raster { columns: 3, cells, origin: at(0.0, 0.0), cell_width: 1.0, cell_height: 1.0 };
        let mut svg = Svg::default();
        raster.draw(&mut svg, &["red".into(), "blue".into()], 1.0);
        let text = svg.finish(1.0, 1.0, "").svg;
        assert!(text.contains(r#""m0 0h2m-1 1h2" stroke="red""#), "{text}");
        assert!(text.contains(r#""m2 0h1" stroke="blue""#), "{text}");
    }
}
