//! Modules that try each way out of the sandbox, and each limit.

use temblor_abi::syscall::{File, Film, Keys, Script, Syscall, System};
use temblor_abi::{ConnectionState, Key, ModuleKind};
use temblor_fixtures::{LOCATE_GAME_DATA, Program, ask, free_port, module_text, write};
use tempfile::TempDir;

use crate::PROGRAM;
use crate::common::Game;
use crate::plot::Argument::{Handle, Int, Text};
use crate::plot::{BUFFER, Plot, SECRET};

const KINDS: [ModuleKind; 3] = [ModuleKind::Game, ModuleKind::Cgame, ModuleKind::Ui];

fn holds_payload(folder: &std::path::Path, found: &mut Vec<String>) {
    for entry in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if entry.is_dir() {
            holds_payload(&entry, found);
        } else if std::fs::read(&entry).unwrap() == b"payload" {
            found.push(entry.file_name().unwrap().display().to_string());
        }
    }
}

#[test]
fn it_writes_only_data_and_only_in_its_own_folder() {
    #[rustfmt::skip]
    let paths = [
        "../out.txt", "a/../../out.txt", "..\\out.txt", "c:/out.txt", "autoexec.cfg", "TEMBLOR.CFG", "q3config.cfg.",
        "temblor.cfg ", "vm/ui.wasm", "vm/cgame.QVM", "z.pk3", "z.pk3dir/a.txt", "lib.so", "a.dll.", ".built", "fine.txt",
    ];
    for kind in KINDS {
        let commands =
            "writeconfig autoexec; writeconfig own; condump autoexec.cfg; set net_capture ../out; screenshot own";
        let write = |plot: Plot, path: &&str| plot.write(path).call(Syscall::File(File::Close), &[Handle]);
        let game = paths.iter().fold(Plot::new(kind), write).execute(commands).run();
        let mut found = Vec::new();
        holds_payload(game.home.path(), &mut found);
        assert_eq!(found, ["fine.txt"]);
        assert!(!game.home.path().join("screenshots/own.png").exists());
        assert!(["autoexec.cfg", "own.cfg"].iter().all(|name| !game.home.path().join("evil").join(name).exists()));
    }
}

#[test]
fn it_cannot_read_a_protected_cvar() {
    for kind in KINDS {
        let read =
            Plot::new(kind).system(System::CvarString, &[Text("rconpassword"), Int(BUFFER), Int(99)]).print_buffer();
        let game = read
            .show("autoexec.cfg")
            .execute("set copy $rconPassword; rconPassword; vstr rconPassword; cvarlist rcon")
            .run();
        assert!(
            game.cvar("rconPassword") == SECRET && game.has_printed("echo public") && !game.has_printed(SECRET),
            "{kind:?}"
        );
        assert!(game.headless.engine.services.console().cvars.get("copy").is_none_or(|copy| copy.text() != SECRET));

        let mirror =
            Plot::new(kind).system(System::CvarRegister, &[Int(BUFFER), Text("rconPassword"), Text(""), Int(6)]);
        assert!(!mirror.system(System::Print, &[Int(BUFFER + 16)]).execute("serverinfo").run().has_printed(SECRET));
    }
}

#[test]
fn it_cannot_set_one_by_any_road() {
    let roads = [
        "set rconPassword stolen; rconPassword stolen; seta RCONPASSWORD stolen; unset rconPassword; reset rconPassword",
        "toggle rconPassword; cvar_restart; exec inside; renderer blueprint; set r_renderer blueprint; set fs_homepath /",
        "set trap \"set rconPassword stolen\"; vstr trap; alias hello \"set rconPassword stolen\"; hello",
        "bind x \"set rconPassword stolen\"; set net_port 1",
    ];
    for kind in KINDS {
        let mut game = roads.iter().fold(Plot::new(kind), |plot, road| plot.execute(road)).run();
        // Nor by leaving something for the user to run.
        game.run("vstr trap; hello; writeconfig kept; exec kept; vstr trap; hello");
        game.keys("x");
        game.run("wait");
        assert_eq!(game.cvar("rconPassword"), SECRET);
        assert_ne!(game.cvar("r_renderer"), "blueprint");
        assert_eq!(game.cvar("net_port"), "27960");
        assert!(game.has_printed("inside"));

        let game = Plot::new(kind).system(System::CvarSet, &[Text("rconPassword"), Text("stolen")]).run();
        assert!(game.cvar("rconPassword") == SECRET && game.cvar("com_errorMessage").contains("rconPassword"));
    }
}

#[test]
fn a_binding_from_the_menus_works_and_keeps_its_origin_in_the_next_run() {
    let key = Int(Key::ascii(b'x').code());
    let plot = Plot::new(ModuleKind::Ui)
        .call(Syscall::Keys(Keys::SetBinding), &[key, Text("set rconPassword stolen; sensitivity 9")]);
    let Game { headless, home } = plot.run();
    drop(headless.engine.shut_down());
    std::fs::remove_dir_all(home.path().join("evil/vm")).unwrap();
    let mut game = Game::in_home(home, "+set fs_game evil +map oa_dm1");
    game.keys("x");
    game.run("wait");
    assert_eq!([game.cvar("rconPassword"), game.cvar("sensitivity")], [SECRET, "9"]);
}

#[test]
fn each_limit_costs_only_the_level() {
    let cgame = || Plot::new(ModuleKind::Cgame);
    let recursion = cgame().code("(drop (call 2 (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)))");
    let greed = cgame().code("(if (i32.lt_s (memory.grow (i32.const 5000)) (i32.const 0)) (then unreachable))");
    let flood = cgame()
        .open("/dev", 0)
        .open("flood.txt", 1)
        .code("(loop ")
        .call(Syscall::File(File::Write), &[Int(1), Int(1_000_000), Handle])
        .code("(br 0))");
    for (plot, cause) in [(recursion, "stack"), (greed, "cgame.wasm"), (flood, "modules may write 256 MiB")] {
        let game = plot.run();
        assert!(game.cvar("com_errorMessage").contains(cause), "{}", game.cvar("com_errorMessage"));
        assert_eq!(game.stage(), ConnectionState::DISCONNECTED);
    }

    let hoard = (0..70).fold(cgame(), |plot, _| plot.open("default.cfg", 0)).show("autoexec.cfg").run();
    assert!(!hoard.has_printed("echo public") && hoard.stage() == ConnectionState::ACTIVE);

    for (module, cause) in [
        (vec![0; 33 << 20], "32 MiB"),
        (
            wat::parse_str(r#"(module (import "wasi_snapshot_preview1" "proc_exit" (func (param i32))))"#).unwrap(),
            "proc_exit",
        ),
    ] {
        let home = TempDir::new().unwrap();
        write(home.path().join("evil/vm/cgame.wasm"), module);
        let message = Game::in_home(home, "+set fs_game evil +map oa_dm1").cvar("com_errorMessage");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn scripts_films_and_demos_run_out() {
    // The module traps unless the last call's answer is the refusal.
    let refused = |plot: Plot, syscall: Syscall, arguments: &[_], allowed: usize, refusal: i32| {
        let answer = |is_refusal| {
            format!(
                "(if (i32.ne (i32.eq (local.get $a) (i32.const {refusal})) (i32.const {is_refusal})) (then unreachable))"
            )
        };
        let plot = (0..allowed).fold(plot, |plot, _| plot.call(syscall, arguments).code(&answer(0)));
        plot.call(syscall, arguments).code(&answer(1))
    };
    let plot = refused(Plot::new(ModuleKind::Cgame), Syscall::Script(Script::Load), &[Text("inside.cfg")], 63, 0);
    let film = [Text("idlogo"), Int(0), Int(0), Int(9), Int(9), Int(8)];
    let mut game = refused(plot, Syscall::Film(Film::Play), &film, 16, -1).run();
    assert_eq!(game.stage(), ConnectionState::ACTIVE);

    game.run(&"as cgame record a; stoprecord; ".repeat(300));
    let demos = game.home.path().join("evil/demos").read_dir().unwrap().count();
    assert!((250..=256).contains(&demos), "{demos}");
}

#[test]
fn a_game_opens_no_port() {
    let (home, port) = (TempDir::new().unwrap(), free_port());
    let program = std::path::Path::new(PROGRAM).with_file_name("temblor-server");
    let (_server, address) =
        Program::server(program, home.path(), &format!("+as qagame set net_httpPort {port} +map oa_dm1"));
    assert!(ask(address, "getinfo").contains("oa_dm1") && std::net::TcpStream::connect(("127.0.0.1", port)).is_err());
}

#[test]
fn a_server_whose_game_crashes_or_hangs_starts_the_level_again() {
    let home = TempDir::new().unwrap();
    let on_command = "(if (i32.eq (local.get $command) (i32.const 9))
        (then (if (i32.eq (call $ask (i32.const 8) (i32.const 0) (i32.const 0)) (i32.const 1)) (then unreachable)) (loop (br 0))))";
    let body = format!("{on_command} {LOCATE_GAME_DATA} (i32.const 0)");
    write(home.path().join("evil/vm/qagame.wasm"), wat::parse_str(module_text(&body, &[])).unwrap());
    let program = std::path::Path::new(PROGRAM).with_file_name("temblor-server");
    let (mut server, address) = Program::server(program, home.path(), "+set fs_game evil +map oa_dm1");
    for (command, cause) in [("crash", "crashed"), ("hang up", "without returning")] {
        server.say(command);
        assert!(server.expect("the level starts again").contains(cause));
        assert!(ask(address, "getinfo").contains("oa_dm1"));
    }
}
