use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use weirline_repository::{Chunk, LocalDisk, Log, OpenError, Repository};

/// Segments are small, so that every test crosses several.
fn open(root: &Path) -> (Repository, Arc<Log<Chunk>>) {
    let repository = Repository::open_on(Arc::new(LocalDisk), root, 140).unwrap();
    let queue = repository.queue("listen").unwrap();
    (repository, queue)
}

fn append(queue: &Log<Chunk>, numbers: std::ops::Range<u32>) {
    for number in numbers {
        let data = format!("message {number:03}");
        queue.append([&Chunk { layout: vec![8, 3], data: data.into(), ..Chunk::default() }]).unwrap();
    }
}

fn numbers(queue: &Log<Chunk>) -> Vec<u32> {
    let chunks = queue.reader().map(|frame| frame.unwrap().entry);
    chunks.map(|chunk| str::from_utf8(&chunk.data[chunk.ranges().next().unwrap()]).unwrap().parse().unwrap()).collect()
}

fn segments(root: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(root.join("queues/listen")).unwrap().map(|entry| entry.unwrap().path());
    let mut segments: Vec<PathBuf> = paths.filter(|path| path.extension().is_some()).collect();
    segments.sort();
    segments
}

#[test]
fn reading_resumes_at_the_cursor_and_finished_segments_go() {
    let root = tempfile::tempdir().unwrap();
    let (repository, queue) = open(root.path());
    append(&queue, 0..10);
    assert_eq!(segments(root.path()).len(), 4);
    queue.release(queue.reader().nth(6).unwrap().unwrap().end).unwrap();
    assert_eq!(segments(root.path()).len(), 2);
    drop((repository, queue));

    let (_repository, queue) = open(root.path());
    append(&queue, 10..12);
    assert_eq!(numbers(&queue), [7, 8, 9, 10, 11]);
    assert_eq!(queue.backlog().messages, 5);
}

#[test]
fn a_torn_tail_is_cut_and_damage_elsewhere_is_set_aside() {
    let root = tempfile::tempdir().unwrap();
    append(&open(root.path()).1, 0..9);
    let files = segments(root.path());
    let (mut first, last) = (fs::read(&files[0]).unwrap(), fs::read(&files[2]).unwrap());
    let middle = first.len() / 2;
    first[middle] ^= 1;
    fs::write(&files[0], first).unwrap();
    fs::write(&files[2], &last[..last.len() - 1]).unwrap();

    let (_repository, queue) = open(root.path());
    append(&queue, 9..10);
    assert_eq!(numbers(&queue), [0, 2, 3, 4, 5, 6, 7, 9]);
    assert_eq!((queue.damage().messages, queue.damage().tail_bytes), (1, last.len() as u64 / 3 - 1));
    assert_eq!(fs::read_dir(root.path().join("queues/listen/damaged")).unwrap().count(), 2);
}

#[test]
fn there_is_one_writer_and_any_number_of_readers() {
    let root = tempfile::tempdir().unwrap();
    let (_repository, queue) = open(root.path());
    append(&queue, 0..2);
    assert!(matches!(Repository::open(root.path()), Err(OpenError::Locked(_))));
    assert_eq!(numbers(&Repository::inspect(root.path()).unwrap().queue("listen").unwrap()), [0, 1]);
}

#[test]
fn a_later_format_is_refused() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("format-2"), "").unwrap();
    assert!(matches!(Repository::open(root.path()), Err(OpenError::TooNew { version: 2, .. })));
}
