//! What the harness and `temblor mod drive` say to each other, a line of JSON at a time. Structs of the ABI go as
//! bytes.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Request {
    Console(String),
    Join { userinfo: String },
    Command { player: usize, line: String },
    Input { player: usize, user_cmd: Vec<u8> },
    Wait { milliseconds: u32 },
}

/// How things stand after a request.
#[derive(Default, Serialize, Deserialize)]
pub struct Answer {
    pub players: Vec<Sight>,
    /// What the game's log has gained since the last.
    pub logged: String,
}

#[derive(Serialize, Deserialize)]
pub struct Sight {
    pub state: Vec<u8>,
    pub entities: Vec<u8>,
    pub heard: Vec<String>,
}
