//! The layers of docs/architecture.md, checked against the manifests.

use anyhow::ensure;
use cargo_metadata::{CargoOpt, DependencyKind, MetadataCommand};

/// The folders in `crates/`, from the bottom up.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["samples", "arg-core"],
    &["grm-core", "genotypes"],
    &["egrm", "grm-canonical", "lmm-reml", "natora", "popstruct", "sim-genealogy", "tree-mcmc"],
    &["limu"],
    &["commands"],
    &["argkin"],
    &["py"],
];

fn layer(package: &str) -> Option<usize> {
    let folder = package.strip_prefix("argkin-").unwrap_or(package);
    LAYERS.iter().position(|layer| layer.contains(&folder))
}

fn may_depend(package: &str, on: &str) -> bool {
    layer(package).zip(layer(on)).is_some_and(|(upper, lower)| upper > lower)
}

fn is_only_gpl(licence: &str) -> bool {
    licence.split(" OR ").all(|choice| choice.contains("GPL"))
}

pub fn check() -> anyhow::Result<()> {
    let metadata = MetadataCommand::new().features(CargoOpt::AllFeatures).exec()?;
    let crates = metadata.workspace_root.join("crates");
    let mut faults = Vec::new();
    for package in &metadata.packages {
        let name = package.name.as_str();
        if package.license.as_deref().is_some_and(is_only_gpl) {
            faults.push(format!("{name} is under the GPL"));
        }
        if package.manifest_path.starts_with(&crates) {
            let used =
                package.dependencies.iter().filter(|used| used.kind != DependencyKind::Development);
            for used in used.filter(|used| used.path.is_some() && !may_depend(name, &used.name)) {
                faults.push(format!(
                    "{name} depends on {}, which is not listed in a lower layer",
                    used.name
                ));
            }
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(())
}

#[test]
fn only_lower_layers_and_free_choices_pass() {
    assert!(may_depend("argkin", "argkin-base"));
    assert!(
        !may_depend("argkin-base", "argkin-egrm")
            && !may_depend("argkin-samples", "argkin-arg-core")
    );
    assert!(!may_depend("argkin-unlisted", "argkin-base"));
    assert!(is_only_gpl("GPL-3.0") && !is_only_gpl("MIT OR LGPL-2.1-or-later"));
}

#[test]
#[ignore = "fetches the manifests of every platform's dependencies"]
fn the_workspace_keeps_its_layers() {
    check().unwrap();
}
