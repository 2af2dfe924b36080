//! The `reader` and `writer` settings.

use std::sync::Arc;

use weirline_crds::{self as crds, AvroCodec, AvroFraming, SchemaRegistry};
use weirline_java::DatePattern;
use weirline_record::avro::{self, Catalog, Container, Framing, Origin, Schema};
use weirline_record::{Codec, Lines, Reader, UnknownFields, Writer, csv, syslog};

use crate::scope::Scope;

/// What a step needs from a schema registry. The answers go into the catalog, where its reader or writer finds them.
#[derive(Debug)]
pub struct RegistryUse {
    pub service: SchemaRegistry,
    pub catalog: Arc<Catalog>,
    /// For a writer. A reader needs the ids that its messages name.
    pub subject: Option<Subject>,
}

#[derive(Debug)]
pub struct Subject {
    pub name: String,
    /// Without it, the latest is meant.
    pub schema: Option<Arc<Schema>>,
    pub registers: bool,
}

const BINARY: &str = "Avro is binary, and cannot be told apart by lines";

impl Scope<'_> {
    pub fn reader(&mut self, reader: Option<&crds::Reader>) -> Option<Option<Reader>> {
        let Some(reader) = reader else { return Some(None) };
        Some(Some(match reader {
            crds::Reader::Json(_) => Reader::Json,
            crds::Reader::Lines(lines) => Reader::Lines(Lines { field: lines.field.clone() }),
            crds::Reader::Avro(avro) => {
                Reader::Avro(self.within(&["reader", "avro"], |it| it.avro_input(avro))?.into())
            }
            crds::Reader::Csv(csv) => Reader::Csv(self.within(&["reader", "csv"], |it| it.csv_dialect(csv))?.into()),
            crds::Reader::Syslog(syslog) => {
                let zone = syslog::Zone::named(syslog.time_zone.as_deref().unwrap_or("UTC"));
                Reader::Syslog(self.accept(&["reader", "syslog", "timeZone"], zone)?)
            }
        }))
    }

    /// For input in which the reader has to find where each record ends.
    pub fn stream_reader(&mut self, reader: Option<&crds::Reader>) -> Option<Option<Reader>> {
        let reader = self.reader(reader)?;
        let rule = "Confluent's framing has no length, so it needs a source that keeps messages apart";
        self.require(&["reader", "avro", "registry"], self.registry_uses.is_empty(), rule).map(|()| reader)
    }

    /// For a source whose messages are text.
    pub fn text_reader(&mut self, reader: Option<&crds::Reader>) -> Option<Option<Reader>> {
        self.require(&["reader", "avro"], !matches!(reader, Some(crds::Reader::Avro(_))), BINARY)?;
        self.reader(reader)
    }

    /// For a source that splits its input at newlines.
    pub fn line_reader(&mut self, reader: Option<&crds::Reader>) -> Option<Option<Reader>> {
        let has_header = matches!(reader, Some(crds::Reader::Csv(csv)) if csv.header != Some(false));
        self.require(
            &["reader", "csv"],
            !has_header,
            "each line is read by itself; set `header: false` and `columns`",
        )?;
        self.text_reader(reader)
    }

    /// `topic` gives a registry's subject its default.
    pub fn writer(&mut self, writer: Option<&crds::Writer>, topic: Option<&str>) -> Option<Option<Writer>> {
        let Some(writer) = writer else { return Some(None) };
        Some(Some(match writer {
            crds::Writer::Json(json) => {
                Writer::Json { is_array: json.array == Some(true), is_pretty: json.pretty == Some(true) }
            }
            crds::Writer::Lines(lines) => Writer::Lines(Lines { field: lines.field.clone() }),
            crds::Writer::Csv(csv) => Writer::Csv(self.within(&["writer", "csv"], |it| it.csv_output(csv))?.into()),
            crds::Writer::Avro(avro) => {
                let framing = self.within(&["writer", "avro"], |it| it.avro_framing(avro, topic))?;
                Writer::Avro(avro::Output { framing, unknown_fields: unknown_fields(avro.unknown_fields) }.into())
            }
        }))
    }

    fn avro_input(&mut self, reader: &crds::AvroReader) -> Option<avro::Input> {
        let target = self.optional_schema("schema", reader.schema.as_deref());
        let written = self.optional_schema("writerSchema", reader.writer_schema.as_deref())?;
        let origin = match &reader.registry {
            Some(name) => {
                self.require(&["writerSchema"], written.is_none(), "does not go with `registry`, which has it");
                Origin::Registry(self.use_registry(name, None)?)
            }
            None => Origin::Flow { bare: written.or(target.clone()?), known: self.declarations.schemas() },
        };
        Some(avro::Input { origin, target: target? })
    }

    fn avro_framing(&mut self, writer: &crds::AvroWriter, topic: Option<&str>) -> Option<Framing> {
        let schema = self.optional_schema("schema", writer.schema.as_deref())?;
        let is_container = writer.framing == Some(AvroFraming::Container);
        self.require(&["codec"], writer.codec.is_none() || is_container, "needs `framing: container`");
        if let Some(registry) = &writer.registry {
            let registers = writer.register == Some(true);
            self.require(&["framing"], writer.framing.is_none(), "does not go with `registry`, which has its own");
            self.require(&["register"], !registers || schema.is_some(), "needs `schema`");
            let name = writer.subject.clone().or(topic.map(|topic| format!("{topic}-value")));
            let name = self.accept(&[], name.ok_or("`subject` is missing"))?;
            return self.use_registry(registry, Some(Subject { name, schema, registers })).map(Framing::Confluent);
        }
        let is_plain = writer.subject.is_none() && writer.register.is_none();
        self.require(&[], is_plain, "`subject` and `register` need `registry`");
        let schema = self.accept(&[], schema.ok_or("`schema` is missing"))?;
        let codec = writer.codec.map(|codec| match codec {
            AvroCodec::Deflate => Codec::RawDeflate,
            AvroCodec::Snappy => Codec::RawSnappy,
            AvroCodec::Zstandard => Codec::Zstd,
            AvroCodec::Bzip2 => Codec::Bzip2,
            AvroCodec::Xz => Codec::Xz,
        });
        Some(match writer.framing.unwrap_or(AvroFraming::Bare) {
            AvroFraming::Bare => Framing::Bare(schema),
            AvroFraming::SingleObject => Framing::SingleObject(schema),
            AvroFraming::Container => Framing::Container(Container::new(schema, codec)),
        })
    }

    fn use_registry(&mut self, name: &str, subject: Option<Subject>) -> Option<Arc<Catalog>> {
        let (service, catalog) = (self.registry(name)?, Arc::<Catalog>::default());
        self.registry_uses.push(RegistryUse { service, catalog: catalog.clone(), subject });
        Some(catalog)
    }

    fn csv_dialect(&mut self, reader: &crds::CsvReader) -> Option<csv::Dialect> {
        let (separator, quote) = self.csv_marks(reader.separator.as_deref(), reader.quote.as_deref())?;
        let (escape, charset) =
            (self.mark("escape", reader.escape.as_deref()), self.charset(reader.charset.as_deref()));
        let (has_header, schema) = (reader.header != Some(false), self.csv_schema(reader.schema.as_deref())?);
        let columns = match &schema {
            Some(schema) if reader.columns.is_empty() => schema.field_names(),
            _ => reader.columns.clone(),
        };
        self.require(&["columns"], !has_header || reader.columns.is_empty(), "needs `header: false`");
        self.require(&["header"], has_header || !columns.is_empty(), "without one, give `columns` or a `schema`");
        self.require(
            &["timeZone"],
            reader.time_zone.is_none() || reader.timestamp_format.is_some(),
            "needs `timestampFormat`",
        );
        let mut pattern = |setting, text: &Option<String>| {
            self.require(&[setting], text.is_none() || schema.is_some(), "needs a `schema`, or all is text");
            self.optional(setting, text.as_deref(), DatePattern::parse)
        };
        let patterns =
            (pattern("dateFormat", &reader.date_format), pattern("timestampFormat", &reader.timestamp_format));
        Some(csv::Dialect {
            zone: self.time_zone(reader.time_zone.as_deref())?,
            has_header,
            separator,
            quote,
            escape: escape?.filter(|escape| *escape != quote),
            trims: reader.trim,
            skipped_lines: reader.skip_lines.map(usize::from),
            columns,
            null: reader.null_text.clone(),
            charset: charset?.filter(|charset| charset.name() != "UTF-8"),
            schema,
            date_pattern: patterns.0?,
            timestamp_pattern: patterns.1?,
        })
    }

    fn csv_output(&mut self, writer: &crds::CsvWriter) -> Option<csv::Output> {
        let (separator, quote) = self.csv_marks(writer.separator.as_deref(), writer.quote.as_deref())?;
        let (schema, charset) = (self.csv_schema(writer.schema.as_deref())?, self.charset(writer.charset.as_deref())?);
        self.require(&["charset"], charset.is_none_or(|charset| charset.is_ascii_compatible()), "can only be read");
        let (separator, null) = (separator.unwrap_or(b','), writer.null_text.clone().unwrap_or_default());
        let is_plain = !null.bytes().any(|byte| [separator, quote, b'\n', b'\r'].contains(&byte));
        self.require(&["nullText"], is_plain, "cannot hold the separator, the quote or a line break");
        let style = csv::Style {
            has_header: writer.header != Some(false),
            separator,
            quote,
            quotes_all: writer.quote_all == Some(true),
            quotes_empty_text: schema.is_some(),
            line_break: if writer.crlf == Some(true) { b"\r\n" } else { b"\n" },
            null,
            guards_formulas: writer.formula_guard != Some(false),
            charset: charset.filter(|charset| charset.name() != "UTF-8"),
            unknown_fields: unknown_fields(writer.unknown_fields),
        };
        let columns = Some(writer.columns.clone()).filter(|columns| !columns.is_empty());
        Some(csv::Output::new(style, columns.or(schema.map(|schema| schema.field_names()))))
    }

    fn csv_schema(&mut self, name: Option<&str>) -> Option<Option<Arc<Schema>>> {
        let schema = self.optional_schema("schema", name)?;
        let has_fields = schema.as_ref().is_none_or(|schema| !schema.field_names().is_empty());
        self.require(&["schema"], has_fields, "must be that of a record with fields").map(|()| schema)
    }

    fn csv_marks(&mut self, separator: Option<&str>, quote: Option<&str>) -> Option<(Option<u8>, u8)> {
        let (separator, quote) = (self.mark("separator", separator), self.mark("quote", quote)?.unwrap_or(b'"'));
        self.require(&["quote"], separator?.unwrap_or(b',') != quote, "is the separator too")?;
        Some((separator?, quote))
    }

    fn mark(&mut self, setting: &str, text: Option<&str>) -> Option<Option<u8>> {
        self.optional(setting, text, |text| match *text.as_bytes() {
            [b'\\', b't'] => Ok(b'\t'),
            [byte] if !b"\r\n".contains(&byte) => Ok(byte),
            _ => Err("must be one ASCII character, and no line break"),
        })
    }

    fn charset(&mut self, name: Option<&str>) -> Option<Option<&'static csv::Charset>> {
        self.optional("charset", name, |name| {
            let unknown = || format!("unknown charset `{name}`; try `UTF-8`, `windows-1252` or `UTF-16LE`");
            csv::Charset::for_label_no_replacement(name.as_bytes()).ok_or_else(unknown)
        })
    }
}

fn unknown_fields(setting: Option<crds::UnknownFields>) -> UnknownFields {
    if setting == Some(crds::UnknownFields::Drop) { UnknownFields::Drop } else { UnknownFields::Fail }
}
