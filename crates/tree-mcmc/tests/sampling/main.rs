//! The likelihood and the sampler, against their definitions and against MrBayes.

mod likelihood;
mod mrbayes;
mod naive;
mod posterior;

use genotypes::Alignment;
use samples::Samples;

fn alignment(sequences: &[impl AsRef<[u8]>]) -> Alignment {
    let rows = sequences.iter().map(|text| text.as_ref().to_vec()).collect();
    Alignment::new(Samples::unnamed(sequences.len()), rows).unwrap()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The tips below each node, a bit for each.
fn clades(tree: &arg_core::Tree) -> Vec<u64> {
    let mut clades: Vec<_> = (0..=tree.parents().len())
        .map(|node| if node < tree.tips() { 1 << node } else { 0 })
        .collect();
    for (node, &parent) in tree.parents().iter().enumerate() {
        clades[parent as usize] |= clades[node];
    }
    clades
}
