//! The HTTP client's set-up, shared by everything that talks to a server.

use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig, TlsConfigBuilder};
use ureq::typestate::AgentScope;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// The system's certificates, and the proxy that the environment names. Every status is a
/// response and not an error, and only connecting has a time limit.
pub fn agent_config() -> ConfigBuilder<AgentScope> {
    ureq::Agent::config_builder()
        .tls_config(tls().root_certs(RootCerts::PlatformVerifier).build())
        .user_agent(concat!("skillctl/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_connect(Some(CONNECT_TIMEOUT))
}

#[cfg(not(windows))]
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but is far smaller than aws-lc"
)]
fn tls() -> TlsConfigBuilder {
    let provider = rustls::crypto::ring::default_provider();
    TlsConfig::builder().unversioned_rustls_crypto_provider(provider.into())
}

#[cfg(windows)]
fn tls() -> TlsConfigBuilder {
    TlsConfig::builder().provider(ureq::tls::TlsProvider::NativeTls)
}
