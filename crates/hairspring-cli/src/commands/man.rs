use std::io;

use clap::{Args, Command, CommandFactory};
use clap_mangen::roff::{Roff, roman};

use crate::Cli;
use crate::failure::Result;
use crate::output::print;

/// Print the man page, which covers every subcommand
#[derive(Args)]
#[command(after_help = "\
Examples:
  hairspring man | man -l -
  hairspring man > ~/.local/share/man/man1/hairspring.1")]
pub struct Man {}

impl Man {
    pub fn run(self) -> Result {
        let mut root = Cli::command().disable_help_subcommand(true);
        root.build();
        let page = clap_mangen::Man::new(root.clone());
        let mut text = Vec::new();
        page.render_title(&mut text)?;
        page.render_name_section(&mut text)?;
        page.render_synopsis_section(&mut text)?;
        page.render_description_section(&mut text)?;
        for command in root.get_subcommands() {
            write_subcommand(command, &mut text)?;
        }
        write_after_help(&root, "SH", &mut text)?;
        print(text, &[])
    }
}

/// What would be the subcommand's own page, as one section.
fn write_subcommand(command: &Command, text: &mut Vec<u8>) -> io::Result<()> {
    let page = clap_mangen::Man::new(command.clone());
    let mut sections = Vec::new();
    page.render_synopsis_section(&mut sections)?;
    page.render_description_section(&mut sections)?;
    page.render_options_section(&mut sections)?;
    let sections = String::from_utf8_lossy(&sections)
        .replace(
            ".SH SYNOPSIS",
            &format!(".SH {}", command.get_name().to_uppercase()),
        )
        .replace(".SH DESCRIPTION", ".PP")
        .replace(".SH OPTIONS\n", "");
    text.extend(sections.as_bytes());
    write_after_help(command, "SS", text)
}

/// The help's closing paragraphs, each a title and lines that must not be filled.
fn write_after_help(command: &Command, heading: &str, text: &mut Vec<u8>) -> io::Result<()> {
    let help = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let mut roff = Roff::new();
    for (title, body) in help.split("\n\n").filter_map(|part| part.split_once(":\n")) {
        let title = if heading == "SH" {
            title.to_uppercase()
        } else {
            title.into()
        };
        roff.control(heading, [title.as_str()]).control("nf", []);
        for line in body.lines() {
            roff.text([roman(line.trim_start())]);
        }
        roff.control("fi", []);
    }
    roff.to_writer(text)
}
