//! TLS, with certificates that may be renewed while the listener runs.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use parking_lot::Mutex;
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};
use tokio_rustls::server::TlsStream;
use weirline_crds::{ClientAuth, Secret, ServerTls};
use weirline_repository::Attribute;
use x509_cert::Certificate;
use x509_cert::der::Decode;

use crate::listener::attribute;

const RELOAD_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Tls {
    /// The certificate, its key, and perhaps the clients' authorities.
    paths: Vec<PathBuf>,
    client_auth: ClientAuth,
    loaded: Mutex<Loaded>,
}

struct Loaded {
    when: Instant,
    files: Vec<Vec<u8>>,
    config: Arc<ServerConfig>,
}

impl Tls {
    pub fn load(settings: &ServerTls, secrets: &Path) -> anyhow::Result<Tls> {
        let path = |secret: &Secret| secret.path(secrets);
        let paths: Vec<PathBuf> =
            [&settings.certificate, &settings.private_key].into_iter().chain(&settings.client_ca).map(path).collect();
        let (files, client_auth) = (read(&paths)?, settings.client_auth.unwrap_or_default());
        let loaded = Loaded { when: Instant::now(), config: configure(&files, client_auth)?, files };
        Ok(Tls { paths, client_auth, loaded: Mutex::new(loaded) })
    }

    /// A renewal that is faulty, or only half written, leaves the last good one in use.
    fn config(&self) -> Arc<ServerConfig> {
        let mut loaded = self.loaded.lock();
        if loaded.when.elapsed() > RELOAD_INTERVAL {
            loaded.when = Instant::now();
            let reloaded = read(&self.paths).and_then(|files| {
                if files != std::mem::replace(&mut loaded.files, files.clone()) {
                    loaded.config = configure(&files, self.client_auth)?;
                    tracing::info!("loaded a renewed certificate");
                }
                Ok(())
            });
            if let Err(error) = reloaded {
                tracing::warn!(error = format!("{error:#}"), "cannot load the renewed certificate");
            }
        }
        loaded.config.clone()
    }

    /// Adds the names in the client's certificate to `attributes`.
    pub async fn accept(&self, socket: TcpStream, attributes: &mut Vec<Attribute>) -> io::Result<TlsStream<TcpStream>> {
        let stream = TlsAcceptor::from(self.config()).accept(socket).await?;
        let certificate =
            stream.get_ref().1.peer_certificates().and_then(|chain| Certificate::from_der(chain.first()?).ok());
        if let Some(certificate) = certificate.as_ref().map(Certificate::tbs_certificate) {
            attributes.push(attribute("client.certificate.subject.dn", certificate.subject().to_string()));
            attributes.push(attribute("client.certificate.issuer.dn", certificate.issuer().to_string()));
        }
        Ok(stream)
    }
}

fn read(paths: &[PathBuf]) -> anyhow::Result<Vec<Vec<u8>>> {
    paths
        .iter()
        .map(|path| std::fs::read(path).with_context(|| format!("cannot read the secret {}", path.display())))
        .collect()
}

/// The PEM parser's own errors quote their input, so they are left out.
fn configure(files: &[Vec<u8>], client_auth: ClientAuth) -> anyhow::Result<Arc<ServerConfig>> {
    let certificates = |pem: &[u8], setting: &str| {
        let all: Vec<CertificateDer> =
            CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>().unwrap_or_default();
        ensure!(!all.is_empty(), "`{setting}` does not hold certificates in PEM");
        Ok(all)
    };
    let key = PrivateKeyDer::from_pem_slice(&files[1])
        .map_err(|_| anyhow!("`privateKey` does not hold an unencrypted key in PEM"))?;
    #[expect(deprecated, reason = "its successor only adds post-quantum key exchange, and a large C build")]
    let provider = Arc::new(ring::default_provider());
    let verifier = match files.get(2) {
        None => WebPkiClientVerifier::no_client_auth(),
        Some(authorities) => {
            let mut roots = RootCertStore::empty();
            certificates(authorities, "clientCa")?.into_iter().try_for_each(|root| roots.add(root))?;
            let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
            if client_auth == ClientAuth::Optional { verifier.allow_unauthenticated() } else { verifier }.build()?
        }
    };
    let builder = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(verifier);
    let mut config = builder
        .with_single_cert(certificates(&files[0], "certificate")?, key)
        .context("the certificate does not suit its key")?;
    // A sender that only writes never reads a ticket, so its close would be a reset, which can discard its last
    // messages.
    config.send_tls13_tickets = 0;
    Ok(config.into())
}
