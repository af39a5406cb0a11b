//! Renders a picture as PNG, with a bundled font. The machine's fonts are looked at only for
//! characters that it lacks, such as Chinese ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use grundy::report::Picture;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Group, Node, Tree, fontdb};

use crate::failure::{Failure, Result};

/// Pixels per unit of the SVG: enough for print.
const ZOOM: f32 = 2.0;
/// A larger picture is zoomed less.
const MOST_PIXELS: f32 = 24e6;

pub struct Rendered {
    pub bytes: Vec<u8>,
    /// The characters that no font has.
    missing: BTreeSet<char>,
}

impl Rendered {
    pub fn warning(&self) -> Option<String> {
        const MOST_SHOWN: usize = 12;
        let shown: String = self.missing.iter().take(MOST_SHOWN).collect();
        let more = if self.missing.len() > MOST_SHOWN { " and more" } else { "" };
        (!shown.is_empty()).then(|| {
            format!(
                "no font on this machine has `{shown}`{more}, so the PNG shows boxes instead\n  \
                 = help: write an .svg file, or install a font that does (for Chinese, Noto Sans CJK)"
            )
        })
    }
}

pub fn render(picture: &Picture) -> Result<Rendered> {
    let mut tree = typeset(picture, |_| {})?;
    if !missing_from(tree.root()).is_empty() {
        tree = typeset(picture, fontdb::Database::load_system_fonts)?;
    }
    let size = tree.size();
    let zoom = ZOOM.min((MOST_PIXELS / (size.width() * size.height())).sqrt());
    let mut pixels = Pixmap::new((size.width() * zoom) as u32, (size.height() * zoom) as u32)
        .ok_or_else(|| failure("it is too large"))?;
    resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut pixels.as_mut());
    Ok(Rendered {
        bytes: pixels.encode_png().map_err(failure)?,
        missing: missing_from(tree.root()),
    })
}

fn typeset(picture: &Picture, add_fonts: fn(&mut fontdb::Database)) -> Result<Tree> {
    let mut options = usvg::Options::default();
    let fonts = options.fontdb_mut();
    for bundled in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(bundled)));
    }
    add_fonts(fonts);
    Tree::from_str(&picture.svg, &options).map_err(failure)
}

fn missing_from(group: &Group) -> BTreeSet<char> {
    let in_node = |node: &Node| match node {
        Node::Group(inner) => missing_from(inner),
        Node::Text(text) => {
            let glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            // Every font keeps glyph 0 for the characters that it lacks.
            glyphs.filter(|glyph| glyph.id.0 == 0).flat_map(|glyph| glyph.text.chars()).collect()
        }
        Node::Path(_) | Node::Image(_) => BTreeSet::new(),
    };
    group.children().iter().flat_map(in_node).collect()
}

fn failure(cause: impl std::fmt::Display) -> Failure {
    Failure::limit(format!("cannot make a PNG of this picture: {cause}")).help("write an .svg file")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_that_the_bundled_font_lacks_are_noticed() {
        let text = r#"<text y="10" font-family="DejaVu Sans">misère ∞ 石子</text>"#;
        let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg">{text}</svg>"#);
        let tree = typeset(&Picture { svg }, |_| {}).unwrap();
        assert_eq!(missing_from(tree.root()), BTreeSet::from(['石', '子']));
    }
}
