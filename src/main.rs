//! The `hisshi` binary.

fn main() -> std::process::ExitCode {
    hisshi::cli::main()
}
