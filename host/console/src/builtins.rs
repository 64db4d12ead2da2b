//! The console's own commands.

use temblor_abi::limits::MAX_BIG_STRING;
use temblor_abi::{CvarFlags, Key};
use temblor_text::command::quoted;
use temblor_text::{BStr, BString, ByteSlice, number, plain_text, text};

use crate::buffer::Waiting;
use crate::command::Stored;
use crate::cvars::MAX_NAME;
use crate::help::FLAG_LETTERS;
use crate::{Command, CommandDef, CommandError, Console, Cvar, Origin, Scripts};

const MAX_ALIASES: usize = 4096;

type Outcome = Result<(), CommandError>;
type Run = fn(&mut Console, &Command, &dyn Scripts) -> Outcome;

#[rustfmt::skip]
pub(crate) const BUILTINS: &[CommandDef<Run>] = &[
    CommandDef { usage: "set CVAR [VALUE]", help: "Sets a cvar, and creates it if need be.",
        run: |console, command, _| set(console, command, CvarFlags::empty()) },
    CommandDef { usage: "seta CVAR [VALUE]", help: "Sets a cvar and keeps it for the next run.",
        run: |console, command, _| set(console, command, CvarFlags::ARCHIVE) },
    CommandDef { usage: "sets CVAR [VALUE]", help: "Sets a cvar and shows it in the server info.",
        run: |console, command, _| set(console, command, CvarFlags::SERVER_INFO) },
    CommandDef { usage: "setu CVAR [VALUE]", help: "Sets a cvar and sends it in the user info.",
        run: |console, command, _| set(console, command, CvarFlags::USER_INFO) },
    CommandDef { usage: "unset CVAR", help: "Removes a cvar that you created.", run: unset },
    CommandDef { usage: "reset CVAR", help: "Restores a cvar's default.", run: reset },
    CommandDef { usage: "cvar_restart", help: "Restores the default of every cvar that is kept between runs.", run: reset_all },
    CommandDef { usage: "toggle CVAR [VALUES]", help: "Switches a cvar between 0 and 1, or to the next of the values.",
        run: toggle },
    CommandDef { usage: "vstr CVAR", help: "Runs a cvar's value as commands.", run: vstr },
    CommandDef { usage: "exec SCRIPT", help: "Runs a script; .cfg may be left out.", run: exec },
    CommandDef { usage: "alias [NAME] [COMMANDS]", help: "Gives commands a name; shows one alias, or all.", run: alias },
    CommandDef { usage: "unalias NAME", help: "Removes an alias.", run: unalias },
    CommandDef { usage: "wait [FRAMES]", help: "Holds the commands after it for one frame, or for this many.", run: wait },
    CommandDef { usage: "as ORIGIN COMMANDS", help: "Runs a command with only the trust of qagame, cgame, ui or server.",
        run: run_as },
    CommandDef { usage: "echo [TEXT]", help: "Prints text.", run: echo },
    CommandDef { usage: "bind KEY [COMMANDS]", help: "Makes a key run commands, or shows what it runs.", run: bind },
    CommandDef { usage: "unbind KEY", help: "Makes a key do nothing.", run: unbind },
    CommandDef { usage: "unbindall", help: "Makes every key do nothing.", run: unbind_all },
    CommandDef { usage: "bindlist", help: "Lists the bound keys.", run: list_bindings },
    CommandDef { usage: "cvarlist [TEXT]", help: "Lists the cvars whose names contain the text.", run: list_cvars },
    CommandDef { usage: "cmdlist [TEXT]", help: "Lists the commands whose names contain the text.", run: list_commands },
    CommandDef { usage: "help [NAME]", help: "Describes a command or a cvar.", run: help },
    CommandDef { usage: "clear", help: "Empties the console.", run: clear },
];

fn cvar<'a>(console: &'a Console, command: &Command, name: &BStr) -> Result<&'a Cvar, CommandError> {
    console.cvars.get_for(command.origin, name).ok_or_else(|| match console.cvars.get(name) {
        Some(_) => CommandError::Forbidden { name: name.into(), origin: command.origin },
        None => CommandError::Unknown { kind: "cvar", name: name.into() },
    })
}

fn key(command: &Command) -> Result<Key, CommandError> {
    Key::from_name(command.args.word(1)).ok_or_else(|| CommandError::UnknownKey(command.args.word(1).into()))
}

fn show(console: &mut Console, command: &Command, name: &BStr) -> Outcome {
    let cvar = cvar(console, command, name)?;
    let mut text = text!(cvar.name, " is \"", cvar.text(), "^7\"");
    if let Some(pending) = &cvar.pending {
        text = text!(text, ", and \"", pending, "^7\" from the next level");
    }
    if cvar.default != cvar.text() && !cvar.flags.intersects(CvarFlags::ROM | CvarFlags::USER_CREATED) {
        text = text!(text, " (default \"", cvar.default, "^7\")");
    }
    console.print_line(if cvar.help.text.is_empty() { text } else { text!(text, "\n  ", cvar.help.text) });
    Ok(())
}

fn assign(console: &mut Console, command: &Command, name: &BStr, value: &[u8], flags: CvarFlags) -> Outcome {
    console.cvars.set(command.origin, name, value, flags)?;
    // Configs set latched cvars all the time, before any level.
    if command.place.is_none() && console.cvars.get(name).is_some_and(|cvar| cvar.pending.is_some()) {
        console.print_line(text!(name, " changes at the next level"));
    }
    Ok(())
}

/// A line that starts with a cvar's name.
pub(crate) fn show_or_set(console: &mut Console, command: &Command) -> Outcome {
    match command.args.get(1) {
        None => show(console, command, command.args.name()),
        Some(_) => assign(console, command, command.args.name(), &command.args.joined_from(1), CvarFlags::empty()),
    }
}

fn set(console: &mut Console, command: &Command, flags: CvarFlags) -> Outcome {
    match command.args.get(2) {
        None => show(console, command, command.args.word(1)),
        Some(_) => assign(console, command, command.args.word(1), &command.args.joined_from(2), flags),
    }
}

fn unset(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    Ok(console.cvars.unset(command.args.word(1))?)
}

fn reset(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    Ok(console.cvars.reset(command.origin, command.args.word(1))?)
}

fn reset_all(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let (origin, kept) =
        (command.users_choice()?, console.cvars.iter().filter(|cvar| cvar.flags.contains(CvarFlags::ARCHIVE)));
    let names: Vec<BString> = kept.map(|cvar| cvar.name.clone()).collect();
    names.iter().for_each(|name| drop(console.cvars.reset(origin, name)));
    Ok(())
}

fn toggle(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let name = command.args.word(1);
    let now = console.cvars.get(name).map(Cvar::next_text).unwrap_or_default();
    let next: BString = match &command.args.words()[2..] {
        [] => if number::float(now) == 0.0 { "1" } else { "0" }.into(),
        values @ [first, ..] => values.iter().skip_while(|value| *value != now).nth(1).unwrap_or(first).clone(),
    };
    assign(console, command, name, &next, CvarFlags::empty())
}

fn vstr(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let cvar = cvar(console, command, command.args.word(1))?;
    let (text, origin) = (cvar.text().to_owned(), command.origin.and(cvar.origin));
    console.buffer.running().expand(&command.args, &text, origin, None)
}

fn exec(console: &mut Console, command: &Command, scripts: &dyn Scripts) -> Outcome {
    let name = command.args.word(1);
    let has_extension = name.rsplit_str("/").next().is_some_and(|file| file.contains(&b'.'));
    let name = text!(name, if has_extension { "" } else { ".cfg" });
    let (script, author) = scripts.read(&name, command.origin).map_err(CommandError::Script)?;
    let (origin, file) = (command.origin.and(author), name.to_string().into());
    console.buffer.running().expand(&command.args, &plain_text(&script), origin, Some(file))
}

fn alias(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let name = command.args.word(1).to_ascii_lowercase();
    if command.args.get(2).is_none() {
        let shown = console.aliases.iter().filter(|(known, _)| name.is_empty() || **known == name);
        let lines: BString = shown.map(|(name, alias)| text!(name, " = ", quoted(&alias.text), "\n")).collect();
        if lines.is_empty() && !name.is_empty() {
            return Err(CommandError::Unknown { kind: "alias", name: name.into() });
        }
        console.print(lines);
        return Ok(());
    }
    let plain = (1..=MAX_NAME).contains(&name.len()) && name.iter().all(|&byte| byte > b' ' && byte != b';');
    if !plain || console.is_engine_command(&name) || console.cvars.get(&name).is_some() {
        return Err(CommandError::AliasName(name.into()));
    }
    if console.aliases.len() >= MAX_ALIASES && !console.aliases.contains_key(&name) {
        return Err(CommandError::TooManyAliases(MAX_ALIASES));
    }
    let text = command.args.joined_from(2);
    if text.len() >= MAX_BIG_STRING {
        return Err(CommandError::TooLong { what: "an alias", most: MAX_BIG_STRING - 1 });
    }
    console.aliases.insert(name, Stored { text, origin: command.origin });
    console.aliases_changed = true;
    Ok(())
}

fn unalias(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let name = command.args.word(1);
    console.aliases_changed = true;
    let removed = console.aliases.remove(&name.to_ascii_lowercase());
    removed.map(drop).ok_or_else(|| CommandError::Unknown { kind: "alias", name: name.into() })
}

fn wait(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    console.buffer.running().wait = command.args.get(1).map_or(1, number::int).try_into().unwrap_or(1);
    Ok(())
}

fn run_as(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let name = command.args.word(1);
    let named = Origin::ALL.into_iter().find(|origin| name.eq_ignore_ascii_case(origin.name().as_bytes()));
    let origin = named.ok_or_else(|| CommandError::Unknown { kind: "origin", name: name.into() })?.and(command.origin);
    let args = command.args.words()[2..].iter().collect();
    console.buffer.running().insert(vec![Waiting::Ready(Command { args, origin, place: command.place.clone() })])
}

fn echo(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    console.print_line(command.args.joined_from(1));
    Ok(())
}

fn bind(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let key = key(command)?;
    match (command.args.get(2), console.bindings.get(key)) {
        (Some(_), _) => console.bindings.set(key, &command.args.joined_from(2), command.users_choice()?),
        (None, bound) if bound.is_empty() => console.print_line(format!("{key} is not bound")),
        (None, bound) => console.print_line(text!(key.to_string(), " = ", quoted(bound))),
    }
    Ok(())
}

fn unbind(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    console.bindings.set(key(command)?, b"", command.users_choice()?);
    Ok(())
}

fn unbind_all(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let origin = command.users_choice()?;
    Key::all().for_each(|key| console.bindings.set(key, b"", origin));
    Ok(())
}

fn list_bindings(console: &mut Console, _: &Command, _: &dyn Scripts) -> Outcome {
    let lines = console.bindings.iter().map(|(key, command)| text!(format!("{key:12}"), quoted(command), "\n"));
    console.print(lines.collect::<BString>());
    Ok(())
}

/// Whether a name contains the command's argument. Quake III's `cg_*` spelling works too.
fn is_asked_for(command: &Command, name: &[u8]) -> bool {
    name.to_ascii_lowercase().contains_str(command.args.word(1).to_ascii_lowercase().replace("*", ""))
}

fn list_cvars(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let line = |cvar: &Cvar| {
        let letters = FLAG_LETTERS.map(|(flag, letter)| if cvar.flags.contains(flag) { letter as u8 } else { b' ' });
        text!(letters, " ", cvar.name, " \"", cvar.text(), "^7\"\n")
    };
    let shown =
        console.cvars.iter().filter(|cvar| cvar.is_open_to(command.origin) && is_asked_for(command, &cvar.name));
    console.print(shown.map(line).collect::<BString>());
    Ok(())
}

fn list_commands(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let shown = console.entries().into_iter().filter(|entry| is_asked_for(command, &entry.name));
    let lines = shown.map(|entry| text!(format!("{:24} ", entry.usage), entry.help.text, "\n"));
    console.print(lines.collect::<BString>());
    Ok(())
}

fn help(console: &mut Console, command: &Command, _: &dyn Scripts) -> Outcome {
    let Some(name) = command.args.get(1) else {
        console.print_line("cmdlist and cvarlist list what there is, help NAME describes one, and Tab completes.");
        return Ok(());
    };
    match console.entries().into_iter().find(|entry| entry.name.eq_ignore_ascii_case(name)) {
        Some(entry) if entry.help.text.is_empty() => {
            console.print_line(text!(name, " is a command of the game's, which gives no help for it"));
        }
        Some(entry) => console.print_line(text!(entry.usage, "\n  ", entry.help.text)),
        None if console.cvars.get(name).is_some() => show(console, command, name)?,
        None => return Err(CommandError::Unknown { kind: "command or cvar", name: name.into() }),
    }
    Ok(())
}

fn clear(console: &mut Console, _: &Command, _: &dyn Scripts) -> Outcome {
    console.scrollback.clear();
    Ok(())
}
