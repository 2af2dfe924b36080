use std::mem;
use std::sync::atomic::AtomicUsize;

use super::faulty::Fault;
use super::*;

fn following_links(settings: &mut Settings) {
    settings.follows_links = true;
}

#[test]
fn an_old_or_equal_time_hides_no_file() {
    let tree = Tree::with(&["a"]);
    let lister = tree.open();
    assert_eq!(deliver(&lister), ["a"]);
    tree.write("b", 1);
    tree.write_dated("sub/old", 1, 1000);
    assert_eq!(scan(&lister), Scan { directories: 2, files: 3, new_files: 2, is_complete: true, ..Scan::default() });
    assert_eq!(finish(&lister), ["b", "sub/old"]);
    tree.write_dated("a", 1, 1000);
    assert_eq!(deliver(&lister), ["a"]);
    assert_eq!(deliver(&lister), NOTHING);
}

#[test]
fn names_are_bytes() {
    let tree = Tree::with(&["ok.csv"]);
    [&b"caf\xE9.csv"[..], b"caf\xE8.csv", b"\xFF/\n"].iter().for_each(|name| tree.write(name, 1));
    assert_eq!(deliver(&tree.open()), [r"caf\xe8.csv", r"caf\xe9.csv", "ok.csv", r"\xff/\n"]);
}

#[test]
fn links_are_followed_only_on_request() {
    let tree = Tree::with(&["../data/x", "../single"]);
    tree.link("sub/link", "../../data");
    tree.link("file", "../single");
    tree.link("dangling", "nowhere");
    tree.link("itself", "itself");
    assert_eq!(deliver(&tree.open()), NOTHING);
    let lister = tree.open_with(following_links);
    assert_eq!(scan(&lister), Scan { directories: 3, files: 2, new_files: 2, is_complete: true, ..Scan::default() });
    assert_eq!(finish(&lister), ["file", "sub/link/x"]);
}

#[test]
fn a_link_that_is_passed_over_forgets_nothing() {
    let tree = Tree::with(&["../data/x"]);
    tree.link("link", "../data");
    assert_eq!(deliver(&tree.open_with(following_links)), ["link/x"]);
    assert_eq!(deliver(&tree.open()), NOTHING);
    let lister = tree.open_with(following_links);
    tree.service.script().faults.insert(tree.whole("link"), Fault::Denied);
    assert!(scan(&lister).problems[0].starts_with("cannot follow"));
    tree.service.script().faults.clear();
    tree.remove("../data");
    assert!(scan(&lister).is_complete);
    assert_eq!(tree.known(&lister), ["link/x"]);
}

#[test]
fn a_loop_ends_and_is_reported() {
    let tree = Tree::with(&["a/x.csv", "../outside/y.csv"]);
    for (link, target) in [("a/up", ".."), ("a/here", "."), ("a/out", "../../outside"), ("../outside/back", "../in/a")]
    {
        tree.link(link, target);
    }
    let lister = tree.open_with(following_links);
    let Scan { is_complete, mut loops, .. } = scan(&lister);
    loops.sort();
    assert_eq!(loops, ["a/here", "a/out/back", "a/up"].map(|link| text(&tree.whole(link))));
    assert!(is_complete);
    assert_eq!(finish(&lister), ["a/out/y.csv", "a/x.csv"]);
}

#[test]
fn what_is_pruned_is_neither_read_nor_gone() {
    let tree = Tree::with(&["keep/a", "keep/old", "old/deep/b"]);
    assert_eq!(deliver(&tree.open()).len(), 3);
    tree.service.script().listed.clear();
    assert_eq!(scan(&tree.open_with(excluding("**/old"))).files, 1);
    assert_eq!(tree.service.script().listed, ["", "keep"].map(|directory| tree.whole(directory)));
    assert_eq!(deliver(&tree.open()), NOTHING);
}

#[test]
fn look_back_counts_from_the_last_complete_scan() {
    let tree = Tree::with(&["20240601/old", "20240610/a", "locked/b"]);
    tree.service.script().faults.insert(tree.whole("locked"), Fault::Denied);
    assert_eq!(deliver(&tree.open_with(looking_back_a_day)), ["20240610/a"]);
    tree.pass_hours(240);
    tree.write("20240610/late", 1);
    assert_eq!(deliver(&tree.open_with(looking_back_a_day)), ["20240610/late"]);
    tree.service.script().faults.clear();
    assert_eq!(deliver(&tree.open_with(looking_back_a_day)), ["locked/b"]);
    tree.pass_hours(240);
    tree.write("20240610/too-late", 1);
    tree.write("20240620/c", 1);
    assert_eq!(deliver(&tree.open_with(looking_back_a_day)), ["20240620/c"]);
}

#[test]
fn a_waiting_file_does_not_age_out_of_the_look_back() {
    let tree = Tree::with(&["20240610/a"]);
    scan(&tree.open_with(looking_back_a_day));
    tree.pass_hours(240);
    let lister = tree.open_with(looking_back_a_day);
    assert_eq!([scan(&lister).files, scan(&lister).files], [1, 0]);
    assert_eq!(finish(&lister), ["20240610/a"]);
}

#[test]
fn a_directory_that_fails_costs_no_file() {
    for fault in [Fault::Denied, Fault::BreaksAfter(0), Fault::BreaksAfter(25)] {
        let tree = Tree::with(&["bad/deep/a"]);
        numbered("bad/", 40).iter().for_each(|file| tree.write(file, 1));
        let lister = tree.open_with(|settings| settings.concurrency = 1);
        assert_eq!(deliver(&lister).len(), 41);
        tree.write("bad/new", 1);
        tree.write("good/new", 1);
        tree.service.script().faults.insert(tree.whole("bad"), fault);
        let Scan { is_complete, problems, .. } = scan(&lister);
        assert!(!is_complete && problems.len() == 1 && problems[0].contains("in/bad: "), "{problems:?}");
        let mut delivered = finish(&lister);
        assert_eq!(delivered.pop().unwrap(), "good/new");
        tree.service.script().faults.clear();
        delivered.extend(deliver(&lister));
        assert_eq!(delivered, ["bad/new"]);
    }
}

#[test]
fn a_missing_root_is_a_problem_and_forgets_nothing() {
    let tree = Tree::with(&["a"]);
    let lister = tree.open();
    deliver(&lister);
    tree.remove("");
    let Scan { is_complete, problems, .. } = scan(&lister);
    assert_eq!((is_complete, problems.len()), (false, 1));
    assert_eq!(tree.known(&lister), ["a"]);
}

#[test]
fn problems_are_bounded() {
    let tree = Tree::with(&[]);
    for directory in numbered("", 50) {
        tree.write(format!("{directory}/a"), 1);
        tree.service.script().faults.insert(tree.whole(&directory), Fault::Denied);
    }
    assert_eq!(scan(&tree.open()).problems.len(), 20);
}

#[test]
fn what_a_complete_listing_lacks_is_forgotten() {
    let tree = Tree::with(&["a", "a.b", "b/c", "d", "d0"]);
    numbered("tree/deep/", 30).iter().for_each(|file| tree.write(file, 1));
    let lister = tree.open();
    deliver(&lister);
    ["a", "b", "d", "tree"].iter().for_each(|path| tree.remove(path));
    ["a/now-a-directory", "b"].iter().for_each(|file| tree.write(file, 1));
    assert_eq!(deliver(&lister), ["a/now-a-directory", "b"]);
    assert_eq!(tree.known(&lister), ["a.b", "a/now-a-directory", "b", "d0"]);
    numbered("tree/deep/", 30).iter().for_each(|file| tree.write(file, 1));
    assert_eq!(deliver(&lister).len(), 30);
}

#[test]
fn a_name_that_is_listed_twice_is_one_file() {
    let tree = Tree::with(&["a", "sub/b"]);
    tree.service.script().faults.insert(tree.whole(""), Fault::RepeatsEntries);
    let lister = tree.open();
    assert_eq!(deliver(&lister), ["a", "sub/b"]);
    tree.write("c", 1);
    assert_eq!(deliver(&lister), ["c"]);
}

#[test]
fn sessions_are_kept_and_a_stale_one_is_replaced_at_once() {
    let tree = Tree::with(&["a/b"]);
    let lister = tree.open_with(|settings| settings.concurrency = 1);
    assert!(scan(&lister).is_complete && scan(&lister).is_complete);
    assert_eq!(tree.service.script().connects, 1);
    tree.service.script().stale_sessions = 1;
    assert!(scan(&lister).is_complete);
    assert_eq!(tree.service.script().connects, 2);
}

#[test]
fn one_session_is_enough_and_none_is_a_problem() {
    let tree = Tree::with(&[]);
    numbered("", 30).iter().for_each(|directory| tree.write(format!("{directory}/a"), 1));
    let lister = tree.open();
    tree.service.script().most_connects = Some(0);
    let Scan { is_complete, problems, .. } = scan(&lister);
    assert_eq!((is_complete, problems), (false, vec!["cannot connect: connection refused".to_owned()]));
    tree.service.script().most_connects = Some(1);
    let Scan { is_complete, files, .. } = scan(&lister);
    assert_eq!((is_complete, files), (true, 30));
}

#[test]
fn a_scan_that_is_cancelled_at_any_point_costs_no_file() {
    let tree = Tree::with(&[]);
    [numbered("", 20), numbered("sub/", 20)].concat().iter().for_each(|file| tree.write(file, 1));
    let lister = tree.open();
    let mut delivered = Vec::new();
    for patience in 0.. {
        let asked = AtomicUsize::new(0);
        let is_complete = lister.scan(&|| asked.fetch_add(1, SeqCst) == patience).unwrap().is_complete;
        delivered.extend(finish(&lister));
        if is_complete {
            break;
        }
    }
    delivered.sort();
    assert_eq!(delivered, [numbered("", 20), numbered("sub/", 20)].concat());
}

#[test]
fn a_huge_directory_gives_files_before_its_listing_ends() {
    let tree = Tree::with(&[]);
    numbered("", 100).iter().for_each(|file| tree.write(file, 1));
    let (lister, early) = (Arc::new(tree.open()), Arc::new(parking_lot::Mutex::new(Vec::new())));
    let (fetcher, fetched) = (lister.clone(), early.clone());
    tree.service.script().at_end_of.insert(tree.whole(""), Box::new(move || *fetched.lock() = finish(&fetcher)));
    assert_eq!(scan(&lister).new_files, 100);
    let mut delivered = mem::take(&mut *early.lock());
    assert!(!delivered.is_empty());
    delivered.extend(finish(&lister));
    delivered.sort();
    assert_eq!(delivered, numbered("", 100));
}

#[test]
fn a_rescan_reads_one_row_per_directory() {
    let tree = Tree::with(&[]);
    ["a/", "b/", "b/c/"].iter().flat_map(|directory| numbered(directory, 100)).for_each(|file| tree.write(file, 1));
    assert_eq!(deliver(&tree.open()).len(), 300);
    let lister = tree.open();
    let [read, written] = lister.ledger().traffic();
    assert_eq!(scan(&lister), Scan { directories: 4, files: 300, is_complete: true, ..Scan::default() });
    // Beyond that, it reads the time of the last scan, and writes that and the clock.
    assert_eq!(lister.ledger().traffic(), [read + 4 + 1, written + 2]);
}
