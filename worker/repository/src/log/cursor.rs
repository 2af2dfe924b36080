//! The cursor file: a position and its CRC-32, overwritten in place. Losing it repeats messages, and loses none.

use std::io;
use std::path::Path;

use super::Position;
use crate::{Disk, DiskFile, Open};

pub(super) const FILE_NAME: &str = "cursor";

pub(super) fn read(disk: &dyn Disk, directory: &Path) -> Option<Position> {
    let bytes = disk.open(&directory.join(FILE_NAME), Open::Read).ok()?.read_at(0, 20).ok()?;
    let (mut position, checksum) = bytes.split_at(16);
    (crc32fast::hash(position).to_le_bytes() == checksum).then(|| Position::get(&mut position))
}

pub(super) fn write(file: &dyn DiskFile, position: Position) -> io::Result<()> {
    let mut bytes = Vec::new();
    position.put(&mut bytes);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    file.write_at(&bytes, 0)
}
