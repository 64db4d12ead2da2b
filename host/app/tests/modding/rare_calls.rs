//! The syscalls that neither the stock modules nor OpenArena's make.

use temblor_abi::syscall::{Render, Script, Space, Syscall, System};
use temblor_abi::{BakedFont, Key, ModuleKind};
use temblor_fixtures::write;

use crate::common::Game;
use crate::plot::Argument::{Int, Text};
use crate::plot::{BUFFER, Plot};

#[test]
fn a_script_is_read_with_its_includes_and_macros_and_a_font_from_its_file() {
    let script = |plot: Plot, which, arguments: &[_]| plot.call(Syscall::Script(which), arguments);
    let plot = script(Plot::new(ModuleKind::Ui), Script::Define, &[Text("GIVEN 7")]);
    let plot = (0..4).fold(script(plot, Script::Load, &[Text("ui/a.menu")]), |plot, _| {
        script(plot, Script::ReadToken, &[Int(1), Int(BUFFER)]).system(System::Print, &[Int(BUFFER + 16)])
    });
    let plot = plot.call(Syscall::Render(Render::RegisterFont), &[Text("any"), Int(16), Int(BUFFER)]);
    let name = BUFFER + std::mem::offset_of!(BakedFont, name) as i32;
    let home = plot.system(System::Print, &[Int(name)]).system(System::Print, &[Text("\n")]).home();
    write(home.path().join("evil/ui/a.menu"), "#include \"ui/b.h\"\r\nrect PAIR(GIVEN) // no more\r\n\"two words\"");
    write(home.path().join("evil/ui/b.h"), "#define PAIR(x) x x");
    write(home.path().join("evil/fonts/fontImage_16.dat"), [0; size_of::<BakedFont>()]);
    assert!(Game::in_home(home, "+set fs_game evil").has_printed("rect77two wordsfonts/fontImage_16.dat"));
}

#[test]
fn a_query_sees_bounds_that_were_changed_without_linking_again() {
    const ENTITY: i32 = 4096;
    let greatest_x = ENTITY + std::mem::offset_of!(temblor_abi::SharedEntity, shared.world_bounds.max) as i32;
    let (corner, list) = (BUFFER + 16, BUFFER + 32);
    let count = |plot: Plot| {
        let plot = plot.call(Syscall::Space(Space::EntitiesInBox), &[Int(corner), Int(corner), Int(list), Int(9)]);
        let digit = format!("(i32.store (i32.const {BUFFER}) (i32.add (local.get $a) (i32.const 48)))");
        plot.code(&digit).system(System::Print, &[Text("found ")]).print_buffer()
    };
    let plot = Plot::new(ModuleKind::Game).code(&format!("(f32.store (i32.const {corner}) (f32.const 3))"));
    let plot = count(plot.call(Syscall::Space(Space::LinkEntity), &[Int(ENTITY)]));
    let plot = count(plot.code(&format!("(f32.store (i32.const {greatest_x}) (f32.const 4))")));
    assert!(plot.system(System::Print, &[Text("\n")]).run().has_printed("found 0found 1"));
}

#[test]
fn a_film_fills_the_window_until_a_key_is_pressed() {
    let mut game = Game::new("+renderer gl +set r_mode 0");
    let picture = |game: &mut Game, name: &str| {
        game.run(&format!("screenshot {name}"));
        image::open(game.home.path().join(format!("screenshots/{name}.png"))).unwrap().into_rgb8()
    };
    game.run("cinematic idlogo 2; wait 250");
    let film = [picture(&mut game, "a"), picture(&mut game, "b")];
    game.keys("SPACE");
    assert!(film[0] != film[1] && !film.contains(&picture(&mut game, "c")));
}

#[test]
fn the_menus_take_what_is_pasted() {
    let mut game = Game::new("+set name \"\" +menu player");
    game.keys("ENTER");
    game.headless.engine.client().offer_clipboard("Pasted\nand a second line");
    game.tap(Key::ascii(b'v'), "");
    game.keys("ENTER");
    assert!(game.cvar("name").ends_with("Pasted"), "{}", game.cvar("name"));
}
