//! A game graph in Graphviz's language.

use crate::base::answer::Outcome;
use crate::report::picture::Heading;
use crate::report::picture::network::Network;
use crate::report::picture::palette::{DRAWN_FILL, FAINT_LINE, LOSING, LOSING_FILL, WINNING};

/// Nodes are numbered, so users' names appear only inside labels.
pub fn of(network: &Network, heading: &Heading) -> String {
    let mut lines = vec![
        format!("label={}; labelloc=t;", label(&heading.title, &heading.subtitle)),
        "node [shape=box, style=\"rounded,filled\", fillcolor=white];".to_owned(),
        format!("edge [color=\"{FAINT_LINE}\"];"),
    ];
    for (index, node) in network.nodes.iter().enumerate() {
        let marks = match node.outcome {
            Outcome::Win => String::new(),
            Outcome::Loss => {
                format!(
                    ", class=losing, fillcolor=\"{LOSING_FILL}\", color=\"{LOSING}\", penwidth=2"
                )
            }
            Outcome::Draw => format!(", class=drawn, fillcolor=\"{DRAWN_FILL}\""),
        };
        let dashes = if node.is_cut_off { ", style=\"rounded,filled,dashed\"" } else { "" };
        lines.push(format!("p{index} [label={}{marks}{dashes}];", label(&node.name, &node.detail)));
    }
    let winning = format!(" [class=winning, color=\"{WINNING}\", penwidth=2]");
    for &edge in &network.edges {
        let marks = if network.is_winning(edge) { &winning } else { "" };
        lines.push(format!("p{} -> p{}{marks};", edge.from, edge.to));
    }
    format!("digraph game {{\n  {}\n}}\n", lines.join("\n  "))
}

fn label(first: &str, second: &str) -> String {
    format!("\"{}\\n{}\"", escape(first), escape(second))
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            // Graphviz reads entities even in plain labels.
            '&' => escaped += "&amp;",
            _ if c.is_control() => escaped += &format!("\\{}", c.escape_default()),
            _ => escaped.push(c),
        }
    }
    escaped
}
