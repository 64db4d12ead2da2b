//! Man pages and shell completions, made from a program's own help.

use std::io;
use std::path::Path;

use clap_complete::Shell;

const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions"),
    (Shell::Zsh, "zsh/vendor-completions"),
    (Shell::Fish, "fish/vendor_completions.d"),
];

/// Writes them into the folders below `share` in which systems look for them.
pub fn write_manuals(mut program: clap::Command, share: &Path) -> io::Result<()> {
    let (name, folder) =
        (program.get_name().to_owned(), |below| std::fs::create_dir_all(share.join(below)).map(|()| share.join(below)));
    clap_mangen::generate_to(program.clone(), folder("man/man1")?)?;
    COMPLETIONS
        .into_iter()
        .try_for_each(|(shell, below)| clap_complete::generate_to(shell, &mut program, &name, folder(below)?).map(drop))
}
