//! Finding the demos, which people sort into folders of their own.

use std::collections::BTreeMap;

use temblor_module::text::{BString, ByteSlice, text};
use temblor_module::ui::Host;

/// These also end a cycle of links.
const DEEPEST: usize = 4;
const MOST_FOLDERS: usize = 256;

/// Their paths below `demos`, in order.
pub(super) fn all(host: &Host) -> Vec<BString> {
    let (mut folders, mut demos) = (vec![BString::default()], BTreeMap::new());
    for next in 0..MOST_FOLDERS {
        let Some(folder) = folders.get(next).cloned() else { break };
        let list = |suffix| host.list_files(text!("demos/", folder), suffix).into_iter();
        // A pak's list reaches one folder deeper, so a demo can come twice.
        for path in list("").filter(is_demo).map(|name| text!(folder, name)) {
            demos.entry(path.to_ascii_lowercase()).or_insert(path);
        }
        if folder.find_iter("/").count() < DEEPEST {
            let shown = list("/").filter(|name| !name.is_empty() && !name.starts_with(b"."));
            folders.extend(shown.map(|name| text!(folder, name.strip_suffix(b"/").unwrap_or(&name), "/")));
        }
    }
    demos.into_values().collect()
}

fn is_demo(name: &BString) -> bool {
    name.to_ascii_lowercase().rsplit_once_str(".").is_some_and(|(_, kind)| kind.starts_with(b"dm_"))
}
