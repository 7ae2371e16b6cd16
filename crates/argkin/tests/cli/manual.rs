//! The help, the man pages, the completions, and the pages of the manual that are made of commands.

mod other_programs;
mod tutorial;

use std::process::Command;

use crate::sandbox::{Sandbox, assert_says};

/// Every command at every depth, with the words that name it; the first is argkin itself.
fn commands() -> Vec<(String, clap::Command)> {
    let (mut waiting, mut all) = (vec![(String::new(), argkin::command())], Vec::new());
    while let Some((words, command)) = waiting.pop() {
        let named = |below: &clap::Command| {
            (format!("{words} {}", below.get_name()).trim().to_owned(), below.clone())
        };
        waiting.extend(command.get_subcommands().map(named));
        all.push((words, command));
    }
    all
}

fn long_flags(command: &clap::Command) -> impl Iterator<Item = &str> {
    command.get_arguments().filter(|flag| !flag.is_hide_set()).filter_map(clap::Arg::get_long)
}

#[test]
fn every_help_ends_with_an_example_that_parses() {
    let sandbox = Sandbox::new();
    for (words, _) in commands() {
        for flag in ["-h", "--help"] {
            let help = sandbox.run(&format!("{words} {flag}"));
            let (_, examples) = help.split_once("\nExample:\n").expect(&words);
            let examples = examples.replace("\\\n", "");
            assert!(examples.contains(&format!("argkin {words}")), "{words}: {examples}");
            for example in examples.lines() {
                let line = example.split_whitespace().take_while(|&word| word != ">");
                if let Err(error) = argkin::command().try_get_matches_from(line) {
                    panic!("{example}\n{error}");
                }
            }
        }
    }
}

#[test]
fn each_command_has_a_man_page_with_its_flags_and_example() {
    let sandbox = Sandbox::new();
    sandbox.write("taken", "").refuses(1, "man -o taken", &["taken"]);
    assert_says(&sandbox.run("man -o man/man1"), &[&format!("Wrote {} pages", commands().len())]);
    for (words, command) in commands() {
        let name = format!("argkin {words}").trim().replace(' ', "-");
        let page = sandbox.text(&format!("man/man1/{name}.1")).replace("\\-", "-");
        assert_says(&page, &[&format!(".TH {name} 1"), &format!(".nf\n  argkin {words}")]);
        long_flags(&command).for_each(|flag| assert_says(&page, &[&format!("--{flag}")]));
    }
}

#[test]
fn every_shell_completes_every_flag() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = sandbox.run(&format!("completions {shell}"));
        for (_, command) in commands() {
            long_flags(&command).for_each(|flag| assert!(script.contains(flag), "{shell}: {flag}"));
        }
    }
    sandbox.refuses(2, "completions csh", &["possible values"]);
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_a_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("argkin.bash", sandbox.run("completions bash"));
    let press_tab = "source argkin.bash; COMP_WORDS=(argkin sim arg --recom); COMP_CWORD=3; \
                     _argkin argkin --recom arg; echo ${COMPREPLY[@]}";
    let output =
        Command::new("bash").args(["-c", press_tab]).current_dir(sandbox.path(".")).output();
    assert_eq!(output.unwrap().stdout, b"--recombination-rate\n");
}
