//! Writes the pages of docs/reference.

use std::path::Path;

fn main() -> std::io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let pages = weirline_crds::reference_pages(&root.join("examples/steps"))?;
    pages.into_iter().try_for_each(|(name, text)| std::fs::write(root.join("docs/reference").join(name), text))
}
