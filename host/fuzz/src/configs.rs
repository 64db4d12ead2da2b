//! Console scripts, and the other lists that share their words: arenas, bots and a player's animations.

use temblor_console::{Console, Lane, Origin, Scripts};
use temblor_rules::Animations;
use temblor_text::{BString, Info, info_blocks, plain_text};

use crate::inputs::{file_of, joined};

const FRAMES: usize = 3;
const SCRIPT: &str = r#"seta name "Ann; ^1B"; sets n 3 // note
alias go "vstr next; echo $name ${n}"; set next "toggle n 1 2 3"
bind x "go; wait 2"; bind MOUSE1 +attack; go /* and */ exec 1.cfg
wait; as cgame setu m 1; reset n; unbind x; unalias go; unset next
"#;
const INNER: &str = "cvarlist n; cmdlist a; help bind; bindlist; alias; n; cvar_restart; unbindall; clear";
const ARENAS: &str = "{\nmap a\nlongname \"The Pit\"\n}\n";

struct Parts<'a>(&'a [u8]);

impl Scripts for Parts<'_> {
    fn read(&self, name: &[u8], _: Origin) -> Result<(Vec<u8>, Origin), String> {
        file_of(self.0, name).map(|script| (script, Origin::User)).ok_or_else(|| "there is no such script".into())
    }

    fn list(&self, _: &str, _: &str) -> Vec<BString> {
        Vec::new()
    }
}

/// Runs the first file for a few frames. The config that is then saved must load without failure.
pub fn read(input: &[u8]) -> bool {
    let text = plain_text(input);
    for block in info_blocks(&text) {
        assert!(block.pairs().all(|(key, value)| Info::check(key).and(Info::check(value)).is_ok()), "{block:?}");
    }
    drop(Animations::parse(&plain_text(&file_of(input, b"3").unwrap_or_default())));

    let console = run(b"exec 0.cfg", &Parts(input));
    assert_eq!(run(&console.config(), &Parts(b"")).failures(), 0, "{}", console.config());
    console.failures() == 0
}

fn run(script: &[u8], scripts: &Parts) -> Console {
    let mut console = Console::new(|_| {});
    console.append(Lane::Startup, Origin::User, script);
    for _ in 0..FRAMES {
        while console.next_command(scripts).is_some() {}
        console.end_frame();
    }
    console
}

/// Two scripts, a list of arenas and an `animation.cfg`.
pub fn seeds() -> Vec<Vec<u8>> {
    let animations = format!("footsteps boot\nheadoffset 0 0 0\nfixedlegs\n{}", "0 9 3 20\n".repeat(25));
    vec![joined(&[SCRIPT, INNER, ARENAS, &animations]), joined(&[SCRIPT, INNER])]
}
