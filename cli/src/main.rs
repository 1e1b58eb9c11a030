fn main() -> std::process::ExitCode {
    mldsa_cli::run()
}
