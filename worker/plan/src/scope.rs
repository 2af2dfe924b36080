//! What a step's settings may refer to, and the checks that several steps share.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use weirline_crds::{self as crds, HBase, Kafka, NamedSchema, Secret, SecretKeyRef, Service, ServiceKind};
use weirline_expression::{Expression, RecordPath};
use weirline_record::{Reader, Writer, avro, syslog};

use crate::actions::{Key, is_resource_name};
use crate::compile::Entry;
use crate::place::{Place, Problems, hint, list};

pub(crate) struct Declarations {
    services: Vec<Entry<Service>>,
    schemas: Vec<Entry<Arc<avro::Schema>>>,
}

impl Declarations {
    pub fn new(services: Vec<Entry<Service>>, schemas: Vec<Entry<NamedSchema>>, problems: &mut Problems) -> Self {
        for service in &services {
            let (place, addresses) = match service.parsed.as_ref().map(|service| &service.kind) {
                Some(ServiceKind::Kafka(kafka)) => (service.place.key("kafka").key("brokers"), &kafka.brokers),
                Some(ServiceKind::HBase(hbase)) => (service.place.key("hbase").key("zookeeper"), &hbase.zookeeper),
                None => continue,
            };
            for (index, text) in addresses.iter().enumerate().filter(|(_, text)| !text.split(',').all(is_address)) {
                problems.add(&place.index(index), format!("expected `host:port`, found `{text}`"));
            }
        }
        let schemas = schemas.into_iter().map(|Entry { name, place, parsed }| {
            let parsed =
                parsed.and_then(|schema| problems.accept(&place.key("avro"), avro::Schema::parse(&schema.avro)));
            Entry { name, place, parsed: parsed.map(Arc::new) }
        });
        Declarations { services, schemas: schemas.collect() }
    }
}

fn is_address(text: &str) -> bool {
    let text = text.trim();
    let (host, port) = text.rsplit_once(':').filter(|_| !text.ends_with(']')).unwrap_or((text, "1"));
    !host.is_empty() && !host.contains([' ', '/']) && port.parse::<u16>().is_ok()
}

/// Each method notes what is wrong, and then returns `None`. Settings are given as paths such as `["reader", "avro"]`.
pub(crate) struct Scope<'a> {
    pub declarations: &'a Declarations,
    pub place: Place,
    pub problems: &'a mut Problems,
    /// The names of the Secrets that steps refer to.
    pub secrets: &'a mut BTreeSet<String>,
}

impl Scope<'_> {
    /// Makes settings count from the key that names the step's type.
    pub fn enter(&mut self, step_type: &str) -> &mut Self {
        self.place = self.place.key(step_type);
        self
    }

    pub fn accept<T>(&mut self, setting: &[&str], result: Result<T, impl Display>) -> Option<T> {
        let place = setting.iter().fold(self.place.clone(), |place, key| place.key(key));
        self.problems.accept(&place, result)
    }

    pub fn require(&mut self, setting: &[&str], holds: bool, rule: impl Display) -> Option<()> {
        self.accept(setting, if holds { Ok(()) } else { Err(rule) })
    }

    /// Compiles every entry of a map, even after one has failed.
    pub fn each<'m, T, E: Display>(
        &mut self,
        setting: &str,
        entries: impl IntoIterator<Item = (&'m String, &'m String)>,
        compile: impl Fn(&str) -> Result<T, E>,
    ) -> Option<Vec<(String, T)>> {
        let compiled =
            entries.into_iter().map(|(key, text)| Some((key.clone(), self.accept(&[setting, key], compile(text))?)));
        compiled.collect::<Vec<_>>().into_iter().collect()
    }

    pub fn key(&mut self, setting: &str, text: &str) -> Option<Key> {
        let key = if text.contains("${") {
            Expression::parse(text).map(Key::Expression)
        } else {
            RecordPath::parse(text).map(Key::Path)
        };
        self.accept(&[setting], key)
    }

    /// Its name and key become a path, so they must be what Kubernetes allows.
    pub fn secret(&mut self, setting: &[&str], secret: &Secret) {
        let is_plain = |text: &String| is_resource_name(text) && !text.starts_with("..") && text != ".";
        let SecretKeyRef { name, key } = &secret.secret_key_ref;
        let rule = "a Secret's name and key have only letters, digits, `.`, `_` and `-`";
        self.require(setting, is_plain(name) && is_plain(key), rule);
        self.secrets.insert(name.clone());
    }

    pub fn kafka(&mut self, name: Option<&str>) -> Option<Kafka> {
        self.service("kafka", name, |kind| if let ServiceKind::Kafka(kafka) = kind { Some(kafka) } else { None })
    }

    pub fn hbase(&mut self, name: Option<&str>) -> Option<HBase> {
        self.service("hbase", name, |kind| if let ServiceKind::HBase(hbase) = kind { Some(hbase) } else { None })
    }

    fn service<T: Clone>(&mut self, kind: &str, name: Option<&str>, pick: fn(&ServiceKind) -> Option<&T>) -> Option<T> {
        let services = &self.declarations.services;
        let fitting: Vec<(&str, &T)> =
            services.iter().filter_map(|entry| Some((&*entry.name, pick(&entry.parsed.as_ref()?.kind)?))).collect();
        let names = fitting.iter().map(|(name, _)| *name);
        let found = match (name, &fitting[..]) {
            (None, [(_, only)]) => Ok(*only),
            (Some(name), _) if let Some((_, found)) = fitting.iter().find(|(known, _)| *known == name) => Ok(*found),
            // It may be the one that has a problem of its own.
            _ if services.iter().any(|entry| entry.parsed.is_none()) => return None,
            (None, []) => Err(format!("the flow has no `{kind}` service")),
            (None, _) => Err(format!("say which of {} is meant", list(names))),
            (Some(name), _) => Err(format!("the flow has no `{kind}` service named `{name}`{}", hint(name, names))),
        };
        self.accept(&["service"], found).cloned()
    }

    fn schema(&mut self, setting: &str, name: &str) -> Option<Arc<avro::Schema>> {
        let schemas = &self.declarations.schemas;
        let unknown = || format!("unknown schema `{name}`{}", hint(name, schemas.iter().map(|entry| &*entry.name)));
        let found = schemas.iter().find(|entry| entry.name == name).ok_or_else(unknown);
        self.accept(&[setting, "avro", "schema"], found)?.parsed.clone()
    }

    pub fn reader(&mut self, reader: Option<&crds::Reader>) -> Option<Option<Reader>> {
        Some(match reader {
            None => None,
            Some(crds::Reader::Json(_)) => Some(Reader::Json),
            Some(crds::Reader::Avro(avro)) => Some(Reader::Avro(self.schema("reader", &avro.schema)?)),
            Some(crds::Reader::Syslog(syslog)) => {
                let zone = syslog::Zone::named(syslog.time_zone.as_deref().unwrap_or("UTC"));
                Some(Reader::Syslog(self.accept(&["reader", "syslog", "timeZone"], zone)?))
            }
        })
    }

    /// For a source that splits its input at newlines.
    pub fn text_reader(&mut self, reader: Option<&crds::Reader>) -> Option<Option<Reader>> {
        let rule = "bare Avro is binary, and cannot be told apart by lines";
        self.require(&["reader", "avro"], !matches!(reader, Some(crds::Reader::Avro(_))), rule)?;
        self.reader(reader)
    }

    pub fn writer(&mut self, writer: Option<&crds::Writer>) -> Option<Option<Writer>> {
        Some(match writer {
            None => None,
            Some(crds::Writer::Json(_)) => Some(Writer::Json),
            Some(crds::Writer::Avro(avro)) => {
                let unknown_fields = match avro.unknown_fields {
                    crds::UnknownFields::Fail => avro::UnknownFields::Fail,
                    crds::UnknownFields::Drop => avro::UnknownFields::Drop,
                };
                Some(Writer::Avro(self.schema("writer", &avro.schema)?, unknown_fields))
            }
        })
    }
}
