use std::io::ErrorKind;
use std::time::Instant;

use weirline_files::Local;

use super::*;

fn settling_for_two_hours(settings: &mut Settings) {
    settings.settle_time = 2 * HOUR;
}

#[test]
fn a_file_becomes_claimable_without_a_further_scan() {
    let tree = Tree::with(&["a"]);
    let (directory, settle_time) = (tree.whole(""), Duration::from_millis(30));
    let settings = Settings { directory, filter: Filter::default(), settle_time, follows_links: false, concurrency: 0 };
    let lister = Lister::open(&tree.ledger_path(), Arc::new(Local), settings).unwrap();
    scan(&lister);
    let started = Instant::now();
    while finish(&lister) != ["a"] {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn an_upload_that_pauses_is_delivered_once_and_whole() {
    let tree = Tree::with(&["a"]);
    for size in [1 << 20, 2 << 20, 2 << 20] {
        tree.write("a", size);
        let lister = tree.open_with(settling_for_two_hours);
        assert_eq!((deliver(&lister).len(), lister.waiting()), (0, 1));
        tree.pass_hours(1);
    }
    assert_eq!(claim_one(&tree.open_with(settling_for_two_hours)).metadata, of_size(2 << 20));
}

#[test]
fn a_clock_that_is_set_back_strands_no_file() {
    let tree = Tree::with(&["a"]);
    scan(&tree.open_with(settling_for_two_hours));
    tree.pass_hours(-10_000);
    assert_eq!(claim_one(&tree.open()).path, b"a");
    assert_eq!(deliver(&tree.open_with(settling_for_two_hours)), NOTHING);
    tree.pass_hours(2);
    assert_eq!(finish(&tree.open_with(settling_for_two_hours)), ["a"]);
}

#[test]
fn the_oldest_goes_first_and_a_claim_outlasts_any_scans() {
    let tree = Tree::with(&["z"]);
    let lister = tree.open();
    scan(&lister);
    tree.write("a", 1);
    scan(&lister);
    assert_eq!(lister.claim(1).unwrap()[0].path, b"z");
    report(&lister, "z", &[Report::Released]);
    assert_eq!(lister.claim(1).unwrap()[0].path, b"z");
    report(&lister, "z", &[Report::Progress(1), Report::Delivered]);
    assert_eq!(deliver(&lister), ["a"]);
    assert_eq!((deliver(&lister).len(), lister.waiting()), (0, 1));
}

#[test]
fn reports_survive_a_crash() {
    let tree = Tree::with(&["delivered", "failed", "finished", "gone", "partly"]);
    let lister = tree.open();
    scan(&lister);
    claim(&lister);
    report(&lister, "delivered", &[Report::Delivered]);
    report(&lister, "failed", &[Report::Failed]);
    report(&lister, "finished", &[Report::Delivered, Report::Finished]);
    report(&lister, "gone", &[Report::Gone]);
    report(&lister, "partly", &[Report::Progress(5), Report::Progress(7)]);
    let image = fs::read(tree.ledger_path()).unwrap();
    drop(lister);
    fs::write(tree.ledger_path(), image).unwrap();

    let lister = tree.open();
    let states: Vec<_> = tree.entries(lister.ledger()).into_iter().map(|(_, state)| state).collect();
    assert_eq!(states, [State::Delivered, State::Failed, State::Finished, State::Waiting]);
    assert_eq!(lister.waiting(), 2);
    let claims: Vec<_> = claim(&lister).into_iter().map(|claim| (claim.position, claim.is_delivered)).collect();
    assert_eq!(claims, [(0, true), (7, false)]);
    assert_eq!(deliver(&lister), ["gone"]);
}

#[test]
fn a_change_resets_the_position() {
    let tree = Tree::with(&["a"]);
    let lister = tree.open();
    scan(&lister);
    claim_one(&lister);
    report(&lister, "a", &[Report::Progress(1), Report::Changed(of_size(2))]);
    assert_eq!(claim_one(&lister), Claim { path: "a".into(), metadata: of_size(2), position: 0, is_delivered: false });
    report(&lister, "a", &[Report::Progress(1), Report::Delivered, Report::Released]);
    scan(&lister);
    assert_eq!(claim_one(&lister), Claim { path: "a".into(), metadata: of_size(1), position: 0, is_delivered: false });
}

#[test]
fn a_failed_delete_is_retried_without_a_second_delivery() {
    let tree = Tree::with(&["a"]);
    scan(&tree.open());
    tree.pass_hours(2);
    let lister = tree.open_with(settling_for_two_hours);
    claim_one(&lister);
    report(&lister, "a", &[Report::Delivered, Report::Postponed(Duration::ZERO)]);
    assert!(claim_one(&lister).is_delivered);
    report(&lister, "a", &[Report::Postponed(HOUR)]);
    assert_eq!(deliver(&lister), NOTHING);
    drop(lister);
    tree.pass_hours(1);
    assert!(claim_one(&tree.open_with(settling_for_two_hours)).is_delivered);
}

#[test]
fn another_directory_repeats_and_misses_nothing() {
    let tree = Tree::with(&["a", "sub/b", "subway/c"]);
    let in_sub = |settings: &mut Settings| settings.directory = tree.whole(".//sub/");
    scan(&tree.open());
    assert_eq!(deliver(&tree.open_with(in_sub)), ["b"]);
    assert_eq!(deliver(&tree.open()), ["a", "subway/c"]);
}

#[test]
fn waiting_files_that_the_filter_does_not_cover_are_kept_for_later() {
    let tree = Tree::with(&["z"]);
    numbered("skip/deep/", 30).iter().for_each(|file| tree.write(file, 1));
    scan(&tree.open());
    let lister = tree.open_with(excluding("skip"));
    assert_eq!((finish(&lister), lister.waiting()), (vec!["z".to_owned()], 0));
    drop(lister);
    assert_eq!(tree.open_with(excluding("skip")).waiting(), 0);
    assert_eq!(finish(&tree.open()), numbered("skip/deep/", 30));
}

#[test]
fn chosen_files_are_ingested_again() {
    let tree = Tree::with(&["other"]);
    numbered("sub/", 30).iter().for_each(|file| tree.write(file, 1));
    let lister = tree.open();
    scan(&lister);
    report(&lister, "sub/020", &[Report::Progress(1), Report::Failed]);
    finish(&lister);
    assert_eq!(Ledger::open(&tree.ledger_path()).err().unwrap().kind(), ErrorKind::ResourceBusy);
    assert_eq!(lister.ledger().reingest(b"", |_, file| file.state == State::Failed).unwrap(), 1);
    assert_eq!(claim_one(&lister).position, 0);
    drop(lister);
    assert_eq!(Ledger::open(&tree.ledger_path()).unwrap().reingest(&tree.whole("sub/0"), |_, _| true).unwrap(), 30);
    assert_eq!(deliver(&tree.open()), numbered("sub/", 30));
}

#[test]
fn a_missing_foreign_or_later_ledger_is_refused() {
    let tree = Tree::with(&[]);
    let error = || Ledger::open(&tree.ledger_path()).err().unwrap();
    assert_eq!(error().kind(), ErrorKind::NotFound);
    drop(tree.open());
    Ledger::open(&tree.ledger_path()).unwrap().set_version(2);
    assert_eq!(error().to_string(), "the ledger has format 2, and this release reads format 1");
    fs::write(tree.ledger_path(), [b'x'; 10_000]).unwrap();
    assert_eq!(error().kind(), ErrorKind::InvalidData);
}
