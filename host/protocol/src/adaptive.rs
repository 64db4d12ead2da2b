//! The adaptive Huffman code, which only `connect` uses.

use crate::ProtocolError;
use crate::bits::{BitReader, BitWriter};

/// The leaf that stands for every byte not yet seen.
const ESCAPE: usize = 0;

#[derive(Clone, Copy, Default)]
struct Node {
    weight: u32,
    parent: Option<usize>,
    children: Option<[usize; 2]>,
    byte: u8,
}

struct Tree {
    nodes: Vec<Node>,
    /// Every node, lightest first.
    order: Vec<usize>,
    root: usize,
    leaves: [Option<usize>; 256],
}

pub(crate) fn encode(plain: &[u8]) -> Vec<u8> {
    let (mut tree, mut writer) = (Tree::new(), BitWriter::default());
    for &byte in plain {
        let leaf = tree.leaves[usize::from(byte)];
        tree.write_path(leaf.unwrap_or(ESCAPE), &mut writer);
        if leaf.is_none() {
            writer.raw(byte.reverse_bits().into(), 8);
        }
        tree.count(byte);
    }
    [&(plain.len() as u16).to_be_bytes(), writer.finish().as_slice()].concat()
}

pub(crate) fn decode(coded: &[u8], limit: usize) -> Result<Vec<u8>, ProtocolError> {
    let (length, bits) = coded.split_first_chunk().ok_or(ProtocolError::Truncated)?;
    let length = ProtocolError::at_most("length of a connect request", u16::from_be_bytes(*length), limit)?;
    let (mut tree, mut reader) = (Tree::new(), BitReader::new(bits));
    let read_byte = |_| {
        let mut node = tree.root;
        while let Some(children) = tree.nodes[node].children {
            node = children[usize::from(reader.flag()?)];
        }
        let byte = if node == ESCAPE { (reader.raw(8)? as u8).reverse_bits() } else { tree.nodes[node].byte };
        tree.count(byte);
        Ok(byte)
    };
    (0..length).map(read_byte).collect()
}

impl Tree {
    fn new() -> Self {
        Self { nodes: vec![Node::default()], order: vec![ESCAPE], root: ESCAPE, leaves: [None; 256] }
    }

    /// A node's parent and which of its children it is.
    fn slot(&self, node: usize) -> Option<(usize, usize)> {
        let parent = self.nodes[node].parent?;
        Some((parent, usize::from(self.nodes[parent].children?[1] == node)))
    }

    fn put(&mut self, node: usize, slot: Option<(usize, usize)>) {
        self.nodes[node].parent = slot.map(|(parent, _)| parent);
        match slot {
            Some((parent, side)) => self.nodes[parent].children.get_or_insert_default()[side] = node,
            None => self.root = node,
        }
    }

    fn write_path(&self, node: usize, writer: &mut BitWriter) {
        if let Some((parent, side)) = self.slot(node) {
            self.write_path(parent, writer);
            writer.flag(side == 1);
        }
    }

    fn count(&mut self, byte: u8) {
        if let Some(leaf) = self.leaves[usize::from(byte)] {
            return self.bump(leaf);
        }
        let (leaf, inner, slot) = (self.nodes.len(), self.nodes.len() + 1, self.slot(ESCAPE));
        self.nodes.extend([Node { weight: 1, byte, ..Node::default() }; 2]);
        self.put(inner, slot);
        self.put(ESCAPE, Some((inner, 0)));
        self.put(leaf, Some((inner, 1)));
        self.order.splice(1..1, [leaf, inner]);
        self.leaves[usize::from(byte)] = Some(leaf);
        if let Some((parent, _)) = slot {
            self.bump(parent);
        }
    }

    fn rank(&self, node: usize) -> usize {
        self.order.iter().take_while(|&&other| other != node).count()
    }

    fn bump(&mut self, node: usize) {
        let rank = self.rank(node);
        let equals =
            self.order[rank + 1..].iter().take_while(|&&other| self.nodes[other].weight == self.nodes[node].weight);
        let leader_rank = rank + equals.count();
        let leader = self.order[leader_rank];
        if leader != node && Some(leader) != self.nodes[node].parent {
            let (own_slot, leaders_slot) = (self.slot(node), self.slot(leader));
            self.put(node, leaders_slot);
            self.put(leader, own_slot);
        }
        self.order.swap(rank, leader_rank);
        self.nodes[node].weight += 1;
        if let Some(parent) = self.nodes[node].parent {
            self.bump(parent);
            let (rank, parents_rank) = (self.rank(node), self.rank(parent));
            if parents_rank + 1 == rank {
                self.order.swap(rank, parents_rank);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_code_is_the_references() {
        assert_eq!(encode(b"abba"), [0x00, 0x04, 0x86, 0x8c, 0x14]);
    }

    proptest! {
        #[test]
        fn any_bytes_come_back(plain in proptest::collection::vec(prop_oneof![0..4_u8, any::<u8>()], 0..400)) {
            prop_assert_eq!(decode(&encode(&plain), 400), Ok(plain));
        }

        #[test]
        fn noise_gives_an_error_or_the_stated_length(noise in proptest::collection::vec(any::<u8>(), 0..400)) {
            let decoded = decode(&[&[0, 200], noise.as_slice()].concat(), 400);
            prop_assert!(decoded.map_or(true, |plain| plain.len() == 200));
        }
    }
}
