//! How the command behaves in a shell.

use std::process::Stdio;

use crate::support::{Folder, Ran, repository};

fn folder() -> Folder {
    Folder::with([("contracts.toml", format!("sources = [{:?}]", repository().join("contracts")))])
}

#[test]
fn every_command_has_help_with_examples() {
    let folder = folder();
    folder.contracts("--version").exits(0).says("contracts 0.");
    let help = folder.contracts("--help").exits(0).stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = listed.filter(|name| *name != "help").collect();
    assert!(commands.contains(&"package"));
    for command in commands {
        folder.contracts(&format!("{command} --help")).exits(0).says(&format!("\n  contracts {command}"));
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_flags_and_their_values() {
    let folder = folder();
    folder.write("completions", folder.contracts("completions bash").exits(0).stdout);
    let complete = r#"source ./completions; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _contracts contracts "${@: -1}" "${@: -2:1}"; echo -n "${COMPREPLY[*]}""#;
    for (typed, offered) in
        [("pac", "package pact"), ("check --ag", "--against"), ("validate --wire h", "headers hybrid")]
    {
        let mut bash = folder.tool("bash");
        assert_eq!(Ran::of(bash.args(["-c", complete, "bash", "contracts"]).args(typed.split(' '))).stdout, offered);
    }
}

#[test]
fn colour_is_only_for_a_terminal() {
    let folder = folder();
    for arguments in ["--help", "list --select nothing"] {
        let has_colour = |ran: Ran| (ran.stdout + &ran.stderr).contains('\x1b');
        let mut forced = folder.command();
        assert!(has_colour(Ran::of(
            forced.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").args(arguments.split(' '))
        )));
        assert!(!has_colour(folder.contracts(arguments)));
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = folder();
    for arguments in
        ["--help", "generate", "list", "export asyncapi", "completions bash", "example orders.order-placed.v2"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(folder.command().args(arguments.split(' ')).stdout(Stdio::from(writer))).exits(0);
        assert_eq!(ran.stderr, "");
    }
}
