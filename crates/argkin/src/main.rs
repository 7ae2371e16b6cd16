//! The `argkin` command.

fn main() -> std::process::ExitCode {
    argkin::run(std::env::args_os()).into()
}
