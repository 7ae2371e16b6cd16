//! Runs that are stopped while they write.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::sandbox::{ARGKIN, Sandbox};

const BED_MAGIC: [u8; 3] = [0x6c, 0x1b, 0x01];

/// The matrix is finished when the genotypes are begun.
const LINE: &str = "sim pedigree --generations 2 --size 50 -o k.grm.bin -o g.bed";

/// Waits until the `.bed` is open, and has some content.
fn wait_for_writing(child: &mut Child, sandbox: &Sandbox) {
    let (open, folder) =
        (format!("/proc/{}/fd", child.id()), sandbox.path(".").canonicalize().unwrap());
    let is_begun = |link: &std::path::Path| {
        link.read_link().is_ok_and(|file| file.starts_with(&folder))
            && fs::read(link).is_ok_and(|content| content.starts_with(&BED_MAGIC))
    };
    while !fs::read_dir(&open).unwrap().flatten().any(|entry| is_begun(&entry.path())) {
        assert_eq!(child.try_wait().unwrap(), None, "the run ended too soon");
    }
}

#[test]
fn a_signal_leaves_the_earlier_outputs_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{LINE} --variants 5"));
    let before = sandbox.files();
    // A shell stops its script only if the command died of Ctrl-C, whose number is 2.
    for (signal, fatal) in [("INT", 2), ("TERM", 2), ("HUP", 2), ("KILL", 9)] {
        let mut command = Command::new("env");
        command.args(["--default-signal", ARGKIN]).args(LINE.split(' ')).arg("--variants=1e7");
        let command = command.current_dir(sandbox.path(".")).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        wait_for_writing(&mut child, &sandbox);
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(fatal), "{signal}");
        assert!(sandbox.files() == before, "{signal} changed the folder");
    }
}
