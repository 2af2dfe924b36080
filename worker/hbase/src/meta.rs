//! Looks a row's region up in `hbase:meta`.

use bytes::Bytes;
use prost::Message;

use crate::connection::Call;
use crate::messages::{Column, RegionInfo, RegionSpecifier, Scan, ScanRequest, ScanResponse};
use crate::{Client, Error, cells};

const META_REGION: &str = "hbase:meta,,1";
/// A row of `hbase:meta` is `table,start key,id`. This sorts after every real id.
const LAST_ID: &[u8] = b",99999999999999";

pub(crate) struct Region {
    pub name: Bytes,
    pub start_key: Bytes,
    /// Empty for the table's last region.
    pub end_key: Bytes,
    pub server: String,
}

impl Region {
    pub fn holds(&self, row: &[u8]) -> bool {
        *self.start_key <= *row && (self.end_key.is_empty() || *row < *self.end_key)
    }
}

/// Scans backwards from where `row` would be.
pub(crate) async fn locate(client: &Client, table: &str, row: &[u8]) -> Result<Region, Error> {
    // The scan's start is a row key too, and has the same limit.
    let room = i16::MAX as usize - table.len() - 1 - LAST_ID.len();
    let scan = Scan {
        column: vec![Column { family: "info".into() }],
        start_row: [table.as_bytes(), b",", &row[..row.len().min(room)], LAST_ID].concat().into(),
        stop_row: format!("{table},,").into(),
        reversed: true,
    };
    // The parent of a split stays listed for a while, so more than the nearest row may be needed.
    let rows = 4;
    let region = RegionSpecifier::named(META_REGION.into());
    let request = ScanRequest { region, scan, number_of_rows: rows, limit_of_rows: rows, close_scanner: true };
    let call = Call { method: "Scan", request: &request, cells: &[] };
    let (response, block): (ScanResponse, _) = match client.call(&client.meta.server().await?, call).await {
        Ok(answer) => answer,
        Err(error) => {
            client.meta.forget().await;
            return Err(error);
        }
    };
    if response.cells_per_result.is_empty() {
        return Err(Error::NoTable(table.into()));
    }
    let mut cells = cells::read(&block);
    let mut regions = response.cells_per_result.iter().filter_map(|&count| parse(cells.by_ref().take(count as usize)));
    regions.find(|region| region.holds(row)).ok_or_else(|| Error::RegionOffline(table.into()))
}

/// `None` for a region that nobody serves.
fn parse<'a>(cells: impl Iterator<Item = cells::Cell<'a>>) -> Option<Region> {
    let cells: Vec<_> = cells.collect();
    let value = |qualifier: &[u8]| cells.iter().find(|cell| cell.qualifier == qualifier).map(|cell| cell.value);
    let info = RegionInfo::decode(value(b"regioninfo")?.strip_prefix(b"PBUF")?).ok()?;
    let server = String::from_utf8(value(b"server")?.to_vec()).ok()?;
    let name = Bytes::copy_from_slice(cells.first()?.row);
    (!info.offline && !info.split).then_some(Region { name, start_key: info.start_key, end_key: info.end_key, server })
}
