use std::sync::atomic::AtomicBool;
use std::thread;

use parking_lot::Mutex;

use super::*;

/// A tree whose one file, `sub/a`, is claimed.
fn claimed() -> (Arc<Tree>, Arc<Lister>) {
    let tree = Tree::with(&["sub/a"]);
    let lister = tree.open();
    scan(&lister);
    claim_one(&lister);
    (Arc::new(tree), Arc::new(lister))
}

/// The action comes after the scan has seen `sub`, and before the ledger hears of that.
fn scan_overtaken_by(tree: &Arc<Tree>, lister: &Arc<Lister>, action: fn(&Tree, &Lister)) {
    let (its_tree, its_lister) = (tree.clone(), lister.clone());
    tree.service.script().at_end_of.insert(tree.whole("sub"), Box::new(move || action(&its_tree, &its_lister)));
    assert!(scan(lister).is_complete && tree.service.script().at_end_of.is_empty());
}

#[test]
fn a_stale_listing_does_not_bring_back_a_file_that_was_moved() {
    let (tree, lister) = claimed();
    tree.write("sub/b", 1);
    scan_overtaken_by(&tree, &lister, |tree, lister| {
        tree.remove("sub/a");
        report(lister, "sub/a", &[Report::Delivered, Report::Gone]);
    });
    assert_eq!(finish(&lister), ["sub/b"]);
    tree.write("sub/a", 1);
    assert_eq!(deliver(&lister), ["sub/a"]);
}

#[test]
fn a_stale_listing_does_not_undo_a_reported_change() {
    let (tree, lister) = claimed();
    tree.write("sub/b", 1);
    scan_overtaken_by(&tree, &lister, |tree, lister| {
        tree.write("sub/a", 2);
        report(lister, "sub/a", &[Report::Changed(of_size(2))]);
        assert_eq!(finish(lister), ["sub/a"]);
    });
    assert_eq!(finish(&lister), ["sub/b"]);
    assert_eq!(deliver(&lister), NOTHING);
}

#[test]
fn the_same_file_is_new_when_it_comes_again() {
    let (tree, lister) = claimed();
    for scans_before_the_report in 0..2 {
        tree.remove("sub/a");
        tree.write("sub/a", 1);
        (0..scans_before_the_report).for_each(|_| assert_eq!(deliver(&lister), NOTHING));
        report(&lister, "sub/a", &[Report::Gone]);
        scan(&lister);
        assert_eq!(claim_one(&lister).path, b"sub/a");
    }
}

#[test]
fn a_change_to_a_claimed_file_outlives_the_report() {
    for last in [Report::Finished, Report::Failed, Report::Released, Report::Postponed(HOUR)] {
        let (tree, lister) = claimed();
        tree.write("sub/a", 2);
        assert_eq!([scan(&lister).new_files, scan(&lister).new_files], [1, 0]);
        assert_eq!(claim(&lister), []);
        report(&lister, "sub/a", &[Report::Progress(1), Report::Delivered, last]);
        assert_eq!(
            claim_one(&lister),
            Claim { path: "sub/a".into(), metadata: of_size(2), position: 0, is_delivered: false }
        );
    }
}

#[test]
fn a_file_that_took_the_place_of_a_moved_one_outlives_the_report() {
    let (tree, lister) = claimed();
    tree.write("sub/a", 2);
    scan(&lister);
    report(&lister, "sub/a", &[Report::Gone]);
    scan(&lister);
    assert_eq!(claim_one(&lister).metadata, of_size(2));
}

#[test]
fn a_change_to_a_claimed_file_outlives_a_restart() {
    let (tree, lister) = claimed();
    tree.write("sub/a", 2);
    scan(&lister);
    report(&lister, "sub/a", &[Report::Delivered]);
    drop(lister);
    let lister = tree.open();
    scan(&lister);
    assert_eq!(
        claim_one(&lister),
        Claim { path: "sub/a".into(), metadata: of_size(2), position: 0, is_delivered: false }
    );
}

#[test]
fn a_claimed_file_that_was_seen_to_be_gone_is_new_when_it_is_back() {
    for removed in ["sub/a", "sub"] {
        let (tree, lister) = claimed();
        tree.remove(removed);
        scan(&lister);
        tree.write("sub/a", 1);
        assert_eq!(deliver(&lister), NOTHING);
        report(&lister, "sub/a", &[Report::Finished]);
        assert_eq!(deliver(&lister), ["sub/a"]);
    }
}

#[test]
fn a_claimed_file_that_is_ingested_again_waits_for_the_claim_to_end() {
    let (_tree, lister) = claimed();
    assert_eq!(lister.ledger().reingest(b"", |_, _| true).unwrap(), 1);
    assert_eq!(claim(&lister), []);
    report(&lister, "sub/a", &[Report::Progress(1), Report::Finished]);
    assert_eq!(claim_one(&lister).position, 0);
}

#[test]
fn fetchers_that_delete_beside_endless_scans_get_each_file_once() {
    let tree = Tree::with(&[]);
    let files = [numbered("a/", 100), numbered("b/", 100)].concat();
    let (lister, delivered, is_written) = (tree.open(), Mutex::new(Vec::new()), AtomicBool::new(false));
    let is_over = || is_written.load(SeqCst) && delivered.lock().len() >= files.len();
    let fetch = || {
        while !is_over() {
            for path in lister.claim(3).unwrap().iter().map(|claim| text(&claim.path)) {
                report(&lister, &path, &[Report::Delivered]);
                _ = fs::remove_file(tree.path(&path));
                report(&lister, &path, &[Report::Gone]);
                delivered.lock().push(path);
            }
            thread::yield_now();
        }
    };
    thread::scope(|scope| {
        scope.spawn(fetch);
        scope.spawn(fetch);
        scope.spawn(|| {
            while !is_over() {
                scan(&lister);
            }
        });
        for file in &files {
            tree.write("../upload", 1);
            fs::create_dir_all(tree.path(file).parent().unwrap()).unwrap();
            fs::rename(tree.path("../upload"), tree.path(file)).unwrap();
        }
        is_written.store(true, SeqCst);
    });
    let mut delivered = [delivered.into_inner(), deliver(&lister)].concat();
    delivered.sort();
    assert_eq!(delivered, files);
}
