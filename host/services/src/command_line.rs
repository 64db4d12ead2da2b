//! The arguments that both programs take.

use std::ffi::OsString;
use std::path::PathBuf;

use temblor_files::{BuiltIn, Files, GameDir, GamePath, Installed, Layout};
use temblor_text::command::{Args, quoted};
use temblor_text::{BString, ByteSlice, text};

use crate::LoadError;

/// Where the game's files are.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Folders {
    /// A game folder or its parent, Quake's and Quake II's too; repeat it to lay later folders over earlier ones [default: where OpenArena is installed, or else Quake III]
    #[arg(long, value_name = "DIR", global = true)]
    pub data: Vec<PathBuf>,
    /// Look for no game data, and play with the built-in pack alone
    #[arg(long, global = true, conflicts_with = "data")]
    pub no_data: bool,
    /// The program's own content.
    #[arg(skip)]
    pub built_in: BuiltIn,
    /// The folder for configs, logs and screenshots [default: temblor in the user's data and config folders]
    #[arg(long, value_name = "DIR", global = true)]
    pub home: Option<PathBuf>,
}

impl Folders {
    /// Takes Quake III's `fs_basepath` and `fs_homepath` for the options that were not given.
    pub fn heed(&mut self, command_line: &CommandLine) {
        let folder = |name| command_line.setting(name).map(|path| path.to_path_lossy().into_owned());
        self.home = self.home.take().or_else(|| folder("fs_homepath"));
        if self.data.is_empty() && !self.no_data {
            self.data.extend(folder("fs_basepath"));
        }
    }

    /// The layout for a mod, or for the base game, with the defaults filled in.
    pub fn layout(&self, game: Option<GameDir>) -> Result<Layout, LoadError> {
        let (installation, inherited) = self.searches().then(|| self.installed()).flatten().unzip();
        let inherited = inherited.unwrap_or_default();
        // On some systems the two are one folder.
        let config =
            dirs::config_dir().filter(|config| self.home.is_none() && Some(config) != dirs::data_dir().as_ref());
        Ok(Layout {
            data: installation.into_iter().chain(inherited.clone()).chain(self.data.clone()).collect(),
            inherited,
            home: self.home()?,
            config: config.map(|config| config.join("temblor")),
            game,
            built_in: self.built_in,
        })
    }

    /// A game's installation, and over it the user's files from its own engine. A home that was named stands alone.
    fn installed(&self) -> Option<(PathBuf, Vec<PathBuf>)> {
        let (game, place) =
            [Installed::OpenArena, Installed::Quake3].into_iter().find_map(|game| Some((game, game.find()?)))?;
        let homes = game.homes().into_iter().filter(|home| self.home.is_none() && *home != place).collect();
        Some((place, homes))
    }

    fn searches(&self) -> bool {
        !self.no_data && self.data.iter().all(|data| Layout::is_older_data(data))
    }

    /// What to tell someone who has only the built-in pack to play with.
    pub fn notice(&self, files: &Files) -> Option<String> {
        let places = if self.searches() { Installed::OpenArena.places() } else { self.data.clone() };
        let places: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
        let search =
            if self.no_data { "was not looked for".into() } else { format!("is not in {}", places.join(", ")) };
        let advice = "Install your system's package openarena, or unpack it from openarena.ws and name its folder with --data. \
                  That also takes Quake III's folder.";
        // Every whole game has its own, and a pack of maps has none.
        let defaults = files.locate(&GamePath::parse("default.cfg").ok()?);
        defaults
            .is_none_or(|defaults| defaults.is_built_in())
            .then(|| format!("These are the built-in arenas. OpenArena, with 85 more, {search}. {advice}"))
    }

    /// The home folder, given or default.
    pub fn home(&self) -> Result<PathBuf, LoadError> {
        self.home.clone().or_else(|| Some(dirs::data_dir()?.join("temblor"))).ok_or(LoadError::NoHome)
    }

    /// Where compiled modules and unpacked renderers are kept. It is apart from the home folder, which modules write to.
    pub fn cache() -> Option<PathBuf> {
        Some(dirs::cache_dir()?.join("temblor"))
    }
}

/// The `+command arguments` of a command line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CommandLine(pub(crate) Vec<BString>);

impl CommandLine {
    /// Takes the commands out of a program's arguments, and leaves the rest. A command ends at the next argument that
    /// starts with `+` or `--`, so one that holds such a word is given whole: `"+bind w +forward"`.
    pub fn split(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> (Self, Vec<OsString>) {
        let (mut commands, mut rest, mut open) = (Vec::<BString>::new(), Vec::new(), false);
        for argument in arguments.into_iter().map(Into::into) {
            let (word, last) = (argument.as_encoded_bytes(), commands.last_mut().filter(|_| open));
            match (word, last) {
                ([b'+', command @ ..], _) => {
                    commands.push(command.into());
                    open = true;
                }
                ([b'-', b'-', ..], _) | (_, None) => {
                    rest.push(argument);
                    open = false;
                }
                (_, Some(last)) => last.extend(text!(" ", spelled(word)).iter()),
            }
        }
        (Self(commands), rest)
    }

    /// Puts a command before the others.
    pub fn prepend(&mut self, command: &Args) {
        self.0.insert(0, command.to_line());
    }

    /// Puts a command after the others.
    pub fn append(&mut self, command: &Args) {
        self.0.push(command.to_line());
    }

    /// The commands, in order.
    pub fn commands(&self) -> &[BString] {
        &self.0
    }

    /// The names and values that are set before anything else runs: those of each `+set` before the first `+wait`.
    pub fn settings(&self) -> impl Iterator<Item = (BString, BString)> {
        let early = self.0.iter().map(Args::parse).take_while(|command| !command.is("wait"));
        let sets = early.filter(|command| ["set", "seta", "sets", "setu"].iter().any(|name| command.is(name)));
        let plain = sets.filter(|set| set.get(2).is_some() && !set.joined_from(1).contains(&b'$'));
        plain.map(|set| (set.word(1).into(), set.joined_from(2)))
    }

    /// The mod that `+set fs_game` names.
    pub fn game(&self) -> Result<Option<GameDir>, LoadError> {
        Ok(GameDir::parse(&self.setting("fs_game").unwrap_or_default())?)
    }

    /// The last value that it gives a cvar, unless that is empty.
    fn setting(&self, cvar: &str) -> Option<BString> {
        let last = self.settings().filter(|(name, _)| name.eq_ignore_ascii_case(cvar.as_bytes())).last();
        last.map(|(_, value)| value).filter(|value| !value.is_empty())
    }
}

/// One of the shell's words as one word of a command. A plain one stays bare, so that `$name` expands in it.
fn spelled(word: &[u8]) -> BString {
    match word {
        [b'"', inside @ .., b'"'] => quoted(inside),
        _ if word.contains(&b';') || Args::parse(word).name() != word || word.is_empty() => quoted(word.as_bstr()),
        _ => word.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_and_options_mix() {
        let given = ["temblor", "+set", "name", "A; quit", "--home", "h", "+bind w +forward", "++attack", "+map x"];
        let (line, rest) =
            CommandLine::split(given.into_iter().chain(["+wait", "+set", "z", "-1", "", "http://a", "$b"]));
        let expected =
            ["set name \"A; quit\"", "bind w +forward", "+attack", "map x", "wait", "set z -1 \"\" \"http://a\" $b"];
        assert_eq!(line.commands(), expected);
        assert_eq!(rest, ["temblor", "--home", "h"]);
        assert_eq!(line.settings().collect::<Vec<_>>(), [("name".into(), "A; quit".into())]);
    }

    #[test]
    fn the_old_cvars_name_the_folders_that_no_option_does() {
        let (line, _) = CommandLine::split(["+set", "fs_basepath", "/old games", "+set", "FS_HOMEPATH", r"C:\oa"]);
        let heeding = |mut folders: Folders| {
            folders.heed(&line);
            (folders.data, folders.home)
        };
        assert_eq!(heeding(Folders::default()), (vec!["/old games".into()], Some(r"C:\oa".into())));
        let named = Folders { data: vec!["a".into()], home: Some("b".into()), ..Folders::default() };
        assert_eq!(heeding(named), (vec!["a".into()], Some("b".into())));
    }
}
