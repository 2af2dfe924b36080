const SHIPPED: &str = include_str!("../../charts/weirline/crds/dataflows.yaml");

#[test]
fn the_chart_ships_the_current_crd() {
    let command = "cargo run -p weirline-crds >charts/weirline/crds/dataflows.yaml";
    assert!(SHIPPED == weirline_crds::crd_yaml(), "the CRD is stale: {command}");
}

#[test]
fn the_crd_fits_the_annotation_that_kubectl_apply_keeps() {
    let crd: serde_json::Value = serde_saphyr::from_str(SHIPPED).unwrap();
    assert!(crd.to_string().len() < 256 * 1024);
}

#[test]
fn the_reference_pages_are_current() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for (name, text) in weirline_crds::reference_pages(&root.join("examples/steps")).unwrap() {
        let shipped = std::fs::read_to_string(root.join("docs/reference").join(&name)).unwrap_or_default();
        assert!(shipped == text, "{name} is stale: cargo run -p weirline-crds --bin weirline-reference");
    }
}
