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
