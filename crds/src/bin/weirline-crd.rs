//! Prints the CustomResourceDefinition.

fn main() {
    print!("{}", weirline_crds::crd_yaml());
}
