//! The parts of HBase's protobuf messages that this client uses. `required` marks a field that is always sent.

use bytes::Bytes;

/// Values of [`Mutation::mutate_type`].
pub const PUT: i32 = 2;
pub const DELETE: i32 = 3;

impl RegionSpecifier {
    pub fn named(full_name: Bytes) -> RegionSpecifier {
        RegionSpecifier { kind: 1, value: full_name }
    }
}

#[derive(prost::Message)]
pub struct UserInformation {
    #[prost(string, required, tag = "1")]
    pub effective_user: String,
}

#[derive(prost::Message)]
pub struct VersionInfo {
    #[prost(string, required, tag = "1")]
    pub version: String,
    #[prost(string, required, tag = "2")]
    pub url: String,
    #[prost(string, required, tag = "3")]
    pub revision: String,
    #[prost(string, required, tag = "4")]
    pub user: String,
    #[prost(string, required, tag = "5")]
    pub date: String,
    #[prost(string, required, tag = "6")]
    pub src_checksum: String,
    #[prost(uint32, required, tag = "7")]
    pub version_major: u32,
    #[prost(uint32, required, tag = "8")]
    pub version_minor: u32,
}

#[derive(prost::Message)]
pub struct ConnectionHeader {
    #[prost(message, required, tag = "1")]
    pub user_info: UserInformation,
    #[prost(string, required, tag = "2")]
    pub service_name: String,
    #[prost(string, required, tag = "3")]
    pub cell_block_codec_class: String,
    #[prost(message, required, tag = "5")]
    pub version_info: VersionInfo,
}

#[derive(prost::Message)]
pub struct CellBlockMeta {
    #[prost(uint32, required, tag = "1")]
    pub length: u32,
}

#[derive(prost::Message)]
pub struct RequestHeader {
    #[prost(uint32, required, tag = "1")]
    pub call_id: u32,
    #[prost(string, required, tag = "3")]
    pub method_name: String,
    #[prost(bool, required, tag = "4")]
    pub request_param: bool,
    #[prost(message, optional, tag = "5")]
    pub cell_block_meta: Option<CellBlockMeta>,
    #[prost(uint32, required, tag = "7")]
    pub timeout: u32,
}

#[derive(prost::Message)]
pub struct ExceptionResponse {
    #[prost(string, required, tag = "1")]
    pub exception_class_name: String,
    #[prost(string, required, tag = "2")]
    pub stack_trace: String,
}

#[derive(prost::Message)]
pub struct ResponseHeader {
    #[prost(uint32, required, tag = "1")]
    pub call_id: u32,
    #[prost(message, optional, tag = "2")]
    pub exception: Option<ExceptionResponse>,
}

#[derive(prost::Message)]
pub struct ServerName {
    #[prost(string, required, tag = "1")]
    pub host_name: String,
    #[prost(uint32, required, tag = "2")]
    pub port: u32,
}

#[derive(prost::Message)]
pub struct MetaRegionServer {
    #[prost(message, required, tag = "1")]
    pub server: ServerName,
}

#[derive(prost::Message)]
pub struct RegionInfo {
    #[prost(bytes = "bytes", required, tag = "3")]
    pub start_key: Bytes,
    #[prost(bytes = "bytes", required, tag = "4")]
    pub end_key: Bytes,
    #[prost(bool, required, tag = "5")]
    pub offline: bool,
    #[prost(bool, required, tag = "6")]
    pub split: bool,
}

#[derive(prost::Message)]
pub struct RegionSpecifier {
    #[prost(int32, required, tag = "1")]
    pub kind: i32,
    #[prost(bytes = "bytes", required, tag = "2")]
    pub value: Bytes,
}

#[derive(prost::Message)]
pub struct Column {
    #[prost(bytes = "bytes", required, tag = "1")]
    pub family: Bytes,
}

#[derive(prost::Message)]
pub struct Scan {
    #[prost(message, repeated, tag = "1")]
    pub column: Vec<Column>,
    #[prost(bytes = "bytes", required, tag = "3")]
    pub start_row: Bytes,
    #[prost(bytes = "bytes", required, tag = "4")]
    pub stop_row: Bytes,
    #[prost(bool, required, tag = "15")]
    pub reversed: bool,
}

#[derive(prost::Message)]
pub struct ScanRequest {
    #[prost(message, required, tag = "1")]
    pub region: RegionSpecifier,
    #[prost(message, required, tag = "2")]
    pub scan: Scan,
    #[prost(uint32, required, tag = "4")]
    pub number_of_rows: u32,
    #[prost(bool, required, tag = "5")]
    pub close_scanner: bool,
    #[prost(uint32, required, tag = "11")]
    pub limit_of_rows: u32,
}

#[derive(prost::Message)]
pub struct ScanResponse {
    #[prost(uint32, repeated, tag = "1")]
    pub cells_per_result: Vec<u32>,
}

#[derive(prost::Message)]
pub struct Mutation {
    #[prost(int32, required, tag = "2")]
    pub mutate_type: i32,
    #[prost(int32, required, tag = "8")]
    pub associated_cell_count: i32,
}

#[derive(prost::Message)]
pub struct Action {
    #[prost(uint32, required, tag = "1")]
    pub index: u32,
    #[prost(message, required, tag = "2")]
    pub mutation: Mutation,
}

#[derive(prost::Message)]
pub struct RegionAction {
    #[prost(message, required, tag = "1")]
    pub region: RegionSpecifier,
    #[prost(message, repeated, tag = "3")]
    pub action: Vec<Action>,
}

#[derive(prost::Message)]
pub struct MultiRequest {
    #[prost(message, repeated, tag = "1")]
    pub region_action: Vec<RegionAction>,
}

#[derive(prost::Message)]
pub struct NameBytesPair {
    #[prost(string, required, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", required, tag = "2")]
    pub value: Bytes,
}

#[derive(prost::Message)]
pub struct ResultOrException {
    #[prost(uint32, required, tag = "1")]
    pub index: u32,
    #[prost(message, optional, tag = "3")]
    pub exception: Option<NameBytesPair>,
}

#[derive(prost::Message)]
pub struct RegionActionResult {
    #[prost(message, repeated, tag = "1")]
    pub result_or_exception: Vec<ResultOrException>,
    #[prost(message, optional, tag = "2")]
    pub exception: Option<NameBytesPair>,
}

#[derive(prost::Message)]
pub struct MultiResponse {
    #[prost(message, repeated, tag = "1")]
    pub region_action_result: Vec<RegionActionResult>,
}
