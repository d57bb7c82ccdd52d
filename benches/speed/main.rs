//! Times the real binary against `cp -a` of the tree that it installs, and against openskills when
//! that is on PATH. `cargo bench -- 1000` runs one size. `docs/performance.md` has the method.

mod kb;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};

const SKILLCTL: &str = env!("CARGO_BIN_EXE_skillctl");
const SIZES: [usize; 3] = [100, 1_000, 10_000];
const ONE_TARGET: [&str; 2] = ["--agent", "claude-code"];

const COPY_ONE: &str = "`cp -a`, one target";
const COPY_SIX: &str = "`cp -a`, six targets";

/// One line of the table.
struct Row {
    name: &'static str,
    /// The row that it is a multiple of.
    baseline: Option<&'static str>,
    milliseconds: Vec<f64>,
}

impl Row {
    fn median(&self) -> f64 {
        let mut sorted = self.milliseconds.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() / 2]
    }
}

struct Bench {
    root: PathBuf,
    rows: Vec<Row>,
}

impl Bench {
    fn command(&self, program: &str, folder: &Path, arguments: &[&str]) -> Result<Command> {
        fs::create_dir_all(folder)?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(folder)
            .env("HOME", self.root.join("home"))
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        Ok(command)
    }

    fn time(
        &mut self,
        name: &'static str,
        baseline: Option<&'static str>,
        mut command: Command,
    ) -> Result<()> {
        // No run should pay for flushing what the one before it wrote.
        Command::new("sync").status()?;
        let start = Instant::now();
        ensure!(command.status()?.success(), "{command:?} failed");
        let elapsed = start.elapsed().as_secs_f64() * 1000.0;
        match self.rows.iter_mut().find(|row| row.name == name) {
            Some(row) => row.milliseconds.push(elapsed),
            None => self.rows.push(Row { name, baseline, milliseconds: vec![elapsed] }),
        }
        Ok(())
    }

    /// Every command once, each in a new folder, since deleting slows a file system for a while.
    fn round(&mut self, number: usize) -> Result<()> {
        let round = self.root.join(format!("round-{number}"));
        let (one, six, install) =
            (round.join("one"), round.join("six"), ["install", "--source", "../../kb"]);
        self.time(
            "install, one target",
            Some(COPY_ONE),
            self.command(SKILLCTL, &one, &[&install[..], &ONE_TARGET].concat())?,
        )?;
        self.time(COPY_ONE, None, self.command("cp", &round, &["-a", "one", "one-copy"])?)?;
        if is_on_path("openskills") {
            let command = self.command(
                "openskills",
                &round.join("openskills"),
                &["install", "../../kb/.skills", "-y"],
            )?;
            self.time("openskills, one target", Some("install, one target"), command)?;
        }
        self.time("install, six targets", Some(COPY_SIX), self.command(SKILLCTL, &six, &install)?)?;
        self.time(COPY_SIX, None, self.command("cp", &round, &["-a", "six", "six-copy"])?)?;
        self.time("check", Some(COPY_SIX), self.command(SKILLCTL, &six, &["check"])?)?;
        self.time(
            "update, nothing to do",
            Some(COPY_SIX),
            self.command(SKILLCTL, &six, &["update"])?,
        )?;
        self.time("`--version`", None, self.command(SKILLCTL, &six, &["--version"])?)
    }

    /// With the installed skills in the index, as a user's own would be.
    fn search_rounds(&mut self, rounds: usize) -> Result<()> {
        let elsewhere = self.root.join("elsewhere");
        let status = self
            .command(SKILLCTL, &elsewhere, &["index", "../round-0/one/.claude/skills"])?
            .status()?;
        ensure!(status.success(), "indexing failed");
        let search = ["search", "why is my release build slow"];
        for _ in 0..rounds {
            self.time("search, indexed", None, self.command(SKILLCTL, &elsewhere, &search)?)?;
            let project = self.root.join("round-0/one");
            self.time(
                "search, indexed and installed",
                None,
                self.command(SKILLCTL, &project, &search)?,
            )?;
        }
        Ok(())
    }

    /// After all other rounds, since it deletes.
    fn rename_round(&mut self, number: usize) -> Result<()> {
        let six = self.root.join(format!("round-{number}/six"));
        self.time(
            "prefix change",
            Some(COPY_SIX),
            self.command(SKILLCTL, &six, &["update", "--prefix", "foo"])?,
        )
    }

    /// Needs GNU time.
    fn peak_mebibytes(&self, arguments: &[&str]) -> Option<u64> {
        let arguments = [&["-f", "%M", SKILLCTL], arguments].concat();
        let output = self
            .command("/usr/bin/time", &self.root.join("memory"), &arguments)
            .ok()?
            .output()
            .ok()?;
        Some(String::from_utf8(output.stderr).ok()?.trim().parse::<u64>().ok()? / 1024)
    }

    fn print(&self) {
        println!("| | median | fastest | slowest | ratio |\n|---|--:|--:|--:|---|");
        for row in &self.rows {
            let baseline = self.rows.iter().find(|other| Some(other.name) == row.baseline);
            let ratio = baseline.map(|baseline| {
                format!("{:.2} × {}", row.median() / baseline.median(), baseline.name)
            });
            let [fastest, slowest] = [f64::min, f64::max]
                .map(|pick| row.milliseconds.iter().copied().fold(row.median(), pick));
            println!(
                "| {} | {:.1} ms | {fastest:.1} | {slowest:.1} | {} |",
                row.name,
                row.median(),
                ratio.unwrap_or_default()
            );
        }
        for arguments in
            [&["install", "--source", "../kb"][..], &["check"], &["update", "--prefix", "foo"]]
        {
            if let Some(peak) = self.peak_mebibytes(arguments) {
                println!("| peak memory of {} | {peak} MiB | | | |", arguments[0]);
            }
        }
    }
}

fn is_on_path(program: &str) -> bool {
    env::var_os("PATH")
        .is_some_and(|path| env::split_paths(&path).any(|folder| folder.join(program).is_file()))
}

fn main() -> Result<()> {
    let asked: Vec<usize> = env::args().filter_map(|argument| argument.parse().ok()).collect();
    let scratch = tempfile::tempdir()?;
    let mut benches = Vec::new();
    for skills in if asked.is_empty() { SIZES.to_vec() } else { asked } {
        let mut bench = Bench { root: scratch.path().join(skills.to_string()), rows: Vec::new() };
        let rounds = if skills > 1_000 { 5 } else { 11 };
        kb::generate(&bench.root.join("kb"), skills)?;
        (0..rounds).try_for_each(|round| bench.round(round))?;
        bench.search_rounds(rounds)?;
        benches.push((skills, rounds, bench));
    }
    for (skills, rounds, mut bench) in benches {
        (0..rounds).try_for_each(|round| bench.rename_round(round))?;
        println!("\n{skills} skills, {rounds} rounds\n");
        bench.print();
    }
    Ok(())
}
