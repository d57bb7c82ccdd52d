//! The `skillctl` binary.

fn main() -> std::process::ExitCode {
    skillctl::cli::main()
}
