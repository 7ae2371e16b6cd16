//! The network for Cytoscape, Gephi, yEd, igraph and NetworkX.
//!
//! A node has its `label` (the ID), its `family`, and whether it is `kept`; an edge has its `weight`.

use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, Write};

use petgraph::visit::EdgeRef;

use crate::{Network, Selection};

const GRAPHML_START: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="family" for="node" attr.name="family" attr.type="string"/>
  <key id="kept" for="node" attr.name="kept" attr.type="boolean"/>
  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>
  <graph edgedefault="undirected">"#;

/// Writes the network as GraphML.
pub fn write_graphml(
    network: &Network,
    selection: &Selection,
    writer: impl Write,
) -> io::Result<()> {
    let (graph, families, mut out) =
        (network.to_petgraph(), network.families(), BufWriter::new(writer));
    writeln!(out, "{GRAPHML_START}")?;
    for (row, (id, kept)) in graph.node_weights().zip(&selection.kept).enumerate() {
        let (label, family) = (escaped(id), families.name(row));
        writeln!(
            out,
            r#"    <node id="n{row}"><data key="label">{label}</data><data key="family">{family}</data><data key="kept">{kept}</data></node>"#
        )?;
    }
    for edge in graph.edge_references() {
        let (a, b, weight) = (edge.source().index(), edge.target().index(), edge.weight());
        writeln!(
            out,
            r#"    <edge source="n{a}" target="n{b}"><data key="weight">{weight}</data></edge>"#
        )?;
    }
    writeln!(out, "  </graph>\n</graphml>")?;
    out.flush()
}

/// Writes the network as GML.
pub fn write_gml(network: &Network, selection: &Selection, writer: impl Write) -> io::Result<()> {
    let (graph, families, mut out) =
        (network.to_petgraph(), network.families(), BufWriter::new(writer));
    writeln!(out, "graph [\n  directed 0")?;
    for (row, (id, &kept)) in graph.node_weights().zip(&selection.kept).enumerate() {
        let (label, family, kept) = (escaped(id), families.name(row), u8::from(kept));
        writeln!(out, r#"  node [ id {row} label "{label}" family "{family}" kept {kept} ]"#)?;
    }
    for edge in graph.edge_references() {
        let (a, b, weight) = (edge.source().index(), edge.target().index(), edge.weight());
        // Without a decimal point, GML takes a number for an integer.
        let point = if weight.fract() == 0.0 { ".0" } else { "" };
        writeln!(out, "  edge [ source {a} target {b} weight {weight}{point} ]")?;
    }
    writeln!(out, "]")?;
    out.flush()
}

/// Text in ASCII with entities, as both formats take it. XML can hold no control character.
fn escaped(text: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        text.to_string().chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            ' '..='~' => f.write_char(c),
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => f.write_char('_'),
            _ => write!(f, "&#{};", u32::from(c)),
        })
    })
}
