//! Fetching several sources at once.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use serde_json::{Map, json};

use super::*;

/// Only a run that fails the test ever waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Makes the repositories `r00.git` and so on, each with one skill, and a config that wants them all.
fn with_sources(sandbox: &Sandbox, server: &Server, count: usize) -> Vec<String> {
    let (mut collections, mut sources) = (Map::new(), Vec::new());
    for name in (0..count).map(|number| format!("r{number:02}")) {
        let (folder, source) = (format!("../{name}.git"), format!("{}/{name}.git", server.url));
        sandbox.skill(&format!("{folder}/skills/{name}"), "Read [this](../../docs/guide.md).");
        sandbox.write(&format!("{folder}/docs/guide.md"), "Run [it](../README.md).");
        sandbox.write(&format!("{folder}/README.md"), "Hello.");
        sandbox.write(&format!("{folder}/skills/{name}/run.sh"), "").commit(&folder);
        sandbox.git(&folder, "config uploadpack.allowFilter true");
        collections.insert(name, json!({"source": source, "followReferences": true}));
        sources.push(source);
    }
    sandbox.write("pair.config.json", json!({"collections": collections}).to_string());
    sources
}

/// Each run of git that talks to a server begins with this request.
fn is_greeting(request: &Request) -> bool {
    request.path.contains("/info/refs")
}

fn open_server(sandbox: &Sandbox) -> Server {
    let root = sandbox.root.clone();
    Server::start(move |request| {
        git_reply(&root, request, request.header("git-protocol").unwrap_or_default())
    })
}

#[derive(Default)]
struct Traffic {
    open: usize,
    most: usize,
    has_seen_last: bool,
}

#[test]
fn ten_sources_of_a_host_are_fetched_at_once_and_reported_in_order() {
    let sandbox = Sandbox::new();
    let (root, shared) = (sandbox.root.clone(), Arc::new((Mutex::default(), Condvar::new())));
    let traffic: Arc<(Mutex<Traffic>, Condvar)> = Arc::clone(&shared);
    let server = Server::start(move |request| {
        let (mut now, changed) = (traffic.0.lock().unwrap(), &traffic.1);
        now.open += 1;
        now.most = now.most.max(now.open);
        now.has_seen_last |= request.path.starts_with("/r11");
        changed.notify_all();
        // Nobody is answered until ten are waiting, and the first source only after the last.
        let is_first = request.path.starts_with("/r00");
        let waits = |now: &mut Traffic| now.most < 10 || (is_first && !now.has_seen_last);
        let (mut now, waited) = changed.wait_timeout_while(now, PATIENCE, waits).unwrap();
        now.open -= 1;
        drop(now);
        if waited.timed_out() {
            Reply::new(403, "")
        } else {
            git_reply(&root, request, "version=2")
        }
    });
    let sources = with_sources(&sandbox, &server, 12);
    let lines: String = sources.iter().map(|source| format!("Fetching {source}\n")).collect();
    assert_eq!(sandbox.run("install").ok().stderr, lines);
    assert_eq!(sandbox.list(".claude/skills").len(), 12);
    assert_eq!(shared.0.lock().unwrap().most, 10);
}

#[test]
fn a_source_takes_two_connections_and_one_when_it_has_nothing_new() {
    let sandbox = Sandbox::new();
    let server = open_server(&sandbox);
    let sources = with_sources(&sandbox, &server, 2);
    let connections = |arguments: &str| {
        let before = server.requests().len();
        sandbox.run(arguments).ok();
        server.requests()[before..].iter().filter(|request| is_greeting(request)).count()
    };
    assert_eq!(["install", "update", "install"].map(connections), [4, 2, 0]);
    forget_all_but_the_lock(&sandbox);
    assert_eq!(connections("install --locked"), 4);
    for command in ["add --dir ../added", "install ../installed --source"] {
        sandbox.remove(CACHE);
        assert_eq!(connections(&format!("{command} {}#main", sources[0])), 2, "{command}");
    }
}

#[test]
fn an_update_with_nothing_new_takes_one_request_for_each_source() {
    let sandbox = Sandbox::new();
    let server = open_server(&sandbox);
    with_sources(&sandbox, &server, 2);
    sandbox.run("install").ok();
    let before = server.requests().len();
    sandbox.run("update").ok();
    assert_eq!(server.requests().len() - before, 2);
}

#[test]
fn a_server_without_the_older_protocol_can_be_updated_from() {
    for refuses in [false, true] {
        let sandbox = Sandbox::new();
        let root = sandbox.root.clone();
        let server = Server::start(move |request| match request.header("git-protocol") {
            None if refuses => Reply::new(400, ""),
            _ => git_reply(&root, request, "version=2"),
        });
        with_sources(&sandbox, &server, 1);
        sandbox.run("install").ok();
        sandbox.run("update").ok();
    }
}

#[test]
fn one_failing_source_names_itself_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let sources = with_sources(&sandbox, &open_server(&sandbox), 3);
    sandbox.run("install").ok();
    sandbox.skill("../r00.git/skills/r00", "Newer.").commit("../r00.git");
    let before = sandbox.remove("../r01.git").tree(".");
    let failed = sandbox.run("update").exits(2).eprints(&format!("cannot fetch {}", sources[1]));
    assert_eq!(failed.stderr.matches("error[").count(), 1);
    assert!(sandbox.tree(".") == before);
}

#[test]
fn logins_are_asked_for_one_at_a_time() {
    let mut sandbox = Sandbox::new();
    let root = sandbox.root.clone();
    let server = Server::start(move |request| match request.login().as_deref() {
        Some("me:me") => git_reply(&root, request, "version=2"),
        _ => Reply::login_required(),
    });
    with_sources(&sandbox, &server, 3);
    // It gives no answer while another prompt is open.
    let prompt = r#"mkdir "$HOME/open" || exit 1; sleep 0.1; rmdir "$HOME/open"; echo me"#;
    stand_in_for_program(&mut sandbox, "ask", prompt);
    let output = sandbox.env("GIT_ASKPASS", "ask").run("install").ok();
    assert_eq!(output.stderr.matches("Fetching").count(), 3, "{}", output.stderr);
    assert_eq!(sandbox.list(".claude/skills"), ["r00", "r01", "r02"]);
}

#[test]
fn ssh_that_cannot_ask_runs_in_batch_mode_with_the_users_own_options() {
    for setting in ["", "ssh -i key"] {
        let mut sandbox = Sandbox::new();
        sandbox.skill("../r.git/skills/r", "").commit("../r.git");
        if !setting.is_empty() {
            sandbox.shell(".", &format!("git config --global core.sshCommand '{setting}'")).ok();
        }
        let serve = r#"echo "ssh $*" >> "$HOME/calls"; for last; do :; done; exec sh -c "$last""#;
        stand_in_for_program(&mut sandbox, "ssh", serve);
        sandbox.run(&format!("add ssh://host.test{}/r.git", sandbox.root.display())).ok();
        let calls = sandbox.shell(".", r#"cat "$HOME/calls""#).ok().stdout;
        let start =
            format!("{} -o BatchMode=yes ", if setting.is_empty() { "ssh" } else { setting });
        assert!(!calls.is_empty() && calls.lines().all(|it| it.starts_with(&start)), "{calls}");
    }
}
