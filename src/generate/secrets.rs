//! Files that look like secrets, which are never recorded and never shown to a model.

use crate::tree::RelPath;

patterns! {
    NAME = r"(?xi)
        (^|/) \.(ssh|aws|gnupg|kube|secrets?) /
      | (^|/) ( \.env([._-][^/]*)? | \.envrc | \.dev\.vars | [._]netrc | \.npmrc | \.pypirc | \.pgpass
              | \.htpasswd | \.git-credentials | kubeconfig | id_(rsa|dsa|ecdsa|ed25519) ) $
      | (^|[/._-]) (secrets?|credentials?|service[_-]?account) ([._-][^/.]*)? \.(json|ya?ml|toml|ini|txt|xml|properties|conf|cfg|csv) $
      | (^|/) \.?(secrets?|credentials) (/[^/.]+)? $
      | \.(env|pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|tfvars|tfstate(\.backup)?) $";

    CONTENT = r"(?x-u)
        -----BEGIN\ [A-Z\ ]*PRIVATE\ KEY[A-Z\ ]*-----(\s|\\n)+[A-Za-z0-9+/]{4}
      | \b(AKIA|ASIA)[0-9A-Z]{16}\b
      | \bgh[pousr]_[A-Za-z0-9]{36} | \bgithub_pat_\w{40} | \bglpat-[\w-]{20} | \bnpm_[A-Za-z0-9]{36}
      | \bsk-(ant|proj)-[\w-]{24} | \bsk-[A-Za-z0-9]{40} | \b[sr]k_live_[A-Za-z0-9]{20}
      | \bxox[abprs]-[0-9]{8,}-[\w-]{10} | \bAIza[\w-]{35}";
}

/// A template such as `.env.example` is there to be read.
pub fn has_secret_name(path: &RelPath) -> bool {
    let is_template = |part: &str| ["example", "sample", "template", "dist"].contains(&part);
    NAME.is_match(path.as_str()) && !path.name().split('.').skip(1).any(is_template)
}

pub fn holds_secret(text: &str) -> bool {
    CONTENT.is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stores_of_secrets_are_told_from_code_about_them() {
        let is_secret = |path| has_secret_name(&RelPath::new(path));
        for path in
            [".env", "a/.env.local", "prod.env", "tls/a.pem", "config/secrets.yml", ".npmrc"]
        {
            assert!(is_secret(path), "{path}");
        }
        for path in
            [".env.example", "src/secrets.rs", "src/env.ts", "docs/secrets.md", "id_rsa.pub"]
        {
            assert!(!is_secret(path), "{path}");
        }
    }
}
