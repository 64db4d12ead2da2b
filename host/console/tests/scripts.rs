//! Scripts in, printed text out.

use std::cell::RefCell;
use std::rc::Rc;

use temblor_abi::{Key, ModuleKind};
use temblor_console::{CommandDef, Console, CvarFlags, Lane, Origin, Scripts};
use temblor_text::{BString, color, plain_text};

const UI: Origin = Origin::Module(ModuleKind::Ui);

struct Shelf;

impl Scripts for Shelf {
    fn read(&self, name: &[u8], _: Origin) -> Result<(Vec<u8>, Origin), String> {
        match name {
            b"windows.cfg" => Ok(("\u{feff}ECHO\tone\r\nbind nokey x\r\necho two".into(), Origin::User)),
            b"loop.cfg" => Ok(("exec loop; exec loop".into(), Origin::User)),
            b"heavy.cfg" => Ok((format!("//{}\nexec heavy; echo never", " ".repeat(4 << 20)).into(), Origin::User)),
            b"careless.cfg" => Ok(("alias l \"l; echo never\"\nl\necho after".into(), Origin::User)),
            b"wide.cfg" => Ok(("echo never;".repeat(70_000).into(), Origin::User)),
            _ => Err("no such script".into()),
        }
    }

    fn list(&self, _: &str, _: &str) -> Vec<BString> {
        vec!["oa_dm1.bsp".into(), "oa_dm2.bsp".into(), "wrack.bsp".into()]
    }
}

struct Rig {
    console: Console,
    printed: Rc<RefCell<Vec<u8>>>,
}

impl Rig {
    fn new() -> Self {
        let printed = Rc::<RefCell<Vec<u8>>>::default();
        let sink = printed.clone();
        let mut console = Console::new(move |text| sink.borrow_mut().extend(color::strip(text).iter()));
        console.declare(&[CommandDef { usage: "map MAP", help: "", run: () }]);
        for (name, flags) in [
            ("secret", CvarFlags::PROTECTED),
            ("version", CvarFlags::ROM),
            ("slots", CvarFlags::LATCH | CvarFlags::ARCHIVE),
            ("timescale", CvarFlags::CHEAT | CvarFlags::SYSTEM_INFO),
            ("name", CvarFlags::USER_INFO | CvarFlags::ARCHIVE),
        ] {
            console.cvars.declare(name, "1", flags, "");
        }
        Self { console, printed }
    }

    /// One frame's output. Commands that the console hands out show as `> words`.
    fn frame(&mut self) -> String {
        while let Some(command) = self.console.next_command(&Shelf) {
            self.console.print_line(format!("> {}", command.args.to_line()));
        }
        self.console.end_frame();
        String::from_utf8(self.printed.take()).unwrap().trim_end().replace('\n', " | ")
    }

    fn run_as(&mut self, origin: Origin, script: impl AsRef<[u8]>) -> String {
        self.console.append(Lane::Startup, origin, script);
        self.frame()
    }

    fn run(&mut self, script: impl AsRef<[u8]>) -> String {
        self.run_as(Origin::User, script)
    }
}

#[test]
fn scripts_give_their_output() {
    for (script, output) in [
        ("set a two words; A", "a is \"two words\""),
        ("set a 5; echo $a ${a}x \"$a\" $$a $b 9$", "5 5x $a $a $b 9$"),
        ("set a \"x; quit\"; say $a", "> say \"x; quit\""),
        ("toggle a; echo $a; toggle a; echo $a", "1 | 0"),
        ("toggle a x y; echo $a; toggle a x y; echo $a; toggle a x y; echo $a", "x | y | x"),
        ("set a \"echo 1; echo 2\"; vstr a; echo 3", "1 | 2 | 3"),
        ("alias Go \"echo 1; map x\"; go; unalias go; go", "1 | > map x | > go"),
        ("set a 1; unset a; a; unset name", "> a | name belongs to the engine or a module: use reset"),
        ("name x; reset name; echo $name", "1"),
        ("exec windows; echo three", "one | windows.cfg:2: \"nokey\" is not the name of a key | two | three"),
        ("echo a${#22}${#3b}b ${#00} ${#zz} \"${#22}\"", "a\";b ${#00} ${#zz} ${#22}"),
        ("map", "usage: map MAP"),
        ("version 2; timescale 2", "version is read only | timescale needs cheats, which devmap turns on"),
        ("slots 4; echo $slots", "slots changes at the next level | 1"),
        ("name \"a;b\"", "name is sent in an info string, so it cannot hold \\, ; or \""),
    ] {
        assert_eq!(Rig::new().run(script), output, "{script}");
    }
}

#[test]
fn an_endless_loop_is_cut_and_the_rest_runs() {
    for script in ["alias a \"a; a\"; a", "set a \"vstr a\"; vstr a", "exec loop"] {
        let output = Rig::new().run(format!("{script}; echo alive"));
        assert!(output.contains("keeps calling itself") && output.ends_with("dropped | alive"), "{output}");
    }
    let output = Rig::new().run("exec careless; echo alive");
    assert!(output.ends_with("dropped | after | alive"), "{output}");
}

#[test]
fn a_script_that_grows_without_looping_is_cut_too() {
    let doubling: String = (1..40).map(|level| format!("alias a{level} \"a{0}; a{0}\"\n", level - 1)).collect();
    let (long, wide) = ("x".repeat(8000), "$v".repeat(9));
    for (script, refusal) in [
        (format!("alias a0 \"set x 1\"\n{doubling}a39"), "keeps calling itself"),
        ("exec heavy".into(), "keeps calling itself"),
        ("exec wide".into(), "more than 65536 commands"),
        (format!("set v {long}; echo {wide}"), "a command cannot have more than 65536 bytes"),
        (format!("set v {long}; set v $v$v"), "cannot hold more than 8191 bytes"),
        (format!("set v {long}; alias a $v$v"), "an alias cannot have more than 8191 bytes"),
        ((0..=4096).map(|number| format!("alias a{number} x\n")).collect(), "more than 4096 aliases"),
    ] {
        let output = Rig::new().run(format!("{script}; echo alive"));
        assert!(output.contains(refusal) && output.ends_with(" | alive") && !output.contains("never"), "{output}");
    }
}

#[test]
fn a_queue_takes_only_so_many_loops_and_so_much_text() {
    let mut rig = Rig::new();
    assert_eq!(rig.run(format!("alias a a\n{}", "a\n".repeat(60_000))).matches("keeps calling itself").count(), 3);
    assert!(rig.console.is_idle());

    let megabyte = format!("set a {}\n", "x".repeat(1017)).repeat(1025);
    rig.run("wait 3");
    (0..17).for_each(|_| rig.console.append(Lane::Startup, Origin::User, &megabyte));
    assert!(rig.frame().contains("16 MiB would be waiting"));
    (0..3).for_each(|_| drop(rig.frame()));
    assert_eq!(rig.run(format!("{megabyte}echo room again")), "room again");
}

#[test]
fn a_server_cannot_use_up_the_cvars_and_a_script_leaves_some_for_modules() {
    let mut cvars = Rig::new().console.cvars;
    let names = |family: &'static str| (0..9000).map(move |number| format!("{family}{number}").into_bytes());
    let none = CvarFlags::empty();
    let sent = names("sent").filter(|name| cvars.set_from_server(name, b"1").is_ok()).count();
    let set = names("set").filter(|name| cvars.set(UI, name, b"1", none).is_ok()).count();
    let registered = names("own").filter(|name| cvars.register(ModuleKind::Ui, name, b"1", none).is_ok()).count();
    assert_eq!([sent, set, registered], [4096 - 5, 3072, 1024]);
}

#[test]
fn names_and_commands_end_at_their_limits() {
    for (command, refusal) in [("set", "cannot be the name of a cvar"), ("alias", "cannot be the name of an alias")] {
        let [longest, longer] = [255, 256].map(|length| Rig::new().run(format!("{command} {} 1", "n".repeat(length))));
        assert!(longest.is_empty() && longer.contains(refusal), "{longest}{longer}");
    }
    assert_eq!(Rig::new().run(format!("echo{} last lost", " w".repeat(1022))), format!("{}last", "w ".repeat(1022)));
}

#[test]
fn a_wait_holds_only_its_own_lane() {
    let mut rig = Rig::new();
    assert_eq!(rig.run("bind w \"+forward; echo go\"; wait 2; echo later"), "");
    rig.console.press(Key::ascii(b'w'), 50);
    assert_eq!(rig.frame(), "> +forward 119 50 | go");
    rig.console.bindings.set(Key::ascii(b'w'), b"", Origin::User);
    rig.console.release(Key::ascii(b'w'), 70);
    assert_eq!(rig.frame(), "later | > -forward 119 70");
}

#[test]
fn a_key_waits_for_its_own_press_and_for_nothing_else() {
    let mut rig = Rig::new();
    rig.run("alias loop \"wait; loop\"; alias +slow \"wait; echo down\"; alias -slow \"echo up\"; bind x +slow");
    rig.console.append(Lane::Typed, Origin::User, "loop");
    rig.console.press(Key::ascii(b'x'), 0);
    rig.console.release(Key::ascii(b'x'), 0);
    rig.console.append(Lane::Typed, Origin::User, "echo typed");
    assert_eq!([rig.frame(), rig.frame()], ["typed", "down | up"]);
}

#[test]
fn a_module_reaches_no_protected_cvar_by_any_road() {
    let mut rig = Rig::new();
    assert_eq!(rig.run_as(UI, "echo $secret; secret"), "$secret | secret is not open to the ui module");
    rig.run_as(UI, "set plan \"secret 2\"; alias trick \"secret 2\"; bind x \"secret 2\"; set word secret");
    rig.console.press(Key::ascii(b'x'), 0);
    assert_eq!(rig.run("vstr plan; trick; $word 2"), ["secret is protected"; 4].join(" | "));
    assert_eq!(rig.run("secret 3; echo $secret"), "3");

    rig.run_as(UI, "seta plan \"secret 2\"; as user secret 2");
    let mut next_run = Rig::new();
    next_run.run(rig.console.config());
    next_run.console.press(Key::ascii(b'x'), 0);
    assert_eq!(next_run.run("vstr plan; trick"), ["secret is protected"; 3].join(" | "));
}

#[test]
fn a_server_sets_only_what_is_meant_for_it() {
    let mut cvars = Rig::new().console.cvars;
    assert!(cvars.set_from_server(b"timescale", b"2").is_ok() && cvars.set_from_server(b"g_new", b"3").is_ok());
    assert!(cvars.set_from_server(b"name", b"x").is_err() && cvars.set_from_server(b"secret", b"x").is_err());
    cvars.register(ModuleKind::Cgame, b"g_new", b"0", CvarFlags::empty()).unwrap();
    cvars.reset_cheats();
    assert_eq!(["timescale", "g_new", "name"].map(|name| cvars.get(name).unwrap().int()), [1, 3, 1]);
}

#[test]
fn a_cvar_that_a_server_made_is_read_only_until_a_module_registers_it() {
    let mut rig = Rig::new();
    for (name, flags) in [("pmove_fixed", CvarFlags::SYSTEM_INFO), ("g_fact", CvarFlags::ROM)] {
        rig.console.cvars.set_from_server(name.as_bytes(), b"1").unwrap();
        assert_eq!(rig.run(format!("{name} 2")), format!("{name} is read only"));
        rig.console.cvars.register(ModuleKind::Cgame, name.as_bytes(), b"0", flags).unwrap();
    }
    assert_eq!(rig.run("pmove_fixed 2; g_fact 2; echo $pmove_fixed $g_fact"), "g_fact is read only | 2 1");
}

#[test]
fn taking_a_latched_change_back_changes_the_config() {
    let mut rig = Rig::new();
    for (line, is_saved) in [("slots 4", true), ("slots 1", false)] {
        rig.run(line);
        assert!(rig.console.take_config_changed(), "{line}");
        assert_eq!(rig.console.config().to_string().contains("seta slots"), is_saved);
    }
}

#[test]
fn registering_keeps_the_users_value_and_applies_a_latched_one() {
    let mut rig = Rig::new();
    rig.run("set g_speed 400; set gamename mine; slots 4");
    for (name, flags) in [("G_Speed", CvarFlags::empty()), ("gamename", CvarFlags::ROM), ("slots", CvarFlags::empty())]
    {
        rig.console.cvars.register(ModuleKind::Game, name.as_bytes(), b"9", flags).unwrap();
    }
    assert_eq!(rig.run("echo $g_speed $gamename $slots; reset g_speed; echo $g_speed"), "400 9 4 | 9");
}

#[test]
fn a_saved_config_restores_itself() {
    let mut rig = Rig::new();
    rig.run(
        b"seta mine \"a; $b //c\"; set lost 1; name J\xfcrgen; bind ; \"\"; bind \";\" \"say x; y\"; alias +a \"b; c\"",
    );
    let (saved, mut fresh) = (rig.console.config(), Rig::new());
    assert_eq!(fresh.run(&saved), "");
    assert_eq!(fresh.console.config(), saved);
    assert_eq!(fresh.console.cvars.get("name").unwrap().text(), b"J\xfcrgen".as_slice());
    assert_eq!(fresh.console.bindings.get(Key::SEMICOLON), "say x; y");
    assert!(fresh.console.cvars.get("lost").is_none());
}

#[test]
fn any_text_survives_a_saved_config_and_stays_text() {
    let awkward = ["\"; map x\n", "a\rmap x", "\" // /* */", "$secret ${#22} $$", "100%s ^1red^", " \t ", "\"\"", "\\"];
    let each_byte = (1..=255).flat_map(|byte| [vec![byte], vec![b'"', byte, b'$', byte]]);
    for value in awkward.map(Vec::from).into_iter().chain(each_byte).chain([vec![b'"'; 8191]]) {
        for origin in [Origin::User, UI] {
            let (mut rig, mut fresh) = (Rig::new(), Rig::new());
            rig.console.cvars.set(origin, b"mine", &value, CvarFlags::ARCHIVE).unwrap();
            rig.console.bindings.set(Key::ascii(b'"'), &value, origin);
            rig.run("alias +a${#22}$$ $mine");
            let saved = rig.console.config();
            assert_eq!(fresh.run(plain_text(&saved)), "", "{saved}");
            assert_eq!(fresh.console.cvars.get("mine").unwrap().text(), value.as_slice(), "{saved}");
            assert_eq!(fresh.console.bindings.get(Key::ascii(b'"')), value.as_slice(), "{saved}");
            assert_eq!(fresh.console.config(), saved);
        }
    }
}

#[test]
fn only_the_user_can_spell_a_semicolon() {
    let mut rig = Rig::new();
    assert_eq!(rig.run_as(UI, "set next echo a${#3b}map x; vstr next"), "a${#3b}map x");
}

#[test]
fn tab_completes_as_far_as_is_certain() {
    let console = Rig::new().console;
    for (typed, completed, count) in [
        ("/TIMES", "/timescale ", 1),
        ("echo; map o", "echo; map oa_dm", 2),
        ("bind mwheelu", "bind MWHEELUP ", 1),
        ("zz", "zz", 0),
    ] {
        let completion = console.complete(typed.as_bytes(), &Shelf);
        assert_eq!((completion.line.to_string(), completion.candidates.len()), (completed.into(), count));
    }
}

#[test]
fn nothing_of_a_servers_outlasts_it_and_no_text_gains_rights_by_it() {
    let mut rig = Rig::new();
    rig.run_as(UI, "set plan \"secret 2\"");
    for name in ["plan", "made", "timescale"] {
        rig.console.cvars.set_from_server(name.as_bytes(), b"secret 3").unwrap();
    }
    rig.console.cvars.forget_server();
    assert_eq!(rig.run("echo $plan $made $timescale; vstr plan"), "secret 2 $made 1 | secret is protected");
}
