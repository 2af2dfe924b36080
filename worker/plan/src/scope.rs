//! What a step's settings may refer to, and the checks that several steps share.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::tz::TimeZone;
use weirline_crds::{
    HBase, Kafka, NamedSchema, SchemaRegistry, Secret, SecretKeyRef, Service, ServiceKind, Sftp, Size,
};
use weirline_expression::{Expression, RecordPath};
use weirline_record::avro;

use crate::RegistryUse;
use crate::actions::{Key, is_resource_name};
use crate::compile::Entry;
use crate::place::{Place, Problems, hint, list};

/// An arena counts its bytes in 32 bits, and this leaves room for what is made from them.
const MOST_MESSAGE_BYTES: u64 = 256 << 20;

pub(crate) struct Declarations {
    services: Vec<Entry<Service>>,
    schemas: Vec<Entry<Arc<avro::Schema>>>,
}

impl Declarations {
    pub fn new(services: Vec<Entry<Service>>, schemas: Vec<Entry<NamedSchema>>, problems: &mut Problems) -> Self {
        let schemas = schemas.into_iter().map(|Entry { name, place, parsed }| {
            let parsed =
                parsed.and_then(|schema| problems.accept(&place.key("avro"), avro::Schema::parse(&schema.avro)));
            Entry { name, place, parsed: parsed.map(Arc::new) }
        });
        Declarations { services, schemas: schemas.collect() }
    }

    pub fn schemas(&self) -> Vec<Arc<avro::Schema>> {
        self.schemas.iter().filter_map(|entry| entry.parsed.clone()).collect()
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
    /// Those of the step at hand.
    pub registry_uses: Vec<RegistryUse>,
}

impl Scope<'_> {
    /// Makes settings count from the key that names the step's type.
    pub fn enter(&mut self, step_type: &str) -> &mut Self {
        self.place = self.place.key(step_type);
        self
    }

    /// Makes settings count from `place` for a while.
    pub fn at<T>(&mut self, place: Place, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.place, place);
        let checked = check(self);
        self.place = outer;
        checked
    }

    pub fn within<T>(&mut self, setting: &[&str], check: impl FnOnce(&mut Self) -> T) -> T {
        self.at(setting.iter().fold(self.place.clone(), |place, key| place.key(key)), check)
    }

    pub fn check_services(&mut self) {
        for Entry { place, parsed, .. } in &self.declarations.services {
            let (place, addresses) = match parsed.as_ref().map(|service| &service.kind) {
                Some(ServiceKind::Kafka(kafka)) => (place.key("kafka").key("brokers"), &kafka.brokers),
                Some(ServiceKind::HBase(hbase)) => (place.key("hbase").key("zookeeper"), &hbase.zookeeper),
                Some(ServiceKind::SchemaRegistry(registry)) => {
                    self.at(place.key("schemaRegistry"), |scope| {
                        (scope.url(&registry.url), scope.http_client(&registry.client))
                    });
                    continue;
                }
                Some(ServiceKind::Sftp(sftp)) => {
                    self.at(place.key("sftp"), |scope| scope.check_sftp(sftp));
                    continue;
                }
                None => continue,
            };
            for (index, text) in addresses.iter().enumerate().filter(|(_, text)| !text.split(',').all(is_address)) {
                self.problems.add(&place.index(index), format!("expected `host:port`, found `{text}`"));
            }
        }
    }

    fn check_sftp(&mut self, sftp: &Sftp) {
        let Sftp { address, password, private_key, passphrase, known_hosts, .. } = sftp;
        self.require(&["address"], is_address(address), format!("expected `host:port`, found `{address}`"));
        self.require(&[], password.is_some() || private_key.is_some(), "needs `privateKey` or `password`");
        self.require(&["passphrase"], passphrase.is_none() || private_key.is_some(), "needs `privateKey`");
        let is_clear = known_hosts.is_none() || !sftp.insecure_skip_host_key_check;
        self.require(&["knownHosts"], is_clear, "does not go with `insecureSkipHostKeyCheck`");
        let secrets = [password, private_key, passphrase, known_hosts];
        for (setting, secret) in ["password", "privateKey", "passphrase", "knownHosts"].into_iter().zip(secrets) {
            secret.iter().for_each(|secret| self.secret(&[setting], secret));
        }
    }

    pub fn accept<T>(&mut self, setting: &[&str], result: Result<T, impl Display>) -> Option<T> {
        self.within(setting, |scope| scope.problems.accept(&scope.place, result))
    }

    pub fn require(&mut self, setting: &[&str], holds: bool, rule: impl Display) -> Option<()> {
        self.accept(setting, if holds { Ok(()) } else { Err(rule) })
    }

    pub fn optional<T, E: Display>(
        &mut self,
        setting: &str,
        text: Option<&str>,
        compile: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<Option<T>> {
        self.accept(&[setting], text.map(compile).transpose())
    }

    /// A bound on one message.
    pub fn bytes(&mut self, setting: &str, size: Option<Size>, default: usize) -> usize {
        let rule = format!("must be at most {}", Size(MOST_MESSAGE_BYTES));
        self.require(&[setting], size.is_none_or(|size| size.0 <= MOST_MESSAGE_BYTES), rule);
        size.map_or(default, |size| size.0 as usize)
    }

    pub fn refuse_spelt_escapes(&mut self, setting: &str, text: &str) {
        let is_spelt_out = ["\\n", "\\r", "\\t", "\\0"].iter().any(|escape| text.contains(escape));
        self.require(&[setting], !is_spelt_out, "has a backslash in it; YAML reads escapes only in double quotes");
    }

    pub fn time_zone(&mut self, name: Option<&str>) -> Option<TimeZone> {
        Some(self.optional("timeZone", name, weirline_java::time_zone)?.unwrap_or(TimeZone::UTC))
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

    /// The fixed start of a directory, outside which no attribute may lead, and the rest.
    pub fn directory(&mut self, setting: &[&str], text: &str) -> Option<(PathBuf, Expression)> {
        let fixed_length = match text.find("${") {
            Some(expression) => text[..expression].rfind('/').map_or(0, |slash| slash + 1),
            None => text.len(),
        };
        let (root, rest) = text.split_at(fixed_length);
        let rule = "must start with a fixed directory, as in `/archive/${syslog.hostname}`";
        self.require(setting, !root.trim_matches('/').is_empty(), rule);
        Some((root.into(), self.accept(setting, Expression::parse(rest))?))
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
        self.service(
            ("service", "kafka"),
            name,
            |kind| if let ServiceKind::Kafka(kafka) = kind { Some(kafka) } else { None },
        )
    }

    pub fn hbase(&mut self, name: Option<&str>) -> Option<HBase> {
        self.service(
            ("service", "hbase"),
            name,
            |kind| if let ServiceKind::HBase(hbase) = kind { Some(hbase) } else { None },
        )
    }

    pub fn registry(&mut self, name: &str) -> Option<SchemaRegistry> {
        self.service(("registry", "schemaRegistry"), Some(name), |kind| match kind {
            ServiceKind::SchemaRegistry(registry) => Some(&**registry),
            _ => None,
        })
    }

    pub fn sftp(&mut self, name: &str) -> Option<Sftp> {
        self.service(("service", "sftp"), Some(name), |kind| match kind {
            ServiceKind::Sftp(sftp) => Some(&**sftp),
            _ => None,
        })
    }

    fn service<T: Clone>(
        &mut self,
        (setting, kind): (&str, &str),
        name: Option<&str>,
        pick: fn(&ServiceKind) -> Option<&T>,
    ) -> Option<T> {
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
        self.accept(&[setting], found).cloned()
    }

    pub fn optional_schema(&mut self, setting: &str, name: Option<&str>) -> Option<Option<Arc<avro::Schema>>> {
        let (Some(name), schemas) = (name, &self.declarations.schemas) else { return Some(None) };
        let unknown = || format!("unknown schema `{name}`{}", hint(name, schemas.iter().map(|entry| &*entry.name)));
        let found = schemas.iter().find(|entry| entry.name == name).ok_or_else(unknown);
        self.accept(&[setting], found)?.parsed.clone().map(Some)
    }
}
