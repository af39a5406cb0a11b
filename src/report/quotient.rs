//! A misère quotient: its presentation, its losing elements and the element of each heap.

use std::io;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use crate::base::diagnostic::counted;
use crate::base::remedy::Remedy;
use crate::engine::quotient::{Members, Product, Quotient, Stop};
use crate::language::position::Component;
use crate::report::json::Stream;
use crate::report::styled::{Look, Page, Report, Style};
use crate::report::{layout, period};

/// The table of a larger quotient would be many megabytes, and its relations say the same.
const LARGEST_TABLE: usize = 1024;
const MOST_HEAPS_SHOWN: usize = 1000;
const MOST_FACTORS_SHOWN: usize = 12;

/// A quotient, and how far it is proved.
#[derive(Debug)]
pub struct QuotientReport {
    found: Quotient,
}

impl QuotientReport {
    /// For what [`Solver::quotient`](crate::Solver::quotient) found.
    pub fn new(found: Quotient) -> Self {
        Self { found }
    }

    /// The first fields of its JSON: those that stay short however large it is.
    pub fn outline(&self) -> Map<String, Value> {
        let found = &self.found;
        let growth = found.growth.iter().map(|it| json!([it.member.state(), it.order, it.losing]));
        let fields = [
            ("status", json!(if found.repetition.is_some() { "proved" } else { "partial" })),
            ("heap", json!(last_heap(found))),
            ("order", json!(found.order())),
            ("p_size", json!(found.losing.len())),
            ("period", json!(found.repetition.map(|it| it.period))),
            ("preperiod", json!(found.repetition.map(|it| it.preperiod))),
            ("growth", growth.collect()),
            ("limit", json!(found.stopped_by.map(limit_name))),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    fn write_heading(&self, page: &mut dyn Page, look: Look) -> io::Result<()> {
        let (found, order) = (&self.found, self.found.order());
        if let Some(repetition) = found.repetition {
            let period = period::in_words(repetition);
            let rest = format!(" a quotient of order {order}, with period {period}.\n");
            page.lead(Style::Good, "Proved:", &rest)?;
            let heap = last_heap(found).unwrap_or(0);
            return writeln!(
                page,
                "It holds for every sum, by the periodicity theorem, from the heaps up to {heap}."
            );
        }
        let rest = format!(" a quotient of order {order}, verified for {}.\n", extent(found));
        page.lead(Style::Strong, "Partial:", &rest)?;
        match (found.stopped_by, &found.members) {
            (None, Members::Components(_)) => {
                writeln!(page, "They are all that can follow from the position.")
            }
            (None, _) => writeln!(page, "No period is proved, so larger heaps may make it grow."),
            (Some(stop), _) => {
                let remedy = match stop {
                    Stop::Time => Some(Remedy::MoreTime),
                    Stop::Memory => Some(Remedy::MoreMemory),
                    Stop::Size => None,
                };
                let advice =
                    remedy.map(|it| format!(": {}", (look.advice)(it))).unwrap_or_default();
                writeln!(page, "The search met its {} limit{advice}.", limit_name(stop))
            }
        }
    }

    /// "phi from heap 0: 1 a b [a b]"
    fn heap_elements(&self, first: i64, elements: &[u16]) -> String {
        let names = |heaps: &[u16]| {
            let names = heaps.iter().map(|&x| self.found.names[usize::from(x)].as_str());
            names.collect::<Vec<_>>().join(" ")
        };
        let round = self.found.repetition.map(|it| {
            let start = (it.preperiod - first) as usize;
            start..start + it.period as usize
        });
        let row = match round {
            Some(round) if round.end <= MOST_HEAPS_SHOWN => {
                format!("{} [{}]", names(&elements[..round.start]), names(&elements[round]))
            }
            _ if elements.len() > MOST_HEAPS_SHOWN => {
                format!("{} ...", names(&elements[..MOST_HEAPS_SHOWN]))
            }
            _ => names(elements),
        };
        format!("phi from heap {first}: {}", row.trim_start())
    }
}

fn last_heap(found: &Quotient) -> Option<i64> {
    match &found.members {
        Members::Heaps { first, elements } => Some(first + (elements.len().checked_sub(1)? as i64)),
        Members::Components(_) => None,
    }
}

fn limit_name(stop: Stop) -> &'static str {
    match stop {
        Stop::Time => "time",
        Stop::Memory => "memory",
        Stop::Size => "size",
    }
}

/// "every sum of heaps up to 33"
pub(super) fn extent(found: &Quotient) -> String {
    match (&found.members, last_heap(found)) {
        _ if found.repetition.is_some() => "every sum of heaps".to_owned(),
        (Members::Components(all), _) => {
            format!("every sum of {}", counted(all.len(), "component"))
        }
        (_, Some(heap)) => format!("every sum of heaps up to {heap}"),
        (_, None) => "no heap".to_owned(),
    }
}

/// "Q = <a, b | a2 = 1, b3 = b>", "P = {a, b2}" and "a, b are heaps 1, 2", each to be wrapped.
pub(super) fn presentation(found: &Quotient) -> Vec<String> {
    let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
    let letters = list(&mut found.generators.iter().map(|it| it.letter.clone()));
    let relation =
        |(word, x): &(String, usize)| layout::unbroken(&format!("{word} = {}", found.names[*x]));
    let members =
        list(&mut found.generators.iter().map(|it| layout::unbroken(&it.member.to_string())));
    let are = match (found.generators.len(), &found.members) {
        (0, _) => return vec!["Q = {1}".to_owned(), "P = {}".to_owned()],
        (1, Members::Heaps { .. }) => "is heap",
        (_, Members::Heaps { .. }) => "are heaps",
        (1, _) => "is",
        _ => "are",
    };
    vec![
        format!("Q = <{letters} | {}>", list(&mut found.relations.iter().map(relation))),
        format!("P = {{{}}}", list(&mut found.losing.iter().map(|&x| found.names[x].clone()))),
        format!("{letters} {are} {members}"),
    ]
}

/// "phi(5) * phi(4)^3 = c * (a)^3 = ac, which is in P: the player to move loses."
pub(super) fn product(found: &Quotient, Product { factors, element }: &Product) -> String {
    let written = |factor: &dyn Fn(&Component, usize) -> String| {
        let shown = factors.iter().take(MOST_FACTORS_SHOWN).map(|(part, x)| match part.copies() {
            1 => factor(part, *x),
            copies => format!("{}^{copies}", factor(part, *x)),
        });
        let more = (factors.len() > MOST_FACTORS_SHOWN).then(|| "...".to_owned());
        shown.chain(more).collect::<Vec<_>>().join(" * ")
    };
    let mut sides = vec![
        written(&|part, _| layout::unbroken(&format!("phi({})", part.single()))),
        written(&|part, x| match &found.names[x] {
            name if part.copies() > 1 && name.len() > 1 => format!("({name})"),
            name => name.clone(),
        }),
        found.names[*element].clone(),
    ];
    sides.retain(|side| !side.is_empty());
    sides.dedup();
    let verdict = match found.losing.contains(element) {
        true => "is in P: the player to move loses",
        false => "is not in P: the player to move wins",
    };
    format!("{}, which {verdict}.", sides.join(" = "))
}

impl Report for QuotientReport {
    fn write(&self, page: &mut dyn Page, look: Look) -> io::Result<()> {
        let found = &self.found;
        self.write_heading(page, look)?;
        let mut lines = presentation(found);
        match &found.members {
            Members::Heaps { first, elements } => lines.push(self.heap_elements(*first, elements)),
            Members::Components(_) => {}
        }
        lines.extend(found.product.iter().map(|it| product(found, it)));
        writeln!(page)?;
        // The lines after an item's first are set in.
        (lines.iter()).try_for_each(|line| {
            write!(page, "{}", layout::wrapped(line, "    ", look.width).trim_start())
        })
    }
}

impl Serialize for QuotientReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (found, mut object) = (&self.found, serializer.serialize_map(None)?);
        let (name, all) = (|x: usize| &found.names[x], 0..found.order());
        self.outline().iter().try_for_each(|(key, value)| object.serialize_entry(key, value))?;
        let member = |member: &Component, element: &str| json!({"game": member.game(), "state": member.state(), "element": element});
        let generators = found.generators.iter().map(|it| member(&it.member, &it.letter));
        object.serialize_entry("generators", &Stream(generators))?;
        let relations = found.relations.iter().map(|(word, x)| [word, name(*x)]);
        object.serialize_entry("relations", &Stream(relations))?;
        object.serialize_entry("elements", &found.names)?;
        object.serialize_entry("p", &Stream(found.losing.iter().map(|&x| name(x))))?;
        match &found.members {
            Members::Heaps { first, elements } => {
                object.serialize_entry("first_heap", first)?;
                object.serialize_entry("phi", &Stream(elements.iter().map(|&x| name(x.into()))))?;
            }
            Members::Components(members) => {
                let members = members.iter().map(|(it, x)| member(it, name(*x)));
                object.serialize_entry("components", &Stream(members))?;
            }
        }
        if let Some(product) = &found.product {
            object.serialize_entry("product", name(product.element))?;
        }
        let table = all.clone().map(|x| Stream(all.clone().map(move |y| found.times(x, y))));
        object
            .serialize_entry("table", &(found.order() <= LARGEST_TABLE).then_some(Stream(table)))?;
        object.end()
    }
}
