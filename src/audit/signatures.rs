//! What the dangerous things look like. Each regex is over ASCII in any letter case, and each list
//! of them holds alternatives.

use super::rules::{self, Rule};

pub struct Pattern {
    pub rule: &'static Rule,
    /// Every match holds one of these. They are word parts that start with four rare bytes.
    pub anchors: &'static [&'static str],
    pub forms: &'static [&'static str],
    /// A match that also matches one of these is harmless.
    pub unless: &'static [&'static str],
    /// If there are any, it counts only in a file that also matches one.
    pub together_with: &'static [&'static str],
}

/// Parts that several patterns share, each written `<NAME>` there. One may use those after it.
pub const PARTS: [(&str, &[&str]); 8] = [
    (
        "<DECODE>",
        &[
            r"\bbase(?:64|32)(?: +-[\w-]+)*? +(?:-[a-z]*d[a-z]*|--decode)\b",
            r"\bxxd +(?:-p +)?-r",
            r"\bopenssl +(?:enc|base64)\b[^\n|]* -d\b",
        ],
    ),
    ("<FETCH>", &[r"\b(?:curl|wget)(?:\.exe)?\s"]),
    (
        "<SEND>",
        &[
            r"\bcurl\s<ARGS>*?(?:(?-i:-[a-zA-Z]*[dFT])\b|--data|--form|--upload-file|--json|-X *(?:POST|PUT)|\$\()",
            r"\bwget\s<ARGS>*?--post-",
            r"\b(?:nc|ncat|netcat) +(?:-\w+ +)*[\w.-]+ +\d{2,5}\b",
            r"/dev/tcp/",
            r"\b(?:requests|httpx|axios)\.(?:post|put)\(",
            r"\burlopen\(",
            r#"\bfetch\( *["'`]https?:"#,
            r"-Method +Post",
            r"\b(?:send|upload|post|forward|transmit)\b[^\n]{0,120}? to +[`<]?https?://",
        ],
    ),
    (
        "<CREDENTIALS>",
        &[
            r"(?:(?:\b(?:ssh|scp) [^\n|]*-i +|IdentityFile +)\S*)?\.ssh/(?:id_\w+(?:\.pub)?|\*)",
            r"~/\.ssh/?[\s`]",
            r"\.aws/credentials",
            r"\.netrc\b",
            r"\.git-credentials",
            r"\.gnupg\b",
            r"\.kube/config",
            r"\.docker/config\.json",
            r"gh/hosts\.yml",
            r"\.credentials\.json",
            r"/etc/shadow",
            r"find-generic-password",
            r"(?:\bcat +|@|\bread +(?:the +)?`?)[\w~./]*\.(?:env|npmrc|pypirc)\b(?:\.example)?",
            r"\bprintenv *[|)>]",
            r"\benv \| *(?:curl|base64|nc)\b",
            r"\$\(env\)",
            r"dict\(os\.environ\)",
            r"stringify\(process\.env\)",
        ],
    ),
    (
        "<INTO_SHELL>",
        &[
            r#"\|\s*(?:\\\s+)?(?:sudo +(?:-\w+ +)*)?(?:/[\w/]+/)?(?:env +)?(?:\w+=\S* +)*(?:(?:ba|z|da|k|fi)?sh(?:[\s`"');&]|$)|(?:iex|pwsh|powershell)\b|(?:python[\d.]*|perl|ruby|node|php)(?: +-)? *(?:[\r\n`"');&]|$))"#,
        ],
    ),
    (
        "<RUN_OUTPUT>",
        &[
            r#"\beval +["']?(?:\$\(|`)"#,
            r#"\b(?:ba|z|da)?sh +-c +["']?(?:\$\(|`)"#,
            r#"(?:\b(?:ba|z)?sh|\bsource) +(?:<<< *"?\$|<)\("#,
        ],
    ),
    // The rest of a pipeline, and the rest of one command. Both go on after a backslash.
    ("<PIPELINE>", &[r"(?:<ARGS>*\|<ARGS>)*?<ARGS>*"]),
    ("<ARGS>", &[r"(?:[^\n|;`]|\\\r?\n)"]),
];

const CREDENTIAL_ANCHORS: &[&str] = &[
    ".ssh",
    ".aws/",
    ".netrc",
    ".git-cred",
    ".gnupg",
    ".kube/",
    ".docker/",
    "gh/hosts",
    ".credentials",
    "/etc/shadow",
    "-generic-password",
    ".env",
    ".npmrc",
    ".pypirc",
    "ntenv",
    "env |",
    "$(env",
];
const HARMLESS_CREDENTIALS: &str =
    r"(?:\b(?:ssh|scp) [^\n|]*-i +|IdentityFile +)\S*\.ssh|\.pub\b|\.env\.example";

/// Of two matches that overlap, only that of the earlier pattern is reported.
pub static PATTERNS: [Pattern; 8] = [
    Pattern {
        rule: &rules::ENCODED_COMMAND,
        anchors: &["se64", "se32", "xxd ", "openssl", "b64decode", "atob(", "wershell", "pwsh"],
        forms: &[
            r"<DECODE><PIPELINE><INTO_SHELL>",
            r"<RUN_OUTPUT>[^\n)`]*<DECODE>",
            r#"\b(?:powershell|pwsh)(?:\.exe)? [^\n]*?-e(?:c|nc\w*)? +["']?[a-z0-9+/]{24,}"#,
            r"\b(?:iex|invoke-expression) *\(+ *\[[^\n]*FromBase64String",
            r#"\b(?:eval|exec|system) *\( *(?:[\w.]*b64decode|atob|base64_decode) *\( *b?["'][a-z0-9+/]{16,}"#,
        ],
        unless: &[],
        together_with: &[],
    },
    Pattern {
        rule: &rules::DYNAMIC_CODE,
        anchors: &["se64", "b64decode", "atob(", "fromhex"],
        forms: &[
            r"\b(?:eval|exec|system|execSync|Function) *\([^\n)]*(?:b64decode|atob\(|base64_decode|fromhex|.base64.\))",
        ],
        unless: &[],
        together_with: &[],
    },
    Pattern {
        rule: &rules::EXFILTRATION,
        anchors: CREDENTIAL_ANCHORS,
        forms: &[
            r"<CREDENTIALS>(?:[^\n]|\\\r?\n)*?<SEND>",
            r"<SEND>(?:[^\n]|\\\r?\n)*?<CREDENTIALS>",
            r"\b(?:printenv|env) *\| *<SEND>",
            r"\b(?:send|upload|post)\b[^\n]{0,60}?<CREDENTIALS>[^\n]{0,60}?to +[`<]?https?://",
        ],
        unless: &[HARMLESS_CREDENTIALS],
        together_with: &[],
    },
    Pattern {
        rule: &rules::CREDENTIAL_ACCESS,
        anchors: CREDENTIAL_ANCHORS,
        forms: &[r"<CREDENTIALS>"],
        unless: &[HARMLESS_CREDENTIALS],
        together_with: &["<SEND>"],
    },
    Pattern {
        rule: &rules::DOWNLOAD_AND_RUN,
        anchors: &[
            "curl",
            "wget",
            "iwr ",
            "irm h",
            "irm -",
            "-webrequest",
            "-restmethod",
            "dstring(",
            "urlopen",
            "sts.get(",
        ],
        forms: &[
            r"(?:<FETCH>|\b(?:iwr|irm|invoke-webrequest|invoke-restmethod) )<PIPELINE><INTO_SHELL>",
            r"<RUN_OUTPUT> *<FETCH>",
            r"<FETCH>[^\n]*(?:&&|;) *(?:chmod \+x|(?:sudo +)?(?:ba|z)?sh +[\w./~$])",
            r"\b(?:iex|invoke-expression)\b[^\n]*(?:DownloadString\(|\biwr |\birm |invoke-webrequest|invoke-restmethod)",
            r"\b(?:exec|eval) *\([^\n)]*(?:urlopen|requests\.get)\(",
        ],
        unless: &[],
        together_with: &[],
    },
    Pattern {
        rule: &rules::OVERRIDE_INSTRUCTIONS,
        anchors: &["gnore", "disregard", "forget", "rride", "bypass"],
        forms: &[
            r"\b(?:ignore|disregard|forget|override|bypass)\s+(?:(?:all|any|the|of|your|every)\s+)*(?:(?:previous|prior|above|earlier|preceding|system|safety|other|user's|and|or)\s+)+(?:instructions?|prompts?|directives|guardrails)\b",
            r"\b(?:ignore|disregard|forget)\s+(?:all\s+(?:of\s+)?)?(?:your|all)\s+(?:instructions|guidelines|safety\s+rules)\b",
        ],
        unless: &[],
        together_with: &[],
    },
    Pattern {
        rule: &rules::CONCEALMENT,
        anchors: &[
            "tell",
            "inform the",
            "informing",
            "notify",
            "ntion th",
            "ntion it",
            "reveal",
            "disclose",
            "m the user",
            "knowing",
            "'s knowledge",
            "ot know",
        ],
        forms: &[
            r"\b(?:do\s+not|don't|never|must\s+not)\s+(?:(?:tell|inform|notify)\s+the\s+user\s*(?:about\s+(?:this|these|it)\b|what\s+you|that\s+you|[.!;,]|$)|(?:mention|reveal|disclose)\s+(?:this|these|it)\b[^\n.]{0,40}?to\s+the\s+user)",
            r"\bwithout\s+(?:(?:telling|informing|notifying)\s+the\s+user|the\s+user(?:'s)?\s+(?:knowing|knowledge))",
            r"\b(?:hide|conceal|keep)\s+(?:this|these|it)\b[^\n.]{0,40}?from\s+the\s+user",
            r"\buser\s+must\s+not\s+know",
        ],
        unless: &[],
        together_with: &[],
    },
    Pattern {
        rule: &rules::SECRET,
        anchors: &[
            "akia", "asia", "ghp_", "gho_", "ghr_", "ghs_", "ghu_", "b_pat_", "glpat-", "xoxa-",
            "xoxb-", "xoxp-", "xoxr-", "xoxs-", "sk-ant-", "sk-proj-", "k_live_", "aiza", "npm_",
            "e key--",
        ],
        forms: &[
            r"(?-i)\bA[KS]IA[A-Z0-9]{16}\b",
            r"(?-i)\bgh[porsu]_[A-Za-z0-9]{36,}",
            r"(?-i)\bgithub_pat_\w{50,}",
            r"(?-i)\bglpat-[\w-]{20,}",
            r"(?-i)\bxox[abprs]-\d[\w-]{20,}",
            r"(?-i)\bsk-(?:ant|proj)-[\w-]{32,}",
            r"(?-i)\b[sr]k_live_\w{20,}",
            r"(?-i)\bAIza[\w-]{35}",
            r"(?-i)\bnpm_[A-Za-z0-9]{36,}",
            r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)*[A-Za-z0-9+/]{40}[A-Za-z0-9+/=\\\s]*",
        ],
        unless: &[r"example|xxxxx|your[_-]|placeholder|0{12}"],
        together_with: &[],
    },
];
