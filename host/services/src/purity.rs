//! What a server says of its paks, and how a client proves that it plays with the same.

use temblor_abi::ModuleKind;
use temblor_files::{Files, GamePath, Pak, Terms};
use temblor_text::command::Args;
use temblor_text::{BString, ByteSlice, Info, number, text};

use crate::modules::module_path;

/// The paks whose checksums are checked first: the best that hold each client module's bytecode, even a stub's.
pub fn witnesses(files: &Files) -> [Option<&Pak>; 2] {
    [ModuleKind::Cgame, ModuleKind::Ui].map(|kind| files.pak_with(&module_path(kind, "qvm")?))
}

/// The terms in a server's system info.
pub fn terms(system_info: &Info) -> Terms {
    let checksums = |key| system_info.get(key).fields_with(char::is_whitespace).map(number::int).collect();
    Terms { pure: checksums("sv_paks"), referenced: checksums("sv_referencedPaks") }
}

/// The command with which a client that has loaded a level reports its paks.
pub fn pledge(files: &Files, map: &GamePath, server_id: i32, checksum_feed: i32) -> BString {
    let [cgame, ui] = witnesses(files).map(|pak| pak.map(|pak| pak.pure_checksum(checksum_feed)));
    let of_map = files.pak_with(map).map(|pak| pak.pure_checksum(checksum_feed));
    let mut used: Vec<i32> = [cgame, ui, of_map].into_iter().flatten().collect();
    used.sort_unstable();
    used.dedup();
    let list: BString = used.iter().map(|&checksum| text!(checksum, " ")).collect();
    text!("cp ", server_id, " ", cgame.unwrap_or(0), " ", ui.unwrap_or(0), " @ ", list, seal(&used, checksum_feed))
}

/// Whether such a command could have come from a client with the server's `files`, and if not, why.
pub fn check_pledge(files: &Files, checksum_feed: i32, command: &Args) -> Result<(), &'static str> {
    let [_, _, cgame, ui, mark, used @ .., last] = command.words() else { return Err("its report is cut short") };
    let used: Vec<i32> = used.iter().map(number::int).collect();
    let known: Vec<i32> = files.paks().map(|pak| pak.pure_checksum(checksum_feed)).collect();
    let differs = |(pak, told): (Option<&Pak>, &BString)| {
        pak.is_some_and(|pak| pak.pure_checksum(checksum_feed) != number::int(told))
    };
    let is_repeated = (1..used.len()).any(|index| used[..index].contains(&used[index]));
    if mark != "@" || is_repeated || seal(&used, checksum_feed) != number::int(last) {
        Err("its report is damaged")
    } else if witnesses(files).into_iter().zip([cgame, ui]).any(differs) {
        Err("its modules are from other paks than the server's")
    } else if used.iter().any(|checksum| !known.contains(checksum)) {
        Err("it uses a pak that the server lacks")
    } else {
        Ok(())
    }
}

fn seal(used: &[i32], checksum_feed: i32) -> i32 {
    used.iter().fold(checksum_feed ^ used.len() as i32, |seal, checksum| seal ^ checksum)
}
